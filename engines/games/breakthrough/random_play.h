/* `random_play` for Breakthrough. */
#ifndef MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H

#include "engines/games/breakthrough/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t breakthrough_pick_for(const struct breakthrough *game, int words, int player,
                                            const struct breakthrough_state *now, struct rng *rng)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, now->pawns, player, targets);
    struct bit_place picked = bitset_pick(targets, BREAKTHROUGH_WAYS * words, rng);
    return 64 * (player * BREAKTHROUGH_WAYS * words + picked.word) + picked.bit;
}

PLAYOUT_INLINE move_t breakthrough_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct breakthrough *game = rules;
    if (breakthrough_player(rules, state) == 0)
        return BREAKTHROUGH_SIZED(breakthrough_pick_for, game, 0, state, rng);
    return BREAKTHROUGH_SIZED(breakthrough_pick_for, game, 1, state, rng);
}

RANDOM_PLAY_STEP void breakthrough_random_play(const void *rules, struct random_game *games,
                                               int count, int most)
{
    random_play_loop((struct random_loop){breakthrough_pick, breakthrough_apply}, rules, games,
                     count, most);
}

#endif
