/* The generalised sequential probability ratio test, by Michel Van den Bergh's method. */
#ifndef MARATHON_TOURNEY_STATISTICS_SPRT_H
#define MARATHON_TOURNEY_STATISTICS_SPRT_H

#include "tourney/statistics/score.h"
#include "tourney/statistics/stopping.h"

/* Normalised bounds further from zero than this may fit no distribution. */
#define SPRT_MAX_NORMALIZED_ELO 200

/* H0 is accepted at or below `lower`, and H1 at or above `upper`. */
struct sprt_limits {
    double lower, upper;
};

struct sprt_limits sprt_limits(const struct stop_rule *rule);

/* The log-likelihood ratio of elo1 to elo0. 0 for an empty sample; NaN for bounds out of range. */
double sprt_llr(const struct stop_rule *rule, const struct sample *sample);

#endif
