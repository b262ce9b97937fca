/* Whether a score differs from a half by more than chance would give. */
#ifndef MARATHON_TOURNEY_STATISTICS_SIGNIFICANCE_H
#define MARATHON_TOURNEY_STATISTICS_SIGNIFICANCE_H

#include "tourney/statistics/score.h"

#include <stddef.h>

#define SIGNIFICANCE_LEVEL 0.05

/* The two-sided p-value of the sign-flip test: between equal agents, each pair of trials is as
 * likely as its mirror image. It is exact for small samples, and needs no variance. */
double significance_fixed(const int64_t pairs[MAX_CELLS]);

/* The same, but valid however the results decided when to stop. */
double significance_sequential(const int64_t pairs[MAX_CELLS]);

/* Holm's correction, in place. A NaN is no comparison, and stays. */
void significance_correct(double *p_values, size_t count);

#endif
