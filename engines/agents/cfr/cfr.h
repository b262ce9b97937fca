/* What the strategy of a `cfr` agent is worth. */
#ifndef MARATHON_ENGINES_AGENTS_CFR_CFR_H
#define MARATHON_ENGINES_AGENTS_CFR_CFR_H

#include "engines/api/agent.h"

extern const struct algorithm cfr_algorithm;

/* Exact, for the whole game, with the strategy in every seat. */
struct cfr_worth {
    double payoffs[MAX_SEATS];
    double gains[MAX_SEATS]; /* the most that a seat could add by playing otherwise */
    int information_sets;
};

/* Runs the iterations that are still due. */
struct cfr_worth cfr_worth_of(struct agent *agent);

#endif
