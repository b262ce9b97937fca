#include "engines/api/random_play.h"

struct lister {
    const struct variant *variant;
    move_t *legal;
};

PLAYOUT_INLINE int list_and_step(const void *context, void *state, struct rng *rng, move_t *move)
{
    const struct lister *lister = context;
    const struct variant *variant = lister->variant;
    int count = variant->steps.legal(variant->rules, state, lister->legal);
    *move = lister->legal[rng_below(rng, (uint32_t)count)];
    return variant->steps.apply(variant->rules, state, *move);
}

void random_play_plainly(const struct variant *variant, struct random_game *games, int count,
                         int most)
{
    move_t legal[variant->max_moves + MOVE_SLACK];
    random_play_loop(list_and_step, &(struct lister){variant, legal}, games, count, most);
}
