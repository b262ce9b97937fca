/* Two ways to rate that allow for draws. How often agents draw depends on the game, so both are of
 * one variant. */
#include "results/analysis/ratings.h"

#include <stdlib.h>

/* The spread that was seen, drawn towards the model's as by four even trials that were decided.
 * Alone, it would take a perfect score or a few draws for certainty. */
static double guarded_spread(const struct strengths *fit, size_t index)
{
    double assumed = fit->weights[index];
    return assumed * (strengths_spread(fit, &fit->encounters[index]) + 1) / (assumed + 1);
}

static void add_sandwich(const struct rating_group *group, struct draw_rating *out)
{
    const struct strengths *fit = &group->fit;
    int advantage = fit->agent_count;
    double *spreads = memory_alloc(fit->encounter_count, sizeof *spreads);
    double *variances = memory_alloc((size_t)advantage + 1, sizeof *variances);
    for (size_t i = 0; i < fit->encounter_count; i++)
        spreads[i] = guarded_spread(fit, i);
    strengths_sandwich(fit, spreads, variances);
    for (int member = 0; member < fit->agent_count; member++) {
        struct draw_rating *rating = &out[group->members[member]];
        rating->elo = estimate_in_elo(fit->values[member], variances[member]);
        rating->advantage = group->swaps_seats
                                ? estimate_in_elo(fit->values[advantage], variances[advantage])
                                : group->advantage;
    }
    free(variances);
    free(spreads);
}

/* The advantage's imaginary draw counts as decided, which bounds the width. Without any real draw,
 * the width is 0 and the model is Bradley and Terry's. */
static void add_rao_kupper(const struct rating_group *group, struct draw_rating *out,
                           struct pool *pool)
{
    struct strengths fit = group->fit;
    for (size_t i = 0; i < fit.encounter_count; i++)
        fit.has_draw_width |= fit.encounters[i].draws > 0;
    if (fit.has_draw_width)
        strengths_fit(&fit, pool);
    for (int member = 0; member < fit.agent_count; member++) {
        struct draw_rating *rating = &out[group->members[member]];
        rating->bayeselo = estimate_in_elo(fit.values[member], 0).value;
        if (fit.has_draw_width)
            rating->draw_width = ELO_PER_LOGIT * fit.values[fit.agent_count + 1];
    }
}

const struct draw_rating *ratings_with_draws(const struct ratings *ratings, struct pool *pool)
{
    struct draw_rating *all = pool_alloc(pool, (size_t)ratings->count, sizeof *all);
    for (int group = 0; group < ratings->group_count; group++) {
        add_sandwich(&ratings->groups[group], all);
        add_rao_kupper(&ratings->groups[group], all, pool);
    }
    return all;
}
