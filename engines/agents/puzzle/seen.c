#include "engines/agents/puzzle/seen.h"

#include <string.h>

enum { FIRST_CAPACITY = 256 };

void seen_start(struct seen *seen, struct arena *arena)
{
    *seen = (struct seen){.arena = arena};
}

/* Its entry, or the empty one where it would go. */
static struct seen_state *place_of(const struct seen *seen, uint64_t hash)
{
    size_t index = hash & (seen->capacity - 1);
    while (seen->states[index].round && seen->states[index].hash != hash)
        index = (index + 1) & (seen->capacity - 1);
    return &seen->states[index];
}

static bool grow(struct seen *seen)
{
    struct seen old = *seen;
    size_t capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    struct seen_state *states = arena_take(seen->arena, capacity * sizeof *states);
    if (!states)
        return false;
    seen->states = memset(states, 0, capacity * sizeof *states);
    seen->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.states[i].round)
            *place_of(seen, old.states[i].hash) = old.states[i];
    return true;
}

struct seen_state *seen_meet(struct seen *seen, uint64_t hash)
{
    bool has_room = seen->count < seen->capacity / 4 * 3 || grow(seen);
    if (seen->capacity == 0)
        return NULL;
    struct seen_state *state = place_of(seen, hash);
    if (state->round)
        return state;
    if (!has_room)
        return NULL;
    seen->count++;
    *state = (struct seen_state){hash, UINT32_MAX, 1};
    return state;
}
