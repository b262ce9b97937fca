/* `random_play` on a narrow board. */
#ifndef MARATHON_ENGINES_GAMES_STONES_LINE_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_STONES_LINE_RANDOM_PLAY_H

#include "engines/games/random_play.h"
#include "engines/games/stones/lines.h"

/* One game after another, each on a copy that stays in registers. */
PLAYOUT_INLINE void lines_narrow_random_play(struct random_loop loop, const void *restrict rules,
                                             struct random_game *games, int count, int most)
{
    for (struct random_game *game = games; game < games + count; game++) {
        struct line_state now = *(struct line_state *)game->state;
        struct rng mover = game->rngs[game->player], other = game->rngs[!game->player];
        move_t *restrict moves = game->moves;
        int ply = 0;
        do {
            moves[ply] = loop.pick(rules, &now, &mover);
            if (loop.apply(rules, &now, moves[ply++]) < 0 || ply == most)
                break;
            moves[ply] = loop.pick(rules, &now, &other);
        } while (loop.apply(rules, &now, moves[ply++]) >= 0 && ply < most);
        game->rngs[game->player] = mover;
        game->rngs[!game->player] = other;
        *(struct line_state *)game->state = now;
        random_game_count_turns(game, ply, now.player);
    }
}

#endif
