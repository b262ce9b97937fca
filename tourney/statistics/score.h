/* A score with its interval, and what that says in Elo. */
#ifndef MARATHON_TOURNEY_STATISTICS_SCORE_H
#define MARATHON_TOURNEY_STATISTICS_SCORE_H

#include "base/maths.h"

#include <stdbool.h>
#include <stdint.h>

#define Z_95 1.959963984540054
#define ELO_PER_LOGIT (400 / MATHS_LN10)

enum { MAX_CELLS = 5 };

/* Counts from the worst result to the best: three for single trials, five for pairs. */
struct sample {
    int cells;
    int64_t counts[MAX_CELLS];
};

static inline double sample_cell_score(const struct sample *sample, int cell)
{
    return (double)cell / (sample->cells - 1);
}

static inline int sample_trials_per_count(const struct sample *sample)
{
    return sample->cells == MAX_CELLS ? 2 : 1;
}

struct moments {
    double count, mean, variance; /* the variance divides by the count */
};

struct moments sample_moments(const struct sample *sample);

/* A value with its 95% interval. All are NaN when there is nothing to estimate from. */
struct estimate {
    double value, low, high;
};

struct estimate estimate_from_error(double value, double standard_error);

/* The standard normal distribution function, with a small relative error far into the left tail. */
double normal_cdf(double x);

double elo_from_score(double score);
double score_from_elo(double elo);

/* Wilson's interval for a rate: 0 to 1 without trials. */
struct estimate wilson_estimate(double successes, double trials);

/* The normal interval, or Wilson's over the trials where that one is empty or leaves 0 to 1. */
struct estimate sample_score(const struct sample *sample);

/* Always finite. A perfect score has one real limit, Wilson's; its value and its other limit are
 * those after one imaginary draw. */
struct estimate sample_elo(const struct sample *sample);

/* Elo in units of the results' own spread. NaN where they have none. */
struct estimate sample_normalized_elo(const struct sample *sample);

/* The likelihood of superiority: how probable it is that the true score is above a half. */
double sample_los(const struct sample *sample);

/* The older formula for it, from wins and losses alone. */
double decisive_los(int64_t wins, int64_t losses);

/* Whether the score is known to within `precision`. Results that have not been seen yet are allowed
 * for, so a run of equal ones is not taken for certainty. */
bool sample_is_precise(const struct sample *sample, double precision);

#endif
