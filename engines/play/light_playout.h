/* The playouts that searches and the referee take: a game's light ones, and else uniform ones. */
#ifndef MARATHON_ENGINES_PLAY_LIGHT_PLAYOUT_H
#define MARATHON_ENGINES_PLAY_LIGHT_PLAYOUT_H

#include "engines/api/playout.h"

static inline void light_playout_many(const struct variant *variant, const void *state,
                                      const struct playouts *batch)
{
    if (variant->more->light_playouts &&
        variant->steps.player(variant->rules, state) >= PLAYER_CHANCE)
        variant->more->light_playouts(variant->rules, state, batch);
    else
        playout_many(variant, state, batch);
}

static inline int light_playout_one(const struct variant *variant, const void *state,
                                    struct rng *rng)
{
    if (!variant->more->light_playouts)
        return playout_one(variant, state, rng);
    int8_t outcome = 0;
    light_playout_many(variant, state,
                       &(struct playouts){.seed = rng_next(rng), .count = 1, .outcomes = &outcome});
    return outcome;
}

#endif
