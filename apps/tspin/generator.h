/* Makes problems in reverse: builds a finished slot, adds noise, and takes pieces away. */
#ifndef MARATHON_APPS_TSPIN_GENERATOR_H
#define MARATHON_APPS_TSPIN_GENERATOR_H

#include "apps/tspin/solver.h"
#include "base/rng.h"

struct generator {
    enum problem_goal goal;
    int steps;
    bool unique; /* keeps only problems with one solution */
    struct rng rng;
    struct key_set *made; /* none of these is made again, and each new one joins them */
};

/* A solved problem that needs all its pieces. Fails only when new ones have run out. */
bool generator_next(struct generator *generator, struct problem *problem, struct census *census,
                    struct error *error);

#endif
