/* What an alpha-beta search knows of states that it has met. The table starts small at each move
 * and doubles as it fills, so a short search stays in the cache and touches few pages. */
#ifndef MARATHON_ENGINES_AGENTS_TRANSPOSITIONS_H
#define MARATHON_ENGINES_AGENTS_TRANSPOSITIONS_H

#include "engines/agents/search.h"

enum bound { BOUND_LOWER = 1, BOUND_UPPER = 2, BOUND_BOTH = 3 };

struct transposition {
    uint64_t hash;
    move_t move;
    int16_t value;
    uint8_t depth;
    uint8_t bound : 2;  /* 0 in an empty entry */
    uint8_t effort : 6; /* log2 of the nodes that it took */
};

struct transpositions {
    struct arena arena;
    size_t buckets, filled;
};

void transpositions_clear(struct transpositions *table);

/* NULL if the state is unknown. Valid until the next store. */
const struct transposition *transpositions_find(const struct transpositions *table, uint64_t hash);

/* At the memory cap, it replaces the neighbour that took the least effort. */
void transpositions_store(struct transpositions *table, struct transposition entry);

#endif
