/* `random_play` for Connect Four. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H

#include "engines/games/connect4/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE int connect4_step_at_random(const void *data, void *state, struct rng *rng,
                                           move_t *move)
{
    const struct line_rules *rules = data;
    uint64_t open = ((struct line_state *)state)->closed ^ ((1U << rules->width) - 1);
    move_t column = *move = word_pick(open, rng);
    return rules->narrow ? narrow_apply(rules, state, column) : wide_apply(rules, state, column);
}

RANDOM_PLAY_STEP void connect4_random_play(const void *rules, struct random_game *games, int count,
                                           int most)
{
    random_play_loop(connect4_step_at_random, rules, games, count, most);
}

#endif
