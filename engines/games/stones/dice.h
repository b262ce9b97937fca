/* The random numbers of tuned playouts, and how their results reach a batch.
 *
 * Each playout has dice of its own: a 64-bit multiply-with-carry generator, with a period near
 * 2^63. A step takes one 32-bit multiplication, which vector lanes have too, so that a playout
 * rolls the same in a lane as alone. */
#ifndef MARATHON_ENGINES_GAMES_STONES_DICE_H
#define MARATHON_ENGINES_GAMES_STONES_DICE_H

#include "engines/api/playout.h"

/* This times 2^32, less 1, is a safe prime. */
#define DICE_MULTIPLIER 3947008974U

enum { DICE_EXTRAS = PLAYOUT_LENGTH | PLAYOUT_BRANCHING };

/* `seed` is well mixed. Avoids the two states that never change. */
PLAYOUT_INLINE uint64_t dice_seeded(uint64_t seed)
{
    return seed >> 1 | 1;
}

PLAYOUT_INLINE uint64_t dice_of_playout(const struct playouts *batch, int index)
{
    return dice_seeded(hash_join(batch->seed, (uint64_t)index));
}

/* A fraction, in the low 32 bits. */
PLAYOUT_INLINE uint64_t dice_throw(uint64_t *dice)
{
    return *dice = (*dice & UINT32_MAX) * DICE_MULTIPLIER + (*dice >> 32);
}

/* The fraction's next digit in base `sides`. The bias is below the product of the sides that have
 * been read from it, over 2^32. */
PLAYOUT_INLINE uint32_t dice_read(uint64_t *thrown, uint32_t sides)
{
    *thrown = (*thrown & UINT32_MAX) * sides;
    return (uint32_t)(*thrown >> 32);
}

/* From 0 to `sides` - 1. */
PLAYOUT_INLINE uint32_t dice_roll(uint64_t *dice, uint32_t sides)
{
    uint64_t thrown = dice_throw(dice);
    return dice_read(&thrown, sides);
}

/* A finished playout of a game whose players alternate. */
struct playout_end {
    int first; /* the player who began it */
    int outcome;
    int plies;
    uint64_t logs; /* log branching: of `first` in the low half, of the other player in the high */
};

PLAYOUT_INLINE void playout_end_store_extras(struct playout_end end, const struct playouts *batch,
                                             int index)
{
    if (batch->extras & PLAYOUT_LENGTH) {
        batch->plies[index][end.first] = (uint16_t)((end.plies + 1) >> 1);
        batch->plies[index][!end.first] = (uint16_t)(end.plies >> 1);
    }
    if (batch->extras & PLAYOUT_BRANCHING) {
        batch->log_branching[index][end.first] = (uint32_t)end.logs;
        batch->log_branching[index][!end.first] = (uint32_t)(end.logs >> 32);
    }
}

PLAYOUT_INLINE void playout_end_store(struct playout_end end, const struct playouts *batch,
                                      int index)
{
    batch->outcomes[index] = (int8_t)end.outcome;
    playout_end_store_extras(end, batch, index);
}

/* Plays one playout. It may leave out `logs` unless asked for them. */
typedef struct playout_end dice_playout(const void *rules, const void *state, uint64_t dice,
                                        bool with_logs);

/* A batch, one playout after another. */
PLAYOUT_INLINE void dice_play_batch(dice_playout *play, const void *rules, const void *state,
                                    const struct playouts *batch)
{
    for (int i = 0; i < batch->count; i++) {
        uint64_t dice = dice_of_playout(batch, i);
        if (batch->extras & PLAYOUT_BRANCHING)
            playout_end_store(play(rules, state, dice, true), batch, i);
        else
            playout_end_store(play(rules, state, dice, false), batch, i);
    }
}

#endif
