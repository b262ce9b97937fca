/* Inverts a fit's information about its agents: densely or, for a large pool in which each met few
 * others, sparsely. */
#ifndef MARATHON_TOURNEY_STATISTICS_STRENGTH_VARIANCES_H
#define MARATHON_TOURNEY_STATISTICS_STRENGTH_VARIANCES_H

#include "tourney/statistics/strengths.h"

/* As strengths_agent_variances, whatever the fit's origin. */
void variances_about_mean(const struct strengths *fit, double *variances);

#endif
