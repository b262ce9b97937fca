/* The Elo that an agent gains each time its budget doubles. */
#ifndef MARATHON_RESULTS_ANALYSIS_DOUBLING_H
#define MARATHON_RESULTS_ANALYSIS_DOUBLING_H

#include "results/analysis/ratings.h"

/* Agents of one algorithm and one rating group that differ only in a budget. */
struct doubling {
    const char *budget; /* "playouts", "nodes" or "ms" */
    int *agents;        /* by rising budget */
    int agent_count;
    bool by_prior;       /* some of their ratings are finite only by imaginary draws */
    struct estimate elo; /* the least-squares slope of their ratings over log2 of the budget */
};

struct doublings {
    struct doubling *items; /* in the order of their first agents */
    int count;
};

struct doublings doublings_find(const struct experiment *experiment, const struct ratings *ratings,
                                struct pool *pool);

#endif
