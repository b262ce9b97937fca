/* What the games of cards and dice share. A set of cards is a word with a bit for each. */
#ifndef MARATHON_ENGINES_GAMES_CARDS_H
#define MARATHON_ENGINES_GAMES_CARDS_H

#include "engines/games/bitset.h"
#include "engines/games/kit.h"

enum { CARD_UNKNOWN = -1 }; /* not dealt yet, or hidden from whoever looks */

/* The steps that each of these games has, each named GAME_STEP. */
#define CARDS_STEPS(game)                                                                         \
    .start = game##_start, .player = game##_player, .legal = game##_legal, .apply = game##_apply, \
    .hash = game##_hash, .print = game##_print, .move_text = game##_move_text

#define CARDS_MORE_STEPS(game)                                                               \
    MORE_STEPS, .observe = game##_observe, .resample = game##_resample, .sees = game##_sees, \
                .finish = game##_finish

static inline uint64_t cards_one(int card)
{
    return (uint64_t)1 << card;
}

static inline uint64_t cards_first(int count)
{
    return cards_one(count) - 1;
}

/* Writes `base` plus each card, lowest first, and returns their number. */
PLAYOUT_INLINE int cards_list(uint64_t cards, move_t base, move_t *moves)
{
    int count = 0;
    for (; cards; cards &= cards - 1)
        moves[count++] = base + (move_t)__builtin_ctzll(cards);
    return count;
}

/* Takes one out of the set, each as likely. */
PLAYOUT_INLINE int cards_draw(uint64_t *cards, struct rng *rng)
{
    uint64_t card = word_select(*cards, rng_below(rng, (uint32_t)word_count(*cards)));
    *cards ^= card;
    return __builtin_ctzll(card);
}

/* Takes out `count`, and returns them. */
static inline uint64_t cards_draw_some(uint64_t *cards, int count, struct rng *rng)
{
    uint64_t before = *cards;
    for (int i = 0; i < count; i++)
        cards_draw(cards, rng);
    return before ^ *cards;
}

/* Takes one of `size` out of a list, each as likely. That is quicker than drawing from a set. */
PLAYOUT_INLINE int cards_take(move_t *list, uint32_t size, uint64_t *dice)
{
    uint32_t index = dice_roll(dice, size);
    move_t card = list[index];
    list[index] = list[size - 1];
    return (int)card;
}

/* The letter of a rank, in a poker deck that has `count` of them and ends with the king. */
static inline char cards_poker_rank(int rank, int count)
{
    static const char letters[] = "23456789TJQK";
    return letters[(int)sizeof letters - 1 - count + rank];
}

#endif
