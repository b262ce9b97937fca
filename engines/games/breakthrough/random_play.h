/* `random_play` for Breakthrough. */
#ifndef MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H

#include "engines/games/breakthrough/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE int breakthrough_step_for(const struct breakthrough *game, int words, int player,
                                         struct breakthrough_state *now, struct rng *rng,
                                         move_t *move)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, now->pawns, player, targets);
    struct bit_place picked = bitset_pick(targets, BREAKTHROUGH_WAYS * words, rng);
    unsigned index = 64 * picked.word + picked.bit;
    *move = player * BREAKTHROUGH_WAYS * 64 * words + index;
    if (!breakthrough_step(game, words, now->pawns, player, index))
        return now->player = !player;
    now->outcome = kit_win_for(player);
    return now->player = PLAYER_NONE;
}

PLAYOUT_INLINE int breakthrough_step_at_random(const void *rules, void *state, struct rng *rng,
                                               move_t *move)
{
    const struct breakthrough *game = rules;
    if (breakthrough_player(rules, state) == 0)
        return BREAKTHROUGH_SIZED(breakthrough_step_for, game, 0, state, rng, move);
    return BREAKTHROUGH_SIZED(breakthrough_step_for, game, 1, state, rng, move);
}

RANDOM_PLAY_STEP void breakthrough_random_play(const void *rules, struct random_game *games,
                                               int count, int most)
{
    random_play_loop(breakthrough_step_at_random, rules, games, count, most);
}

#endif
