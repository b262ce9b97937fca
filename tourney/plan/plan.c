/* Expands a config: first its agents, then each variant with its matches. */
#include "tourney/plan/plan.h"

#include "engines/check/rule_check.h"
#include "tourney/design/bands.h"
#include "tourney/model/budgets.h"
#include "tourney/plan/builder.h"
#include "tourney/plan/candidate.h"
#include "tourney/plan/labels.h"
#include "tourney/plan/size.h"

#include <stdlib.h>
#include <string.h>

/* A large sweep may drop thousands of combinations. */
enum { MOST_NOTICES_PER_ENTRY = 5 };

struct planning {
    const struct config *config;
    struct experiment *plan;
    struct error *error;
    struct plan_builder builder;
    struct map seen; /* variants and agents, by name and recipe */
    int dropped;     /* combinations of the entry at hand */

    struct combination *origins; /* of each agent */
    int challengers;             /* the agents of the first entry */
    int listed;                  /* the agents that the config lists; any others are for depth */
    int *halves; /* for each of those: the agent with half its budget, or AGENT_NONE */
    const struct recipe **played;               /* each agent on the entry of `games` at hand */
    struct entrants_list tables[MAX_SEATS + 1]; /* by seats; made for the first game of so many */
};

static FILE *notices_for_drop(struct planning *planning)
{
    return planning->dropped++ < MOST_NOTICES_PER_ENTRY ? planning->config->notices : NULL;
}

static void end_entry(struct planning *planning, const struct entry *entry)
{
    if (planning->dropped > MOST_NOTICES_PER_ENTRY)
        node_notice(entry->node, planning->config->notices,
                    "%d more combinations of %s are left out likewise",
                    planning->dropped - MOST_NOTICES_PER_ENTRY, entry->name);
    planning->dropped = 0;
}

static uint64_t hash_overrides(uint64_t hash, const struct entry *entry)
{
    for (int i = 0; i < entry->override_count; i++) {
        const struct sweep *values = &entry->overrides[i].values;
        hash = hash_text(hash, entry->overrides[i].game->text);
        struct pool pool = {0};
        struct spec spec = {.pool = &pool, .name = ""};
        struct error unused;
        sweep_apply(values, 0, &spec, &unused);
        hash = hash_text(hash, spec_text(&spec));
        pool_free(&pool);
    }
    return hash;
}

static bool is_duplicate(struct planning *planning, const struct entry *entry,
                         const struct recipe *recipe)
{
    uint64_t key = hash_text(hash_text(entry->source.kind, entry->name), recipe->pinned);
    if ((*map_at(&planning->seen, hash_overrides(key, entry)))++ == 0)
        return false;
    node_notice(entry->node, notices_for_drop(planning),
                "%s is listed twice, so the duplicate is dropped", recipe->spec);
    return true;
}

static bool add_agents_of(struct planning *planning, const struct entry *entry)
{
    struct experiment *plan = planning->plan;
    const char *name = pool_text(&plan->pool, entry->name);
    for (int64_t index = 0; index < (int64_t)entry->sweep.size; index++) {
        struct combination origin = {entry, index};
        const struct recipe *recipe =
            combination_resolve(origin, NULL, &plan->pool, planning->error);
        if (!recipe)
            return false;
        if (!is_duplicate(planning, entry, recipe))
            planning->origins[experiment_add_agent(plan, (struct listing){name, name, recipe})] =
                origin;
    }
    end_entry(planning, entry);
    return true;
}

/* A listed agent that is the same on every game serves, if there is one. */
static int find_half(const struct planning *planning, int row, const struct recipe *half)
{
    for (int other = 0; other < planning->listed; other++)
        if (strcmp(planning->plan->agents[other].recipe->pinned, half->pinned) == 0 &&
            planning->origins[other].entry->override_count == 0 &&
            planning->origins[row].entry->override_count == 0)
            return other;
    return AGENT_NONE;
}

