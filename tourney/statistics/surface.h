/* A quadratic fitted to noisy values. Each kind of term is shrunk towards zero by as much as the
 * values themselves suggest, so that many terms can be fitted to few of them. */
#ifndef MARATHON_TOURNEY_STATISTICS_SURFACE_H
#define MARATHON_TOURNEY_STATISTICS_SURFACE_H

#include <stdbool.h>

enum { MAX_DIMENSIONS = 32 };

struct point {
    double at[MAX_DIMENSIONS];
};

struct observation {
    struct point point; /* about -1 to 1 in each dimension */
    double value;
    double weight; /* from 0 to 1 */
};

struct evidence {
    const struct observation *observations;
    int count, dimensions;

    /* Shares level off at 0 and 1, so the quadratic is fitted to a quarter of their logit, which
     * rises like the share itself near a half. */
    bool are_shares;
};

/* The value at z is a constant, plus slope[i] z[i] and bend[i][j] z[i] z[j] for all i and j. */
struct surface {
    double slope[MAX_DIMENSIONS];
    double bend[MAX_DIMENSIONS][MAX_DIMENSIONS]; /* symmetric */
    double noise;                                /* the standard deviation of a value about it */
    double weight;                               /* of all the observations */
};

/* Flat, and without noise, if the values are all alike. */
struct surface surface_fit(struct evidence evidence);

#endif
