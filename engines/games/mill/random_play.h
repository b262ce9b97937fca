/* `random_play` for Nine Men's Morris. */
#ifndef MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H

#include "engines/games/mill/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t mill_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    uint32_t own = now->men[now->turn & 1], other = now->men[~now->turn & 1];
    uint32_t empty = mill_empty(own, other);
    if (now->removing)
        return 32 * MILL_REMOVAL + word_pick(mill_removable(other), rng);
    if (now->turn < MILL_PLACING_TURNS)
        return 32 * MILL_HAND + word_pick(empty, rng);
    if (!mill_flies(mill, own))
        return mill->steps[word_pick(mill_open_steps(mill, own, other), rng)].move;
    uint32_t targets = (uint32_t)word_count(empty), rank = rng_below(rng, 3 * targets);
    uint32_t man = (rank >= targets) + (rank >= 2 * targets);
    return 32 * word_place(own, man) + word_place(empty, rank - man * targets);
}

RANDOM_PLAY_STEP void mill_random_play(const void *rules, struct random_game *games, int count,
                                       int most)
{
    random_play_singly((struct random_loop){mill_pick, mill_apply}, rules, games, count, most);
}

#endif