static bool add_halves(struct planning *planning)
{
    struct experiment *plan = planning->plan;
    planning->halves = memory_alloc((size_t)planning->listed, sizeof *planning->halves);
    for (int row = 0; row < planning->listed; row++) {
        planning->halves[row] = AGENT_NONE;
        if (!recipe_budget(plan->agents[row].recipe))
            continue;
        struct combination origin = planning->origins[row];
        origin.is_halved = true;
        struct listing half = plan->agents[row];
        half.recipe = combination_resolve(origin, NULL, &plan->pool, planning->error);
        if (!half.recipe)
            return false;
        planning->halves[row] = find_half(planning, row, half.recipe);
        if (planning->halves[row] == AGENT_NONE) {
            planning->halves[row] = experiment_add_agent(plan, half);
            planning->origins[planning->halves[row]] = origin;
        }
    }
    return true;
}

static bool add_agents(struct planning *planning)
{
    const struct entry_list *agents = &planning->config->agents;
    struct experiment *plan = planning->plan;
    planning->origins = memory_alloc(2 * (size_t)agents->size, sizeof *planning->origins);
    planning->played = memory_alloc(2 * (size_t)agents->size, sizeof *planning->played);
    for (int i = 0; i < agents->count; i++) {
        if (!add_agents_of(planning, &agents->entries[i]))
            return false;
        if (i == 0)
            planning->challengers = plan->agent_count;
    }
    planning->listed = plan->agent_count;
    if (rule_asks_for_depth(&plan->settings.stop) && !add_halves(planning))
        return false;
    listings_label(plan->agents, plan->agent_count, &plan->pool);
    return true;
}

static bool adapt_agents(struct planning *planning, const struct entry *game)
{
    struct experiment *plan = planning->plan;
    for (int row = 0; row < plan->agent_count; row++) {
        struct combination origin = planning->origins[row];
        planning->played[row] =
            entry_has_override(origin.entry, game)
                ? combination_resolve(origin, game, &plan->pool, planning->error)
                : plan->agents[row].recipe;
        if (!planning->played[row])
            return false;
    }
    return true;
}

static bool make_tables(struct planning *planning, const struct variant *variant)
{
    const struct config *config = planning->config;
    const struct pairing *pairing = &config->pairing;
    struct entrants_list *tables = &planning->tables[variant->players];
    struct experiment listed = *planning->plan;
    listed.agent_count = planning->listed;
    struct pairing_request request = {&listed, planning->challengers, variant->players};
    if (!plan_check_tables(config, variant->players, planning->error) ||
        !pairing_expand(pairing, request, tables, planning->error))
        return false;
    if (tables->count > 0)
        return true;
    if (pairing->same && planning->listed > 1)
        return node_refuse(pairing->same, planning->error, "same leaves no %s to play",
                           variant->players == 2 ? "pair" : "table");
    if (pairing->kind == PAIRING_LISTED)
        return node_refuse(pairing->node, planning->error,
                           "%s has %d seats, but pairing lists no table of %d names%s",
                           variant->spec, variant->players, variant->players,
                           variant->players > 2 ? ", and no pair" : "");
    return node_refuse(pairing->node ? pairing->node : config->agents.node, planning->error,
                       "%s; add one, or set pairing = \"self_play\"",
                       pairing->kind == PAIRING_GAUNTLET
                           ? "a gauntlet needs an opponent besides the first entry of agents"
                           : "this pairing needs a second agent");
}

static bool add_match(struct planning *planning, const struct entry *game, struct entrants table)
{
    const struct config *config = planning->config;
    struct match match = {.variant = planning->plan->variant_count - 1,
                          .seats = planning->builder.variant->players};
    for (int entrant = 0; entrant < match.seats; entrant++) {
        match.agents[entrant] = table.agents[entrant];
        match.played[entrant] = planning->played[table.agents[entrant]];
    }
    if (config->asked_trials)
        match.target = plan_builder_round_trials(&planning->builder, config->asked_trials,
                                                 match.seats, config_node(config, "trials"));
    if (plan_builder_add(&planning->builder, match, planning->error))
        return true;
    int agent = planning->builder.failed_agent;
    return node_locate(agent == AGENT_NONE ? game->node : planning->origins[agent].entry->node,
                       planning->error);
}

