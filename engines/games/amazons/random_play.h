/* `random_play` for Amazons. */
#ifndef MARATHON_ENGINES_GAMES_AMAZONS_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_AMAZONS_RANDOM_PLAY_H

#include "engines/games/amazons/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t amazons_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct amazons *amazons = rules;
    const struct amazons_state *now = state;
    if (now->shooter != AMAZONS_NO_SHOOTER) {
        uint64_t reach = amazons_reach(&now->lines, &amazons->squares[now->shooter]);
        return amazons->first_arrow + amazons->targets[64 * now->shooter + word_pick(reach, rng)];
    }
    const uint8_t *queens = now->queens[now->mover];
    uint64_t reach[AMAZONS_QUEENS];
#pragma GCC unroll 4
    for (int i = 0; i < AMAZONS_QUEENS; i++)
        reach[i] = amazons_reach(&now->lines, &amazons->squares[queens[i]]);
    struct bit_place picked = bitset_pick(reach, AMAZONS_QUEENS, rng);
    return 64 * queens[picked.word] + picked.bit;
}

RANDOM_PLAY_STEP void amazons_random_play(const void *rules, struct random_game *games, int count,
                                          int most)
{
    random_play_loop((struct random_loop){amazons_pick, amazons_apply}, rules, games, count, most);
}

#endif
