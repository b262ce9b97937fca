/* `random_play` for Dots and Boxes. */
#ifndef MARATHON_ENGINES_GAMES_DOTS_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_DOTS_RANDOM_PLAY_H

#include "engines/games/dots/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t dots_pick(const void *rules, const void *state, struct rng *rng)
{
    (void)rules;
    const struct dots_state *now = state;
    struct bit_place edge = bitset_pick(now->free, DOTS_EDGE_WORDS, rng);
    return 64 * edge.word + edge.bit;
}

/* The same two steps, where one word holds the edges. */

PLAYOUT_INLINE move_t dots_small_pick(const void *rules, const void *state, struct rng *rng)
{
    (void)rules;
    return word_pick(((const struct dots_state *)state)->free[0], rng);
}

PLAYOUT_INLINE int dots_small_apply(const void *rules, void *state, move_t move)
{
    const struct dots *dots = rules;
    struct dots_state *now = state;
    int mover = now->mover;
    now->points[mover] +=
        word_count(now->boxes.ones[0] & now->boxes.twos[0] & dots->beside[0][move]);
    now->mover = (int16_t)(mover ^ !dots_draw(dots, 1, &now->boxes, move, -(uint64_t)mover));
    now->free[0] ^= (uint64_t)1 << move;
    now->edges_left--;
    return dots_player(rules, state);
}

RANDOM_PLAY_STEP void dots_random_play(const void *rules, struct random_game *games, int count,
                                       int most)
{
    const struct dots *dots = rules;
    if (dots->edge_words == 1)
        random_play_loop((struct random_loop){dots_small_pick, dots_small_apply}, rules, games,
                         count, most);
    else
        random_play_loop((struct random_loop){dots_pick, dots_apply}, rules, games, count, most);
}

#endif
