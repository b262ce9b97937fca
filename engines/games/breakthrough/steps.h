/* Breakthrough's state and hot steps, compiled in breakthrough.c and again in tuned_avx2.c.
 *
 * Squares are bits along the rows from a1, in one, two or four words:
 *
 *     3 | 16 17 18 ...     player 1 moves down
 *     2 |  8  9 10 ...
 *     1 |  0  1  2 ...     player 0 moves up
 *          a  b  c
 *
 * A move is (player * 3 + way) * (bits of a board) + the square that it goes to. */
#ifndef MARATHON_ENGINES_GAMES_BREAKTHROUGH_STEPS_H
#define MARATHON_ENGINES_GAMES_BREAKTHROUGH_STEPS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum {
    BREAKTHROUGH_MAX_SIDE = 16,
    BREAKTHROUGH_WORDS = 4,
    BREAKTHROUGH_WAYS = 3, /* toward column a, straight, away from column a */
    BREAKTHROUGH_MAX_MOVES = 2 * BREAKTHROUGH_MAX_SIDE * BREAKTHROUGH_WAYS,
};

struct breakthrough {
    int width, height, words;
    size_t state_size;
    int steps[2 * BREAKTHROUGH_WAYS];                         /* by player and way */
    uint64_t landings[BREAKTHROUGH_WAYS][BREAKTHROUGH_WORDS]; /* where each way can end */
    uint64_t goals[2][BREAKTHROUGH_WORDS];
    uint8_t rows[BREAKTHROUGH_MAX_SIDE * BREAKTHROUGH_MAX_SIDE]; /* by square */
};

struct breakthrough_state {
    int32_t player;
    int32_t outcome;
    uint64_t pawns[2 * BREAKTHROUGH_WORDS]; /* player 0's words, then player 1's, then no more */
};

void breakthrough_tune_avx2(struct variant *variant);

/* Calls an inline function with the number of words as a constant. */
#define BREAKTHROUGH_SIZED(function, game, ...)            \
    ((game)->words == 1   ? function(game, 1, __VA_ARGS__) \
     : (game)->words == 2 ? function(game, 2, __VA_ARGS__) \
                          : function(game, BREAKTHROUGH_WORDS, __VA_ARGS__))

/* For each way in turn, the squares that `player` can move to. */
PLAYOUT_INLINE void breakthrough_targets(const struct breakthrough *game, int words,
                                         const uint64_t *pawns, int player, uint64_t *targets)
{
    const uint64_t *own = pawns + player * words, *other = pawns + !player * words;
#pragma GCC unroll 3
    for (int way = 0; way < BREAKTHROUGH_WAYS; way++) {
        int shift = player ? game->width + 1 - way : game->width - 1 + way;
#pragma GCC unroll 4
        for (int i = 0; i < words; i++) {
            uint64_t moved = player ? own[i] >> shift : own[i] << shift;
            if (player ? i + 1 < words : i > 0)
                moved |= player ? own[i + 1] << (64 - shift) : own[i - 1] >> (64 - shift);
            uint64_t blocked = way == 1 ? own[i] | other[i] : own[i];
            targets[way * words + i] = moved & game->landings[way][i] & ~blocked;
        }
    }
}

/* Makes the move of that bit of the targets. True if it wins. */
PLAYOUT_INLINE bool breakthrough_step(const struct breakthrough *game, int words, uint64_t *pawns,
                                      int player, unsigned index)
{
    uint64_t *own = pawns + player * words, *other = pawns + !player * words;
    unsigned to = index % (64 * words);
    unsigned from = to - game->steps[player * BREAKTHROUGH_WAYS + index / (64 * words)];
    uint64_t bit = (uint64_t)1 << to % 64, survivors = 0;
    own[words == 1 ? 0 : from / 64] ^= (uint64_t)1 << from % 64;
    own[to / 64] |= bit;
    other[to / 64] &= ~bit;
    for (int i = 0; i < words; i++)
        survivors |= other[i];
    return (game->goals[player][to / 64] & bit) || !survivors;
}

static inline int breakthrough_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct breakthrough_state *)state)->player;
}

