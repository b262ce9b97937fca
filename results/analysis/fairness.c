#include "results/analysis/fairness.h"

#include <math.h>

/* Groups that never met each have a fit. The surest is taken. */
static struct estimate advantage_in(const struct ratings *ratings)
{
    struct estimate best = {NAN, NAN, NAN};
    for (int i = 0; i < ratings->group_count; i++) {
        struct estimate its = ratings->groups[i].advantage;
        if (isnan(best.value) || its.high - its.low < best.high - best.low)
            best = its;
    }
    return best;
}

struct fairnesses fairness_of_variants(const struct selection *selection,
                                       const struct ratings *overall, struct pool *pool)
{
    struct design design = design_of(selection->experiment);
    struct fairnesses all = {0};
    const struct selection *parts = selection_by_variant(selection, pool, &all.count);
    all.items = pool_alloc(pool, (size_t)all.count, sizeof *all.items);
    for (int i = 0; i < all.count; i++) {
        struct pool scratch = {0};
        struct ratings ratings =
            all.count == 1 || overall->count == 0 ? *overall : ratings_fit(&parts[i], &scratch);
        struct band_fit fit =
            band_fit(&design.fair, &design.first_score, &parts[i], design.band_count);
        /* The first seat's score says too little of a game with payoffs, which earnings.h judges.
         */
        if (fit.is_unequal || match_goes_by_payoffs(selection_match(&parts[i], 0)))
            fit = (struct band_fit){0};
        all.items[i] =
            (struct fairness){selection_match(&parts[i], 0)->variant, fit, advantage_in(&ratings)};
        pool_free(&scratch);
    }
    return all;
}