static bool check_stop(const struct planning *planning, const struct entry *game,
                       const struct variant *variant)
{
    const struct config *config = planning->config;
    const struct stop_rule *rule = &config->settings.stop;
    if (rule->kind == STOP_PRECISION && rule->precision >= 0.5 && !variant->has_stakes)
        return node_expected(node_member(config_node(config, "stop"), "precision"),
                             "a number above 0 and below 0.5", planning->error) ||
               error_append(planning->error, ", since %s has no stakes", variant->spec);
    if (rule->kind != STOP_SPRT || (variant->players == 2 && !variant->has_stakes))
        return true;
    return node_refuse(game->node, planning->error,
                       "sprt compares two agents%s, but %s is a game %s; stop on precision instead",
                       variant->has_stakes ? " by their wins" : "", variant->spec,
                       variant->players == 1  ? "for one player"
                       : variant->players > 2 ? "for more"
                                              : "with stakes");
}

/* Each agent against a table of its half, unless the pairing has given that match already. */
static bool add_depth_matches(struct planning *planning, const struct entry *game, int seats)
{
    const struct entrants_list *tables = &planning->tables[seats];
    struct map paired = {0};
    for (int i = 0; i < tables->count; i++)
        *map_at(&paired, entrants_key(tables->items[i], seats)) = 1;
    bool added = true;
    for (int row = 0; row < planning->listed && added; row++) {
        struct entrants table = {{row}};
        for (int entrant = 1; entrant < seats; entrant++)
            table.agents[entrant] = planning->halves[row];
        if (planning->halves[row] != AGENT_NONE && !*map_at(&paired, entrants_key(table, seats)))
            added = add_match(planning, game, table);
    }
    map_free(&paired);
    return added;
}

static bool add_matches(struct planning *planning, const struct entry *game,
                        const struct variant *variant)
{
    const struct config *config = planning->config;
    const struct entrants_list *tables = &planning->tables[variant->players];
    bool alone = variant->players == 1;
    if (!alone && planning->halves && config->settings.stop.band_count == 1)
        return add_depth_matches(planning, game, variant->players);
    if (!check_stop(planning, game, variant) ||
        (!alone && tables->count == 0 && !make_tables(planning, variant)))
        return false;
    int count = alone ? planning->listed : tables->count;
    double expected = config->pairing.same && !alone ? count * config->games.size
                                                     : planning->plan->match_count + count;
    if (expected > MAX_MATCHES)
        return plan_refuse_size(config, expected, planning->error);
    for (int i = 0; i < count; i++)
        if (!add_match(planning, game, alone ? (struct entrants){{i}} : tables->items[i]))
            return false;
    return alone || !planning->halves || add_depth_matches(planning, game, variant->players);
}

static bool add_variants_of(struct planning *planning, const struct entry *game)
{
    struct experiment *plan = planning->plan;
    struct error *error = planning->error;
    const char *name = pool_text(&plan->pool, game->name);
    int64_t size = (int64_t)game->sweep.size;
    int64_t rejected = 0;
    for (int64_t index = 0; index < size; index++) {
        const struct recipe *recipe =
            combination_resolve((struct combination){game, index}, NULL, &plan->pool, error);
        if (!recipe)
            return false;
        const struct variant *variant = plan_builder_variant(&planning->builder, recipe, error);
        if (!variant && (!error->bad_input || ++rejected == size)) {
            if (size > 1 && rejected == size)
                error_prefix(error, "the game rejects every combination: ");
            return node_locate(game->node, error);
        }
        if (!variant) {
            node_notice(game->node, notices_for_drop(planning), "skipped %s", error->message);
        } else if (!is_duplicate(planning, game, recipe)) {
            experiment_add_variant(plan, (struct listing){name, name, recipe});
            if (!add_matches(planning, game, variant))
                return false;
        }
    }
    end_entry(planning, game);
    return true;
}

static bool add_variants(struct planning *planning)
{
    const struct entry_list *games = &planning->config->games;
    struct experiment *plan = planning->plan;
    for (const struct entry *game = games->entries; game < games->entries + games->count; game++)
        if (!adapt_agents(planning, game) || !add_variants_of(planning, game))
            return false;
    listings_label(plan->variants, plan->variant_count, &plan->pool);
    return true;
}

