/* The states that a puzzle's search has met, by hash. It doubles within the search's arena. */
#ifndef MARATHON_ENGINES_AGENTS_PUZZLE_SEEN_H
#define MARATHON_ENGINES_AGENTS_PUZZLE_SEEN_H

#include "base/arena.h"

#include <stdint.h>

struct seen_state {
    uint64_t hash;
    uint32_t depth; /* of the shortest known way there; UINT32_MAX when it is new */
    uint32_t round; /* the search's own; never 0 */
};

struct seen {
    struct arena *arena;
    struct seen_state *states;
    size_t capacity, count;
};

void seen_start(struct seen *seen, struct arena *arena);

/* Finds a state or adds it. NULL if it is new and memory is full. Valid until the next call. */
struct seen_state *seen_meet(struct seen *seen, uint64_t hash);

#endif
