/* Hex playouts that report their moves. A random game is the start of a shuffle of the empty cells:
 * the full board gives its winner, and a binary search the stone that completed the chain. */
#ifndef MARATHON_ENGINES_GAMES_HEX_SHUFFLE_H
#define MARATHON_ENGINES_GAMES_HEX_SHUFFLE_H

#include "engines/games/hex/steps.h"

enum { HEX_EXTRAS = PLAYOUT_LENGTH | PLAYOUT_BRANCHING | PLAYOUT_MOVES };

struct hex_shuffle {
    move_t cells[HEX_MAX_MOVES + MOVE_SLACK];
    int count;
    /* By the number of cells played: the stones of the colour that played the last of them. */
    uint64_t stones[HEX_MAX_MOVES + 1][HEX_MAX_WORDS];
};

/* Shuffles the cells, and returns how many are played until the game ends. */
PLAYOUT_INLINE int hex_shuffle_play(const struct hex *hex, int words, const struct hex_state *now,
                                    struct hex_shuffle *shuffle, uint64_t dice)
{
    move_t *cells = shuffle->cells;
    int count = shuffle->count;
    for (int i = 0; i < count; i++) {
        int drawn = i + (int)dice_roll(&dice, (uint32_t)(count - i));
        move_t cell = cells[drawn];
        cells[drawn] = cells[i];
        cells[i] = cell;
    }
    for (int first = 0; first < 2; first++) {
        uint64_t stones[HEX_MAX_WORDS] = {0};
        memcpy(stones, now->stones + ((now->count + first) & 1) * hex->words,
               sizeof *stones * hex->words);
        for (int i = first; i < count; i += 2) {
#pragma GCC unroll 10
            for (int word = 0; word < words; word++)
                shuffle->stones[i + 1][word] = stones[word] |=
                    (uint64_t)(cells[i] / 64 == (unsigned)word) << cells[i] % 64;
        }
    }
    /* The winner is joined after `high` cells, and is not after `low`. */
    int high = count - !hex_is_joined(hex, shuffle->stones[count], (now->count + count - 1) & 1);
    int colour = (now->count + high - 1) & 1, low = -(high & 1);
    while (high - low > 2) {
        int middle = high - (high - low) / 4 * 2;
        bool joined = hex_is_joined(hex, shuffle->stones[middle], colour);
        high = joined ? middle : high;
        low = joined ? low : middle;
    }
    return high;
}

static inline void hex_shuffle_report(const struct hex *hex, const struct hex_shuffle *shuffle,
                                      struct playout_end end, const struct playouts *batch,
                                      int index)
{
    for (int ply = 0; (batch->extras & PLAYOUT_BRANCHING) && ply < end.plies; ply++)
        end.logs += (uint64_t)hex->logs[shuffle->count - ply] << ply % 2 * 32;
    for (int ply = 0; (batch->extras & PLAYOUT_MOVES) && ply < end.plies; ply++)
        batch->moves[(size_t)index * PLAYOUT_PLY_CAP + ply] =
            (struct played_move){shuffle->cells[ply], (end.first + ply) & 1};
    playout_end_store(end, batch, index);
}

static inline void hex_shuffle_batch(const struct hex *hex, const struct hex_state *now,
                                     const struct playouts *batch)
{
    struct hex_shuffle shuffle;
    for (int i = 0; i < batch->count; i++) {
        uint64_t dice = dice_of_playout(batch, i);
        shuffle.count = hex_legal(hex, now, shuffle.cells);
        struct playout_end end = {.first = hex_player(hex, now)};
        end.plies = hex->words <= 4 ? hex_shuffle_play(hex, 4, now, &shuffle, dice)
                                    : hex_shuffle_play(hex, HEX_MAX_WORDS, now, &shuffle, dice);
        end.outcome = -kit_win_for((end.first + end.plies) & 1);
        hex_shuffle_report(hex, &shuffle, end, batch, i);
    }
}

static inline void hex_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    if (!batch->extras) {
        for (int i = 0; i < batch->count; i++) {
            struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)i));
            batch->outcomes[i] = (int8_t)hex_playout(rules, state, &rng);
        }
    } else if (hex->swap && now->count <= 1 && !now->swapped) {
        hex_traced_playouts(rules, state, batch);
    } else {
        hex_shuffle_batch(hex, now, batch);
    }
}

#endif
