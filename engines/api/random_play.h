/* The plain loop of the step `random_play`, which games compile. */
#ifndef MARATHON_ENGINES_API_RANDOM_PLAY_H
#define MARATHON_ENGINES_API_RANDOM_PLAY_H

#include "engines/api/playout.h"

struct random_loop {
    /* The move that `legal` would list in place rng_below(rng, number of moves). */
    move_t (*pick)(const void *rules, const void *state, struct rng *rng);
    int (*apply)(const void *rules, void *state, move_t move);
};

/* Returns the next player. */
PLAYOUT_INLINE int random_loop_step(struct random_loop loop, const void *rules,
                                    struct random_game *game, int ply)
{
    int seat = game->player;
    game->made[seat]++;
    move_t move = game->moves[ply] = loop.pick(rules, game->state, &game->rngs[seat]);
    return game->player = loop.apply(rules, game->state, move);
}

/* The games take turns, so that one's work fills the processor's waits in another. */
PLAYOUT_INLINE void random_play_loop(struct random_loop loop, const void *rules,
                                     struct random_game *games, int count, int most)
{
    struct random_game *running[RANDOM_PLAY_GAMES];
    for (int i = 0; i < count; i++)
        running[i] = &games[i];
    for (int ply = 0; ply < most && count > 0; ply++)
        for (int i = count - 1; i >= 0; i--)
            if (random_loop_step(loop, rules, running[i], ply) < 0)
                running[i] = running[--count];
}

/* `random_play` by nothing but the variant's `legal` and `apply`. */
void random_play_plainly(const struct variant *variant, struct random_game *games, int count,
                         int most);

#endif
