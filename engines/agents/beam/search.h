/* A beam search through one player's visible pieces. It keeps the best few fields after each piece,
 * and does not model the opponent. */
#ifndef MARATHON_ENGINES_AGENTS_BEAM_SEARCH_H
#define MARATHON_ENGINES_AGENTS_BEAM_SEARCH_H

#include "engines/agents/beam/value.h"
#include "engines/api/agent.h"

struct beam_limits {
    int width, depth;
    double noise;  /* each first move's value gains a uniform draw up to this */
    int64_t nodes; /* 0 for any number */
};

/* Its memory is in `pool`. */
struct beam *beam_create(const struct versus_rules *rules, const struct beam_weights *weights,
                         struct beam_limits limits, struct pool *pool);

/* A budget that runs out leaves the move of the last whole depth. The first is always finished. */
void beam_search(struct beam *beam, const struct turn *turn, struct choice *choice);

#endif