PLAYOUT_INLINE int breakthrough_list(const struct breakthrough *game, int words,
                                     const struct breakthrough_state *now, move_t *moves)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, now->pawns, now->player, targets);
    move_t *end = moves;
    for (int i = 0; i < BREAKTHROUGH_WAYS * words; i++)
        end = word_list(targets[i], 64 * (now->player * BREAKTHROUGH_WAYS * words + i), end);
    return (int)(end - moves);
}

static inline int breakthrough_legal(const void *rules, const void *state, move_t *moves)
{
    const struct breakthrough *game = rules;
    return BREAKTHROUGH_SIZED(breakthrough_list, game, state, moves);
}

static inline int breakthrough_apply(const void *rules, void *state, move_t move)
{
    const struct breakthrough *game = rules;
    struct breakthrough_state *now = state;
    int player = now->player;
    unsigned index = move - player * BREAKTHROUGH_WAYS * 64 * game->words;
    bool won = BREAKTHROUGH_SIZED(breakthrough_step, game, now->pawns, player, index);
    now->outcome = won ? kit_win_for(player) : 0;
    return now->player = won ? PLAYER_NONE : !player;
}

static inline int breakthrough_outcome(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct breakthrough_state *)state)->outcome;
}

#ifdef __BMI2__
/* The same draw and step on one word, for at most 64 moves. All three ways are tried at once; pdep
 * gives nothing in the two that lack the move. */
PLAYOUT_INLINE bool breakthrough_quick_step(const struct breakthrough *game, uint64_t *pawns,
                                            int player, const uint64_t *targets, uint64_t *dice)
{
    int first = word_count(targets[0]), second = first + word_count(targets[1]);
    uint64_t ticket = (uint64_t)1 << dice_roll(dice, second + word_count(targets[2]));
    uint64_t left = _pdep_u64(ticket, targets[0]),
             straight = _pdep_u64(ticket >> first, targets[1]);
    uint64_t right = _pdep_u64(ticket >> second, targets[2]);
    uint64_t to = left | straight | right, ahead = left << 1 | straight | right >> 1;
    pawns[player] ^= to | (player ? ahead << game->width : ahead >> game->width);
    pawns[!player] &= ~to;
    return (to & game->goals[player][0]) || !pawns[!player];
}
#endif

/* A player with pawns can always move: the foremost has a diagonal that no friend blocks. */
PLAYOUT_INLINE bool breakthrough_random_step(const struct breakthrough *game, int words,
                                             uint64_t *pawns, int player, uint64_t *dice)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, pawns, player, targets);
#ifdef __BMI2__
    if (words == 1 && 2 * game->width * BREAKTHROUGH_WAYS <= 64)
        return breakthrough_quick_step(game, pawns, player, targets, dice);
#endif
    struct bit_place drawn = bitset_draw(targets, BREAKTHROUGH_WAYS * words, dice);
    return breakthrough_step(game, words, pawns, player, 64 * drawn.word + drawn.bit);
}

PLAYOUT_INLINE int breakthrough_race(const struct breakthrough *game, int words,
                                     const struct breakthrough_state *now, struct rng *rng)
{
    uint64_t dice = dice_seeded(rng_next(rng));
    uint64_t pawns[2 * BREAKTHROUGH_WORDS];
    for (int i = 0; i < 2 * words; i++)
        pawns[i] = now->pawns[i];
    int outcome =
        now->player == 1 && breakthrough_random_step(game, words, pawns, 1, &dice) ? -1 : 0;
    while (!outcome) {
        if (breakthrough_random_step(game, words, pawns, 0, &dice))
            outcome = 1;
        else if (breakthrough_random_step(game, words, pawns, 1, &dice))
            outcome = -1;
    }

    return outcome;
}

static inline int breakthrough_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct breakthrough *game = rules;
    return BREAKTHROUGH_SIZED(breakthrough_race, game, state, rng);
}

static inline void breakthrough_traced_playouts(const void *rules, const void *state,
                                                const struct playouts *batch)
{
    const struct breakthrough *game = rules;
    struct breakthrough_state scratch;
    move_t moves[BREAKTHROUGH_MAX_MOVES + MOVE_SLACK];
    playout_loop_batch(KIT_LOOP(breakthrough, game->state_size), rules, state, &scratch, moves,
                       batch);
}

#endif
