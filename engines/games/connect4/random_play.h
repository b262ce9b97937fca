/* `random_play` for Connect Four. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H

#include "engines/games/connect4/steps.h"
#include "engines/games/stones/line_random_play.h"

PLAYOUT_INLINE move_t connect4_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct line_rules *board = rules;
    const struct line_state *now = state;
    return word_pick(now->closed ^ ((1U << board->width) - 1), rng);
}

RANDOM_PLAY_STEP void connect4_random_play(const void *data, struct random_game *games, int count,
                                           int most)
{
    const struct line_rules *rules = data;
    if (rules->narrow)
        lines_narrow_random_play((struct random_loop){connect4_pick, narrow_apply}, rules, games,
                                 count, most);
    else
        random_play_loop((struct random_loop){connect4_pick, wide_apply}, rules, games, count,
                         most);
}

#endif
