/* Intervals for a mean that may be looked at again and again, and that allow for rare results which
 * have not been seen yet. */
#ifndef MARATHON_TOURNEY_STATISTICS_SEQUENCE_H
#define MARATHON_TOURNEY_STATISTICS_SEQUENCE_H

#include "tourney/statistics/score.h"

/* Independent samples, none of which can lie outside `floor` to `ceiling`. */
struct bounded_mean {
    struct moments moments;
    double floor, ceiling;
};

/* The standard errors that an interval needs after `count` samples, so that the chance of any
 * interval ever missing the truth is `error_rate`. About 3, where a single look takes 1.96. */
double sequence_width(double count, double error_rate);

/* An interval of `width` standard errors. Each limit has the variance that there would be if unseen
 * samples at the floor or ceiling made it true, so equal samples are not taken for certainty. All
 * NaN without samples. */
struct estimate bounded_mean_interval(struct bounded_mean mean, double width);

#endif
