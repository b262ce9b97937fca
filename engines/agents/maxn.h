/* UCT in which each seat seeks its own payoff: max^n (Sturtevant, 2008). Nodes are found by a key,
 * so that one search serves `uct`, whose key is the line of play, and `ismcts`, whose key is what
 * the seat to move knows. Chance has no nodes. */
#ifndef MARATHON_ENGINES_AGENTS_MAXN_H
#define MARATHON_ENGINES_AGENTS_MAXN_H

#include "engines/agents/search.h"

struct maxn_terms {
    int64_t playouts;
    double ms, c;
    int memory;
    bool by_knowledge; /* the turn's state is an observation, resampled for each simulation */
};

struct maxn;

/* It lives in the agent's pool. NULL on failure. */
struct maxn *maxn_open(struct agent *agent, struct maxn_terms terms, struct error *error);
void maxn_choose(struct maxn *maxn, const struct turn *turn, struct choice *choice);
void maxn_close(struct maxn *maxn);

#endif
