/* The Bradley-Terry model with first-move advantages, fitted by maximum likelihood. A draw is half
 * a point. All values are logits: multiply by ELO_PER_LOGIT. */
#ifndef MARATHON_TOURNEY_STATISTICS_STRENGTHS_H
#define MARATHON_TOURNEY_STATISTICS_STRENGTHS_H

#include "base/memory.h"

enum { NO_ADVANTAGE = -1, MOST_EXACT_STRENGTHS = 2000 };

/* Trials in which `first` moved first. If the two are the same, they bear on the advantage alone.
 */
struct encounter {
    int first, second;
    int advantage; /* which one applies, or NO_ADVANTAGE */
    double trials, points;
};

struct strengths {
    /* Given. Every agent must reach every other by taking points, and every advantage must be
     * bounded: add imaginary draws where they are not. */
    const struct encounter *encounters;
    size_t encounter_count;
    int agent_count, advantage_count;

    /* Set by strengths_fit. */
    double *values;   /* the agents', with a mean of zero, then the advantages */
    double *weights;  /* the information in each encounter */
    double *diagonal; /* and about each value */
    double anchor;    /* the information that holds the mean at zero */
};

void strengths_fit(struct strengths *fit, struct pool *pool);

/* The variance of a weighted sum of the values. The agents' weights must add up to zero. */
double strengths_variance(const struct strengths *fit, const double *weights);

/* The variance of each agent about the mean of all. Beyond MOST_EXACT_STRENGTHS agents, each is
 * found as if the others were known. */
void strengths_agent_variances(const struct strengths *fit, double *variances);

#endif
