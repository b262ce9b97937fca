/* `random_play` for Kalah. */
#ifndef MARATHON_ENGINES_GAMES_KALAH_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_KALAH_RANDOM_PLAY_H

#include "engines/games/kalah/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t kalah_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct kalah *kalah = rules;
    const struct kalah_state *now = state;
    if (kalah->short_sowings)
        return word_pick(kalah_filled(kalah, now->rows[now->player].words[0]), rng) / 8;
    move_t pits[KALAH_ROW];
    uint32_t count = (uint32_t)kalah_legal(rules, state, pits);
    return pits[rng_below(rng, count)];
}

RANDOM_PLAY_STEP void kalah_random_play(const void *rules, struct random_game *games, int count,
                                        int most)
{
    random_play_loop((struct random_loop){kalah_pick, kalah_apply}, rules, games, count, most);
}

#endif