static bool check_named_tables(const struct planning *planning)
{
    const struct pairing *pairing = &planning->config->pairing;
    for (int i = 0; pairing->kind == PAIRING_LISTED && i < pairing->node->count; i++) {
        const struct node *names = &pairing->node->items[i];
        if (names->count > 2 && planning->tables[names->count].count == 0)
            return node_refuse(names, planning->error,
                               "this table has %d names, but no game has %d seats", names->count,
                               names->count);
    }
    return true;
}

static bool check_bands(struct experiment *plan, const struct config *config, struct error *error)
{
    struct stop_rule *rule = &plan->settings.stop;
    for (int i = 0; i < rule->band_count; i++)
        if (!band_check(&rule->bands[i], plan, error))
            return node_locate(&config_node(config, "design")->items[i], error);
    return true;
}

static bool find_anchor(struct experiment *plan, const struct node *node, struct error *error)
{
    struct suggestion suggestion = {.typed = node->text};
    int namesakes = 0;
    for (int row = 0; row < plan->agent_count; row++) {
        const struct listing *agent = &plan->agents[row];
        if (strcmp(agent->label, node->text) == 0) {
            plan->settings.anchor = row;
            return true;
        }
        if (strcmp(agent->name, node->text) == 0 || strcmp(agent->recipe->spec, node->text) == 0)
            plan->settings.anchor = namesakes++ ? plan->settings.anchor : row;
        suggestion_offer(&suggestion, agent->label);
    }
    if (namesakes > 0)
        return namesakes == 1 ||
               node_refuse(node, error, "%d agents are called \"%s\"; name one, such as \"%s\"",
                           namesakes, node->text, plan->agents[plan->settings.anchor].label);
    node_refuse(node, error, "the anchor \"%s\" is none of the agents", node->text);
    return suggestion_append(&suggestion, "marathon check lists their labels", error);
}

bool plan_expand(struct experiment *plan, const struct config *config, struct error *error)
{
    if (!plan_check_size(config, error))
        return false;
    plan->name = pool_text(&plan->pool, config->name);
    plan->config = pool_text(&plan->pool, config->document.text);
    plan->settings = config->settings;
    struct planning planning = {.config = config, .plan = plan, .error = error};
    const struct node *anchor = config_node(config, "anchor");
    bool done = plan_builder_open(&planning.builder, plan, config->registry, error);
    planning.builder.notices = config->notices;
    done = done && add_agents(&planning) && add_variants(&planning) &&
           check_named_tables(&planning) && check_bands(plan, config, error) &&
           (!anchor || find_anchor(plan, anchor, error));
    plan_builder_close(&planning.builder);
    map_free(&planning.seen);
    free(planning.origins);
    free(planning.played);
    free(planning.halves);
    for (int seats = 0; seats <= MAX_SEATS; seats++)
        free(planning.tables[seats].items);
    return done;
}

static bool check_tuning(const struct experiment *plan, const struct config *config,
                         struct error *error)
{
    struct gauge gauge;
    if (config->goal.knob_count == 0)
        return true;
    if (!goal_check(config, plan, &gauge, error))
        return false;
    char trials[NUMBER_TEXT_SIZE];
    struct pace pace = fixtures_pace(&config->goal, plan);
    int64_t each = pace.trials * pace.candidates * config->goal.rounds + 2 * plan->settings.trials;
    node_notice(config_node(config, "tune"), config->notices,
                "only marathon tune searches. What follows is %s as it is, untuned; tuning it "
                "takes up to %s trials, about %.0f times as many",
                plan->agents[0].name, text_from_count(each * plan->match_count, trials),
                (double)each / (double)plan->settings.trials);
    return true;
}

bool plan_from_config(struct experiment *plan, struct planner planner, const char *path,
                      struct error *error)
{
    experiment_open(plan);
    struct config config;
    bool done = config_open(&config, planner.registry, planner.notices, path, error) &&
                plan_expand(plan, &config, error) && check_tuning(plan, &config, error);
    config_close(&config);
    if (done)
        rules_notice(&planner.registry->inputs, planner.notices);
    return done;
}
