#include "engines/api/random_play.h"

struct lister {
    const struct variant *variant;
    move_t *legal;
};

PLAYOUT_INLINE move_t list_and_pick(const void *context, const void *state, struct rng *rng)
{
    const struct lister *lister = context;
    int count = lister->variant->steps.legal(lister->variant->rules, state, lister->legal);
    return lister->legal[rng_below(rng, (uint32_t)count)];
}

PLAYOUT_INLINE int apply_listed(const void *context, void *state, move_t move)
{
    const struct lister *lister = context;
    return lister->variant->steps.apply(lister->variant->rules, state, move);
}

void random_play_plainly(const struct variant *variant, struct random_game *games, int count,
                         int most)
{
    move_t legal[variant->max_moves + MOVE_SLACK];
    random_play_loop((struct random_loop){list_and_pick, apply_listed},
                     &(struct lister){variant, legal}, games, count, most);
}
