/* Yavalath's state and hot steps, compiled in yavalath.c and again in tuned_avx2.c.
 *
 * The hexagon is a rhombus with two corners cut off. A row takes 16 bits, and a move is its cell's
 * bit. At size 2:
 *
 *      a  b  c
 *    1     1  2
 *     2  16 17 18
 *      3  32 33
 */
#ifndef MARATHON_ENGINES_GAMES_YAVALATH_STEPS_H
#define MARATHON_ENGINES_GAMES_YAVALATH_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum {
    YAVALATH_MAX_SIZE = 8, /* 15 rows; the 16th keeps lines from wrapping round */
    YAVALATH_WORDS = 4,
    YAVALATH_SWAP = 255,
    YAVALATH_MAX_MOVES = 3 * YAVALATH_MAX_SIZE * (YAVALATH_MAX_SIZE - 1) + 1,
};

struct yavalath {
    uint64_t cells[YAVALATH_WORDS];
    uint8_t site_of[64 * YAVALATH_WORDS], cell_of[YAVALATH_MAX_MOVES];
    int size, rows, words, cell_count;
    bool swap;
};

struct yavalath_state {
    uint64_t stones[2][YAVALATH_WORDS]; /* by colour */
    int16_t count;                      /* of stones; its lowest bit is the colour to move */
    int16_t swapped;                    /* 1 once player 0 has the second colour */
    int16_t over;
    int16_t result; /* of the last stone, for its colour */
};

void yavalath_tune_avx2(struct variant *variant);

PLAYOUT_INLINE uint32_t yavalath_row(const uint64_t *stones, unsigned row)
{
    return (uint16_t)(stones[row / 4 % YAVALATH_WORDS] >> row % 4 * 16);
}

/* What a stone on an empty cell would do: 1 for four in a line, -1 for only three, or 0. */
PLAYOUT_INLINE int yavalath_result(const uint64_t *stones, move_t cell)
{
    /* Seven cells of each line through it, a byte to a line, with its own in the middle. */
    uint32_t lines = 0x080808;
#pragma GCC unroll 7
    for (int down = -3; down <= 3; down++) {
        uint32_t window = yavalath_row(stones, cell / 16 + down) << 3 >> cell % 16;
        if (down == 0)
            lines |= window & 0x7f;
        else
            lines |= (window & 8) << (8 + down) | (window & 1U << (3 - down)) << 16;
    }
    uint32_t threes = lines & lines >> 1 & lines >> 2;
    return threes & threes >> 1 ? 1 : -(threes != 0);
}

static inline int yavalath_player(const void *rules, const void *state)
{
    (void)rules;
    const struct yavalath_state *now = state;
    return now->over ? PLAYER_NONE : (now->count ^ now->swapped) & 1;
}

PLAYOUT_INLINE uint64_t yavalath_empty(const struct yavalath *game,
                                       const struct yavalath_state *now, int word)
{
    return game->cells[word] ^ now->stones[0][word] ^ now->stones[1][word];
}

static inline int yavalath_legal(const void *rules, const void *state, move_t *moves)
{
    const struct yavalath *game = rules;
    const struct yavalath_state *now = state;
    move_t *end = moves;
    for (int i = 0; i < game->words; i++)
        end = word_list(yavalath_empty(game, now, i), 64 * i, end);
    if (game->swap && now->count == 1 && !now->swapped)
        *end++ = YAVALATH_SWAP;
    return (int)(end - moves);
}

static inline int yavalath_apply(const void *rules, void *state, move_t move)
{
    const struct yavalath *game = rules;
    struct yavalath_state *now = state;
    if (move == YAVALATH_SWAP) {
        now->swapped = 1;
        return 0;
    }
    uint64_t *stones = now->stones[now->count++ & 1];
    now->result = (int16_t)yavalath_result(stones, move);
    bitset_flip(stones, move);
    now->over = now->result || now->count == game->cell_count;
    return yavalath_player(rules, state);
}

static inline int yavalath_outcome(const void *rules, const void *state)
{
    (void)rules;
    const struct yavalath_state *now = state;
    return -now->result * kit_win_for((now->count ^ now->swapped) & 1);
}

static inline int yavalath_playout(const void *rules, const void *state, struct rng *shared)
{
    struct yavalath_state now = *(const struct yavalath_state *)state;
    struct rng rng = *shared;
    move_t moves[YAVALATH_MAX_MOVES + MOVE_SLACK];
    /* Once the chance to swap is past, one list of the empty cells serves to the end. */
    for (uint32_t left = 0; !now.over; left--) {
        if (left == 0 || now.count <= 2)
            left = (uint32_t)yavalath_legal(rules, &now, moves);
        move_t *move = &moves[rng_below(&rng, left)];
        yavalath_apply(rules, &now, *move);
        *move = moves[left - 1];
    }
    *shared = rng;
    return yavalath_outcome(rules, &now);
}

static inline void yavalath_traced_playouts(const void *rules, const void *state,
                                            const struct playouts *batch)
{
    struct yavalath_state scratch;
    move_t moves[YAVALATH_MAX_MOVES + MOVE_SLACK];
    playout_loop_batch(KIT_LOOP(yavalath, sizeof scratch), rules, state, &scratch, moves, batch);
}

#endif
