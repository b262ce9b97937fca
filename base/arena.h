/* Search memory with a cap. Only the pages that are touched cost anything. */
#ifndef MARATHON_BASE_ARENA_H
#define MARATHON_BASE_ARENA_H

#include "base/error.h"

#include <stddef.h>

struct arena {
    char *bytes; /* page-aligned; zero until first written */
    size_t size, used;
};

bool arena_open(struct arena *arena, size_t size, struct error *error);

/* Harmless on a zeroed arena. */
void arena_close(struct arena *arena);

/* Aligned to 8 bytes, and not cleared. NULL at the cap. */
static inline void *arena_take(struct arena *arena, size_t size)
{
    size = (size + 7) & ~(size_t)7;
    if (size > arena->size - arena->used)
        return NULL;
    arena->used += size;
    return arena->bytes + arena->used - size;
}

static inline void arena_rewind(struct arena *arena)
{
    arena->used = 0;
}

#endif
