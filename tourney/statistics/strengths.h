/* The Bradley-Terry model with first-move advantages, fitted by maximum likelihood. A draw is half
 * a point, or else an outcome of its own, as Rao and Kupper have it. All values are logits:
 * multiply by ELO_PER_LOGIT. */
#ifndef MARATHON_TOURNEY_STATISTICS_STRENGTHS_H
#define MARATHON_TOURNEY_STATISTICS_STRENGTHS_H

#include "base/memory.h"

#include <stdbool.h>

enum { NO_ADVANTAGE = -1, MOST_EXACT_STRENGTHS = 2000 };

/* Trials in which `first` moved first. If the two are the same, they bear on the advantage alone.
 */
struct encounter {
    int first, second;
    int advantage; /* which one applies, or NO_ADVANTAGE */
    double trials, points;
    double draws; /* among the trials. An imaginary draw has none: it is half won and half lost */
};

struct strengths {
    /* Given. Every agent must reach every other by taking points, and every advantage must be
     * bounded: add imaginary draws where they are not. */
    const struct encounter *encounters;
    size_t encounter_count;
    int agent_count, advantage_count;

    /* Rao and Kupper's model: with a lead of x, a player wins with the chance that x less the draw
     * width gives. It needs a draw and a decided trial, and gives no variances. */
    bool has_draw_width;

    /* Whether agent `origin` has the value 0, instead of the mean of all. */
    bool has_origin;
    int origin;

    /* Set by strengths_fit. */
    double *values;   /* the agents', the advantages, and any draw width */
    double *weights;  /* the information in each encounter */
    double *diagonal; /* and about each value */
    double *coupling; /* and that which each value shares with the draw width */
    double anchor;    /* the information that holds the mean at zero */
};

void strengths_fit(struct strengths *fit, struct pool *pool);

/* The variance of a weighted sum of the values. The agents' weights must add up to zero. */
double strengths_variance(const struct strengths *fit, const double *weights);

/* How far the values would move if the likelihood had these further slopes, one for each. */
void strengths_shift(const struct strengths *fit, const double *slopes, double *shift);

/* The sum of squares of an encounter's results about their fitted mean. */
double strengths_spread(const struct strengths *fit, const struct encounter *encounter);

/* The variance of each agent about the origin, or the mean of all. Beyond MOST_EXACT_STRENGTHS
 * agents, each is found as if the others were known. */
void strengths_agent_variances(const struct strengths *fit, double *variances);

/* Those variances, and then each advantage's, in the sandwich form: from `spreads`, one for each
 * encounter, instead of the spread that the model assumes. */
void strengths_sandwich(const struct strengths *fit, const double *spreads, double *variances);

#endif
