/* Hex's `random_play`. It fills the board without a look, and then takes stones back as far as the
 * one that completed a chain. */
#ifndef MARATHON_ENGINES_GAMES_HEX_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_HEX_RANDOM_PLAY_H

#include "engines/games/hex/steps.h"
#include "engines/games/random_play.h"

/* Most random games end within twice so many plies of a full board. */
enum { HEX_LEAP = 16 };

/* Flips the stones of every second move from `first`, up to `limit`. */
PLAYOUT_INLINE void hex_flip_turns(uint64_t *stones, const move_t *moves, int first, int limit)
{
    for (int ply = first; ply < limit; ply += 2)
        bitset_flip(stones, moves[ply]);
}

/* Takes back the stones that the winner, who made the last of `plies` moves, played after the
 * chain was whole. Returns the plies that stand. */
static inline int hex_take_back(const struct hex *hex, uint64_t *stones, int colour,
                                const move_t *moves, int plies)
{
    bool is_bounded = false;
    for (int leap = HEX_LEAP; leap >= 2; leap >>= is_bounded) {
        int fewer = plies - leap;
        if (fewer > 0) {
            hex_flip_turns(stones, moves, fewer + 1, plies);
            if (hex_is_joined(hex, stones, colour)) {
                plies = fewer;
                continue;
            }
            hex_flip_turns(stones, moves, fewer + 1, plies);
        }
        is_bounded = true;
    }
    return plies;
}

/* For a game in which no swap is to come. */
static inline void hex_play_on(const struct hex *hex, struct random_game *game, move_t *moves,
                               int most)
{
    struct hex_state *now = game->state;
    struct move_deck deck;
    deck_begin(&deck, hex_legal(hex, now, deck.moves));
    int dealt = most < deck.left ? most : deck.left, plies = dealt;
    deck_deal(&deck, game, moves, dealt);
    uint64_t *stones[2]; /* of the mover, and of the other */
    for (int first = 0; first < 2; first++) {
        stones[first] = now->stones + ((now->count + first) & 1) * hex->words;
        hex_flip_turns(stones[first], moves, first, dealt);
    }
    for (int first = 0; first < 2 && !now->over; first++) {
        int colour = (now->count + first) & 1;
        now->over = hex_is_joined(hex, stones[first], colour);
        if (now->over) {
            plies =
                hex_take_back(hex, stones[first], colour, moves, dealt - (~(dealt ^ first) & 1));
            hex_flip_turns(stones[!first], moves, plies, dealt);
        }
    }
    now->count += plies;
    random_game_count_turns(game, plies, hex_player(hex, now));
}

RANDOM_PLAY_STEP void hex_random_play(const void *rules, struct random_game *games, int count,
                                      int most)
{
    const struct hex *hex = rules;
    for (struct random_game *game = games; game < games + count; game++) {
        const struct hex_state *now = game->state;
        int ply = 0;
        for (; ply < most && hex_swap_is_open(hex, now); ply++) {
            move_t legal[HEX_MAX_MOVES + MOVE_SLACK];
            uint32_t choices = (uint32_t)hex_legal(hex, now, legal);
            game->moves[ply] = legal[rng_below(&game->rngs[game->player], choices)];
            random_game_count_turns(game, 1, hex_apply(hex, game->state, game->moves[ply]));
        }
        hex_play_on(hex, game, game->moves + ply, most - ply);
    }
}

#endif
