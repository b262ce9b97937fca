/* What the games' `random_play` steps share: ways to find a move by its place in the list of legal
 * ones, without making that list. */
#ifndef MARATHON_ENGINES_GAMES_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_RANDOM_PLAY_H

#include "base/cpu.h"
#include "engines/api/random_play.h"
#include "engines/games/bitset.h"
#include "engines/games/kit.h"

/* Such a step has all that it calls compiled into it. */
#define RANDOM_PLAY_STEP static inline __attribute__((flatten))

/* Adds the step to the variant's `more`. A tuned one leans on pdep, so it may be declined. */
static inline void random_play_offer(struct variant *variant,
                                     void (*play)(const void *, struct random_game *, int, int))
{
#ifdef __BMI2__
    if (!(variant->cpu & CPU_FAST_PDEP))
        return;
#endif
    kit_more(variant)->random_play = play;
}

/* The position of the set bit that has `rank` set bits below it. */
PLAYOUT_INLINE unsigned word_place(uint64_t word, uint32_t rank)
{
    return (unsigned)__builtin_ctzll(word_select(word, rank));
}

/* These give the position of a random set bit, as a draw from a list of them would. */

PLAYOUT_INLINE unsigned word_pick(uint64_t word, struct rng *rng)
{
    return word_place(word, rng_below(rng, (uint32_t)word_count(word)));
}

PLAYOUT_INLINE struct bit_place bitset_pick(const uint64_t *words, int count, struct rng *rng)
{
    uint32_t below[count], total = 0;
#pragma GCC unroll 12
    for (int i = 0; i < count; i++) {
        below[i] = total;
        total += (uint32_t)word_count(words[i]);
    }
    uint32_t rank = rng_below(rng, total), word = 0;
#pragma GCC unroll 12
    for (int i = 1; i < count; i++)
        word += rank >= below[i];
    return (struct bit_place){word, word_place(words[word], rank - below[word])};
}

/* For a game in which two seats take turns to fill cells: the legal moves of some state, and which
 * of them have yet to be dealt. For each word of those bits, a field of `below` counts the ones in
 * the words before it, and has a spare bit on top to take a borrow. */
enum { DECK_WORDS = 6, DECK_FIELD_BITS = 10, DECK_SPARE_BIT = DECK_FIELD_BITS - 1 };

#define DECK_ONES 0x0004010040100401U

struct move_deck {
    move_t moves[64 * DECK_WORDS + MOVE_SLACK];
    uint64_t words[DECK_WORDS];
    uint64_t below;
    int left;
};

/* Once so many `moves` are listed. */
PLAYOUT_INLINE void deck_begin(struct move_deck *deck, int size)
{
    deck->left = size;
    deck->below = 0;
#pragma GCC unroll 6
    for (int i = 0; i < DECK_WORDS; i++) {
        deck->words[i] = UINT64_MAX;
        deck->below |= (uint64_t)(64 * i < size ? 64 * i : size) << DECK_FIELD_BITS * i;
    }
}

/* Takes so many moves, each given as its place among those that are then left. */
PLAYOUT_INLINE void deck_take(struct move_deck *deck, move_t *moves, int plies)
{
    const uint64_t spares = DECK_ONES << DECK_SPARE_BIT;
    uint64_t below = deck->below;
#pragma GCC unroll 4
    for (int ply = 0; ply < plies; ply++) {
        uint64_t ranks = (moves[ply] * DECK_ONES | spares) - below, later = ~ranks & spares;
        unsigned word = DECK_WORDS - 1 - (unsigned)word_count(later);
        below -= later >> DECK_SPARE_BIT;
        uint64_t bit = word_select(deck->words[word], ranks >> DECK_FIELD_BITS * word & 63);
        deck->words[word] ^= bit;
        moves[ply] = deck->moves[64 * word + (unsigned)__builtin_ctzll(bit)];
    }
    deck->below = below;
    deck->left -= plies;
}

/* Deals so many moves, the first to the game's `player`. Short loops, one after another, keep the
 * processor busier than one long one. */
PLAYOUT_INLINE void deck_deal(struct move_deck *deck, const struct random_game *game, move_t *moves,
                              int plies)
{
    int left = deck->left;
    for (int first = 0; first < 2; first++) {
        struct rng rng = game->rngs[game->player ^ first];
#pragma GCC unroll 4
        for (int ply = first; ply < plies; ply += 2)
            moves[ply] = rng_below(&rng, (uint32_t)(left - ply));
        game->rngs[game->player ^ first] = rng;
    }
    deck_take(deck, moves, plies);
}

/* Counts moves that the two seats have made in turn. */
PLAYOUT_INLINE void random_game_count_turns(struct random_game *game, int plies, int next_player)
{
    game->made[game->player] += (plies + 1) / 2;
    game->made[!game->player] += plies / 2;
    game->player = next_player;
}

#endif
