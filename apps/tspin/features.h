/* Numbers that describe a problem, from which its ratings are predicted. docs/reference/tspin.md
 * defines each. Saved models name the features that they use, so a name keeps its meaning for ever.
 */
#ifndef MARATHON_APPS_TSPIN_FEATURES_H
#define MARATHON_APPS_TSPIN_FEATURES_H

#include "apps/tspin/solver.h"

enum feature {
    FEATURE_CONTACT,
    FEATURE_STACKED,
    FEATURE_IN_ROWS,
    FEATURE_BELOW,
    FEATURE_STEPS,
    FEATURE_GOAL_ROWS,
    FEATURE_HEIGHT,
    FEATURE_CELLS,
    FEATURE_HOLES,
    FEATURE_BUMPINESS,
    FEATURE_SLOT_ROW,
    FEATURE_SLOT_MARGIN,
    FEATURE_NEAR_SLOT,
    FEATURE_SPREAD,
    FEATURE_TURNED,
    FEATURE_TUCKED,
    FEATURE_SKEW_PIECES,
    FEATURE_SOLUTIONS,
    FEATURE_NEAR_MISSES,
    FEATURE_FIRST_CHOICES,
    FEATURE_GOOD_FIRST_CHOICES,
    FEATURE_SOLVER_PLACEMENTS,
    FEATURE_SOLVER_PLACEMENTS_TO_FIRST,
    FEATURE_COUNT,
};

/* Whole numbers. Those of the solution are NaN for a problem that has none. */
struct features {
    double values[FEATURE_COUNT];
};

const char *feature_name(enum feature feature);

struct features features_of(const struct problem *problem, const struct census *census);

/* Runs the solver too, and gives a problem without a reference solution the first that it finds. */
struct features features_by_solving(struct problem *problem);

/* A rule of thumb that orders solved problems from easy to hard. It was fitted to nobody. */
double features_hardness(const struct features *features);

#endif
