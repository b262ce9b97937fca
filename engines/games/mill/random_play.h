/* `random_play` for Nine Men's Morris. */
#ifndef MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H

#include "engines/games/mill/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t mill_pick(const struct mill *mill, const struct mill_state *now,
                                struct rng *rng)
{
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

PLAYOUT_INLINE int mill_step_at_random(const void *rules, void *state, struct rng *rng,
                                       move_t *move)
{
    return mill_apply(rules, state, *move = mill_pick(rules, state, rng));
}

RANDOM_PLAY_STEP void mill_random_play(const void *rules, struct random_game *games, int count,
                                       int most)
{
    random_play_loop(mill_step_at_random, rules, games, count, most);
}

#endif
