/* The plan of `marathon match`. */
#include "engines/check/rule_check.h"
#include "tourney/config/config.h"
#include "tourney/config/entry.h"
#include "tourney/plan/builder.h"
#include "tourney/plan/labels.h"
#include "tourney/plan/plan.h"

#include <stdlib.h>
#include <string.h>

static bool resolve(struct listing *listing, struct pool *pool, struct recipe_source source,
                    const char *spec, struct error *error)
{
    struct recipe *recipe = pool_alloc(pool, 1, sizeof *recipe);
    if (!recipe_resolve_text(recipe, pool, source, spec, error))
        return false;
    *listing = (struct listing){.name = recipe->name, .recipe = recipe};
    struct spec parsed;
    if (source.kind == ENGINE_GAME && spec_parse(&parsed, pool, spec, error))
        listing->name = game_usual_name(recipe->name, spec_get(&parsed, "file"), pool);
    return true;
}

static bool add_listings(struct experiment *plan, struct registry *registry,
                         const struct single_match *specs, struct match *match, struct error *error)
{
    struct listing listing;
    if (!resolve(&listing, &plan->pool, (struct recipe_source){registry, ENGINE_GAME}, specs->game,
                 error))
        return false;
    match->variant = experiment_add_variant(plan, listing);
    for (; match->seats < MAX_SEATS && specs->agents[match->seats]; match->seats++) {
        if (!resolve(&listing, &plan->pool,
                     (struct recipe_source){registry, ENGINE_ALGORITHM, .clock = specs->clock},
                     specs->agents[match->seats], error))
            return false;
        int row = 0;
        while (row < plan->agent_count &&
               strcmp(listing.recipe->pinned, plan->agents[row].recipe->pinned) != 0)
            row++;
        match->agents[match->seats] =
            row < plan->agent_count ? row : experiment_add_agent(plan, listing);
    }
    listings_label(plan->variants, plan->variant_count, &plan->pool);
    listings_label(plan->agents, plan->agent_count, &plan->pool);
    return true;
}

static bool add_match(struct plan_builder *builder, struct match match, int64_t trials,
                      struct error *error)
{
    const struct variant *variant =
        plan_builder_variant(builder, builder->experiment->variants[0].recipe, error);
    if (!variant)
        return false;
    if (variant->players > 2 && match.seats <= 2)
        for (; match.seats < variant->players; match.seats++)
            match.agents[match.seats] = match.agents[match.seats - 1];
    match.target = plan_builder_round_trials(builder, trials, variant->players, NULL);
    return plan_builder_add(builder, match, error);
}

bool plan_from_match(struct experiment *plan, struct planner planner,
                     const struct single_match *match, struct error *error)
{
    experiment_open(plan);
    plan->settings = match->settings;
    plan->settings.trials = match->settings.trials + match->settings.trials % 2;
    struct match only = {0};
    struct plan_builder builder;
    bool done = plan_builder_open(&builder, plan, planner.registry, error);
    builder.notices = planner.notices;
    done = done && add_listings(plan, planner.registry, match, &only, error) &&
           add_match(&builder, only, match->settings.trials, error);
    plan_builder_close(&builder);
    if (done && plan->settings.stop.kind == STOP_SPRT &&
        (plan->matches[0].seats != 2 || plan->matches[0].has_stakes))
        done = error_set(error, "--sprt needs a game of two seats that is won, drawn or lost");
    if (done) {
        char *name = match_describe(plan, &plan->matches[0]);
        plan->name = pool_text(&plan->pool, name);
        free(name);
        rules_notice(&planner.registry->inputs, planner.notices);
    }
    return done;
}
