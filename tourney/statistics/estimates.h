/* Means and differences of independent estimates. The reach of each side of an interval is combined
 * as a standard error is, so lopsided intervals stay so. */
#ifndef MARATHON_TOURNEY_STATISTICS_ESTIMATES_H
#define MARATHON_TOURNEY_STATISTICS_ESTIMATES_H

#include "tourney/statistics/score.h"

/* A zeroed one is empty. */
struct estimate_sum {
    int count;
    double values, below, above;
};

/* Leaves out an estimate that is NaN. */
void estimate_sum_add(struct estimate_sum *sum, struct estimate estimate);

/* NaN if nothing was added. */
struct estimate estimate_sum_mean(struct estimate_sum sum);

struct estimate estimate_difference(struct estimate estimate, struct estimate subtracted);

#endif
