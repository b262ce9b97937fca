/* Made-up agents whose score is a known function of their parameters, for the tuning search. */
#ifndef MARATHON_TESTS_SUPPORT_LANDSCAPES_H
#define MARATHON_TESTS_SUPPORT_LANDSCAPES_H

#include "tourney/tuning/search.h"

struct landscape {
    const char *name;
    int dimensions;
    double start; /* in every dimension */

    /* The Elo that a point gives away against the best one, which scores 60%. */
    double (*loss)(const double *at);
};

/* NULL past the last. */
const struct landscape *landscape_at(int index);

/* The Elo by which the search's answer falls short of the best, after so many trials. */
double landscape_shortfall(const struct landscape *landscape, int trials, uint64_t seed);

#endif
