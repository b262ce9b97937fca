/* What the searching algorithms share. */
#ifndef MARATHON_ENGINES_AGENTS_SEARCH_H
#define MARATHON_ENGINES_AGENTS_SEARCH_H

#include "base/arena.h"
#include "engines/api/agent.h"

#include <string.h>

#define SEARCH_PARAM_MS(owner) \
    PARAM_REAL(owner, ms, 0, 0, 1e9, "CPU time a move; above 0 it replaces the counted budget")
#define SEARCH_PARAM_MEMORY(owner) \
    PARAM_INT(owner, memory, 256, 1, 16000, "cap on the search's memory, in MB")

/* Reserves the address space of a search. No page is used until it is touched. */
bool search_reserve(struct arena *arena, int megabytes, struct error *error);

/* Begins a move, and returns its counted budget: `count`, or no limit if that is 0 or `ms` is
 * not. */
int64_t search_start(const struct turn *turn, int64_t count, double ms);

/* Chooses the move if it is the only one. */
bool search_is_forced(const struct turn *turn, struct choice *choice);

/* Whether a search of what a player sees can prove anything about the real game. */
bool search_sees_all(const struct variant *variant);

/* Copies the turn's moves in a uniformly random order. */
void search_shuffle(const struct turn *turn, move_t *moves);

/* Finds a move that wins at once for `player`, among the `count` legal ones. */
bool search_find_win(const struct variant *variant, const void *state, int player,
                     const move_t *moves, int count, void *scratch, move_t *out);

/* Keeps the greatest of the values offered to it, and draws evenly among equals. Starts zeroed. */
struct best {
    double value;
    int index;
    uint32_t ties;
};

static inline void best_offer(struct best *best, double value, int index, struct rng *rng)
{
    if (best->ties == 0 || value > best->value)
        *best = (struct best){value, index, 1};
    else if (value == best->value && rng_below(rng, ++best->ties) == 0)
        best->index = index;
}

/* Turns a value for player 0 into one for `player`, or back. Chance sides with player 0. */
static inline int search_sign(int player)
{
    return player == 1 ? -1 : 1;
}

/* For player 0, of a state whose `player` is PLAYER_NONE, or PLAYER_FAILED, which is a draw. */
static inline int search_outcome(const struct variant *variant, const void *state, int player)
{
    return player == PLAYER_NONE ? variant->steps.outcome(variant->rules, state) : 0;
}

/* A payoff on a scale from 0, for the game's least, to 1. */
static inline double search_share(const struct variant *variant, double payoff)
{
    struct payoff_range range = variant->payoff_range;
    return (payoff - range.least) / (range.most - range.least);
}

/* Makes `move` in a copy of `state`, and returns the next player. */
static inline int search_step(const struct variant *variant, const void *state, move_t move,
                              void *out)
{
    memcpy(out, state, variant->state_size);
    return variant->steps.apply(variant->rules, out, move);
}

static inline uint32_t search_weight(const struct variant *variant, const void *state, move_t move)
{
    return variant->steps.weight ? variant->steps.weight(variant->rules, state, move) : 1;
}

/* How many entries a table of statistics by move needs: a power of two. */
uint32_t search_key_count(const struct variant *variant);

/* A move's entry in such a table. Moves below `key_count` never share one. */
static inline uint32_t search_key(move_t move, uint32_t key_count)
{
    return (move ^ ((move & -key_count) * 0x9e3779b1U) >> 16) & (key_count - 1);
}

#endif
