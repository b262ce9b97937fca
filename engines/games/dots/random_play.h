/* `random_play` for Dots and Boxes. */
#ifndef MARATHON_ENGINES_GAMES_DOTS_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_DOTS_RANDOM_PLAY_H

#include "engines/games/dots/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE int dots_step_at_random(const void *rules, void *state, struct rng *rng,
                                       move_t *move)
{
    const struct dots *dots = rules;
    struct dots_state *now = state;
    struct bit_place edge = dots->edge_words == 1 ? bitset_pick(now->free, 1, rng)
                                                  : bitset_pick(now->free, DOTS_EDGE_WORDS, rng);
    return dots_apply(rules, state, *move = 64 * edge.word + edge.bit);
}

RANDOM_PLAY_STEP void dots_random_play(const void *rules, struct random_game *games, int count,
                                       int most)
{
    random_play_loop(dots_step_at_random, rules, games, count, most);
}

#endif
