/* `random_play` for Connect Four. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_CONNECT4_RANDOM_PLAY_H

#include "engines/games/connect4/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t connect4_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct line_rules *board = rules;
    const struct line_state *now = state;
    return word_pick(now->closed ^ ((1U << board->width) - 1), rng);
}

/* On a copy, which stays in registers. */
PLAYOUT_INLINE void connect4_play_narrow(const struct line_rules *restrict rules,
                                         struct random_game *game, int most)
{
    struct line_state now = *(struct line_state *)game->state;
    struct rng mover = game->rngs[game->player], other = game->rngs[!game->player];
    move_t *restrict moves = game->moves;
    int ply = 0;
    do {
        moves[ply] = connect4_pick(rules, &now, &mover);
        if (narrow_apply(rules, &now, moves[ply++]) < 0 || ply == most)
            break;
        moves[ply] = connect4_pick(rules, &now, &other);
    } while (narrow_apply(rules, &now, moves[ply++]) >= 0 && ply < most);
    game->rngs[game->player] = mover;
    game->rngs[!game->player] = other;
    *(struct line_state *)game->state = now;
    random_game_count_turns(game, ply, now.player);
}

RANDOM_PLAY_STEP void connect4_random_play(const void *data, struct random_game *games, int count,
                                           int most)
{
    const struct line_rules *rules = data;
    if (!rules->narrow)
        random_play_loop((struct random_loop){connect4_pick, wide_apply}, rules, games, count,
                         most);
    for (int i = 0; i < count && rules->narrow; i++)
        connect4_play_narrow(rules, &games[i], most);
}

#endif
