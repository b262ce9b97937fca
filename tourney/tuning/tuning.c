#include "tourney/tuning/tuning.h"

#include "tourney/plan/candidate.h"
#include "tourney/statistics/estimates.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* All but the matches. */
static void copy_listings(struct experiment *to, const struct experiment *from)
{
    to->name = from->name;
    to->config = from->config;
    to->settings = from->settings;
    for (int row = 0; row < from->variant_count; row++)
        experiment_add_variant(to, from->variants[row]);
    for (int row = 0; row < from->agent_count; row++)
        experiment_add_agent(to, from->agents[row]);
    for (int i = 0; i < from->measure_count; i++)
        experiment_add_measure(to, from->measures[i].measure, from->measures[i].own);
}

void tuning_copy_plan(const struct tuning *tuning, struct experiment *plan)
{
    copy_listings(plan, &tuning->plan);
    for (int row = 0; row < tuning->plan.match_count; row++)
        experiment_add_match(plan, tuning->plan.matches[row]);
}

static const struct recipe *resolve(struct tuning *tuning, const struct recipe *agent,
                                    struct point values, struct error *error)
{
    return candidate_resolve(&tuning->config, agent, values, &tuning->plan.pool, error);
}

/* The row of the agent with these values, which gets `tag` in its label if it is new. -1 on
 * failure. */
static int add_candidate(struct tuning *tuning, struct point values, const char *tag,
                         struct error *error)
{
    struct experiment *plan = &tuning->plan;
    struct listing agent = plan->agents[0];
    agent.recipe = resolve(tuning, agent.recipe, values, error);
    if (!agent.recipe)
        return -1;
    int *row = map_at(&tuning->candidates, hash_text(0, agent.recipe->pinned));
    if (*row == 0) {
        agent.label = pool_format(&plan->pool, "%s (%s)", agent.name, tag);
        *row = 1 + experiment_add_agent(plan, agent);
    }
    return *row - 1;
}

/* Adds `match`, a copy of a fixture, with another agent as A. */
static bool add_match(struct tuning *tuning, struct match match, int agent, struct error *error)
{
    const struct listing *agents = tuning->plan.agents;
    struct point values = goal_values_of(&tuning->config.goal, agents[agent].recipe);
    match.agents[0] = agent;
    match.played[0] = match.played[0] == agents[0].recipe
                          ? agents[agent].recipe
                          : resolve(tuning, match.played[0], values, error);
    return match.played[0] && plan_builder_add(&tuning->builder, match, error);
}

/* Two candidates that mirror each other share a stream, and so the problems of a one-player game.
 * The stream names the trials, so that a match of a larger budget never stands in for this one. */
static bool add_round_matches(struct tuning *tuning, const int *agents, struct error *error)
{
    for (int row = 0; row < tuning->untuned.match_count; row++) {
        for (int i = 0; i < tuning->pace.candidates; i++) {
            struct match match = tuning->untuned.matches[row];
            match.target = tuning->pace.trials;
            match.stream = pool_format(&tuning->plan.pool, TUNING_STREAM "%d.%d of %" PRId64,
                                       tuning->rounds_done + 1, i / 2 + 1, match.target);
            if (!add_match(tuning, match, agents[i], error))
                return false;
        }
    }
    return true;
}

static bool plan_round(struct tuning *tuning, struct error *error)
{
    const struct goal *goal = &tuning->config.goal;
    struct pool *pool = &tuning->plan.pool;
    int count = tuning->pace.candidates;
    struct stage *round = &tuning->rounds[tuning->rounds_done];
    *round = (struct stage){tuning->plan.match_count,
                            count * tuning->untuned.match_count,
                            count,
                            pool_alloc(pool, (size_t)count, sizeof *round->points),
                            goal_values(goal, search_corner(&tuning->search, -1)),
                            goal_values(goal, search_corner(&tuning->search, 1))};
    uint64_t seed = hash_text((uint64_t)tuning->plan.settings.seed, "tune");
    struct rng rng = rng_seeded(hash_join(seed, (uint64_t)tuning->rounds_done));
    search_propose(&tuning->search, &rng, round->points, count);
    int *agents = pool_alloc(pool, (size_t)count, sizeof *agents);
    for (int i = 0; i < count; i++) {
        struct point values = goal_values(goal, round->points[i]);
        round->points[i] = goal_positions(goal, values);
        agents[i] = add_candidate(
            tuning, values, pool_format(pool, "%d.%d", tuning->rounds_done + 1, i + 1), error);
        if (agents[i] < 0)
            return false;
    }
    return add_round_matches(tuning, agents, error);
}

/* An agent scores a half against itself, and needs no trials to show it. */
static bool is_even(const struct tuning *tuning, const struct match *fixture)
{
    return strcmp(tuning->gauge.name, "score_a") == 0 && fixture->seats == 2 &&
           fixture->reproducible &&
           strcmp(fixture->played[0]->identity, fixture->played[1]->identity) == 0;
}

static bool plan_side(struct tuning *tuning, struct stage *side, int agent, struct error *error)
{
    const struct recipe *recipe = tuning->plan.agents[agent].recipe;
    *side = (struct stage){.first_match = tuning->plan.match_count,
                           .candidates = 1,
                           .best = goal_values_of(&tuning->config.goal, recipe),
                           .recipe = recipe};
    for (int row = 0; row < tuning->untuned.match_count; row++) {
        const struct match *fixture = &tuning->untuned.matches[row];
        if ((agent != 0 || !is_even(tuning, fixture)) && !add_match(tuning, *fixture, agent, error))
            return false;
    }
    side->match_count = tuning->plan.match_count - side->first_match;
    return true;
}

static bool plan_confirmation(struct tuning *tuning, struct error *error)
{
    int agent = add_candidate(tuning, tuning->rounds[tuning->rounds_done - 1].best, "tuned", error);
    if (agent < 0 || !plan_side(tuning, &tuning->before, 0, error))
        return false;
    tuning->after = tuning->before;
    return agent == 0 || plan_side(tuning, &tuning->after, agent, error);
}

/* A window must hold at least two whole numbers. */
static void fit_whole_numbers(struct tuning *tuning)
{
    const struct goal *goal = &tuning->config.goal;
    for (int i = 0; i < goal->knob_count; i++) {
        const struct knob *knob = &goal->knobs[i];
        double value = knob_value(knob, tuning->search.best.at[i]);
        if (knob->is_whole)
            search_widen(&tuning->search, i,
                         knob_position(knob, value + 1) - knob_position(knob, value - 1));
    }
}

static bool plan_next(struct tuning *tuning, struct error *error)
{
    fit_whole_numbers(tuning);
    bool planned = tuning->rounds_done < tuning->config.goal.rounds
                       ? plan_round(tuning, error)
                       : plan_confirmation(tuning, error);
    return planned || node_locate(config_node(&tuning->config, "tune"), error);
}

static bool start_search(struct tuning *tuning, struct error *error)
{
    const struct goal *goal = &tuning->config.goal;
    const struct recipe *agent = tuning->untuned.agents[0].recipe;
    tuning->pace = fixtures_pace(goal, &tuning->untuned);
    tuning->search =
        search_open(goal->knob_count, goal_positions(goal, goal_values_of(goal, agent)),
                    goal->rounds * tuning->pace.candidates);
    tuning->search.sees_shares = tuning->gauge.sign == SIGN_SHARE;
    tuning->rounds = pool_alloc(&tuning->plan.pool, (size_t)goal->rounds, sizeof *tuning->rounds);
    *map_at(&tuning->candidates, hash_text(0, agent->pinned)) = 1;
    copy_listings(&tuning->plan, &tuning->untuned);
    return plan_builder_open(&tuning->builder, &tuning->plan, tuning->config.registry, error) &&
           plan_next(tuning, error);
}

bool tuning_open(struct tuning *tuning, struct planner planner, const char *path,
                 struct error *error)
{
    *tuning = (struct tuning){0};
    experiment_open(&tuning->untuned);
    experiment_open(&tuning->plan);
    struct config *config = &tuning->config;
    if (!config_open(config, planner.registry, planner.notices, path, error))
        return false;
    if (config->goal.knob_count == 0)
        return node_refuse(&config->document.root, error,
                           "the config has no tune; add a line like tune = { parameters = { c = "
                           "[0, 2]; }; trials = 20000; };");
    return plan_expand(&tuning->untuned, config, error) &&
           goal_check(config, &tuning->untuned, &tuning->gauge, error) &&
           start_search(tuning, error);
}

void tuning_close(struct tuning *tuning)
{
    plan_builder_close(&tuning->builder);
    map_free(&tuning->candidates);
    search_close(&tuning->search);
    experiment_close(&tuning->plan);
    experiment_close(&tuning->untuned);
    config_close(&tuning->config);
}

/* The planned match at `row`, with the progress that it has in `results`: none if it is absent. The
 * stored one may have its agents the other way round. */
static struct match played_match(const struct tuning *tuning, const struct experiment *results,
                                 int row)
{
    struct match match = tuning->plan.matches[row];
    int stored = experiment_find_match(results, match.id);
    if (stored >= 0)
        match.progress = results->matches[stored].progress;
    return match;
}

static bool holds_plan(const struct tuning *tuning, const struct experiment *results)
{
    for (int row = 0; row < tuning->plan.match_count; row++) {
        struct match match = played_match(tuning, results, row);
        if (match.progress.outcomes.trials < match.target)
            return false;
    }
    return true;
}

/* Sums the figures of a stage's matches. */
static struct estimate_sum sum_stage(const struct tuning *tuning, const struct experiment *results,
                                     struct stage *stage)
{
    struct estimate_sum sum = {0};
    for (int row = stage->first_match; row < stage->first_match + stage->match_count; row++) {
        struct match match = played_match(tuning, results, row);
        estimate_sum_add(&sum,
                         gauge_interval(&tuning->gauge, gauge_read(&tuning->gauge, &match), Z_95));
        stage->trials += match.progress.outcomes.trials;
    }
    return sum;
}

/* The mean behind the measure, over the candidate's matches. Higher is better. */
static double value_of(const struct tuning *tuning, const struct experiment *results,
                       const struct stage *round, int candidate)
{
    double sum = 0;
    for (int row = candidate; row < round->match_count; row += round->candidates) {
        struct match match = played_match(tuning, results, round->first_match + row);
        sum += gauge_read(&tuning->gauge, &match).moments.mean;
    }
    double mean = sum / tuning->untuned.match_count;
    return tuning->config.goal.minimizes ? 1 - mean : mean;
}

static bool finish_round(struct tuning *tuning, const struct experiment *results,
                         struct error *error)
{
    struct stage *round = &tuning->rounds[tuning->rounds_done++];
    struct estimate_sum sum = sum_stage(tuning, results, round);
    round->value = (struct estimate){estimate_sum_mean(sum).value, NAN, NAN};
    for (int i = 0; i < round->candidates; i++) {
        double value = value_of(tuning, results, round, i);
        if (!isnan(value))
            search_observe(&tuning->search, round->points[i], value);
    }
    if (tuning->search.seen_count == 0)
        return error_fail(error,
                          "no candidate has a value of %s in all these games; tune another "
                          "measure",
                          tuning->gauge.name);
    search_move(&tuning->search);
    round->best = goal_values(&tuning->config.goal, tuning->search.best);
    round->recipe = resolve(tuning, tuning->plan.agents[0].recipe, round->best, error);
    return round->recipe && plan_next(tuning, error);
}

static void finish_side(const struct tuning *tuning, const struct experiment *results,
                        struct stage *side)
{
    struct estimate_sum sum = sum_stage(tuning, results, side);
    for (int even = side->match_count; even < tuning->untuned.match_count; even++)
        estimate_sum_add(&sum, (struct estimate){0.5, 0.5, 0.5});
    side->value = sum.count == tuning->untuned.match_count ? estimate_sum_mean(sum)
                                                           : (struct estimate){NAN, NAN, NAN};
}

static void finish_confirmation(struct tuning *tuning, const struct experiment *results)
{
    finish_side(tuning, results, &tuning->before);
    finish_side(tuning, results, &tuning->after);
    if (tuning->after.recipe != tuning->before.recipe)
        tuning->gain = estimate_difference(tuning->after.value, tuning->before.value);
    tuning->is_done = true;
}

bool tuning_advance(struct tuning *tuning, const struct experiment *results, struct error *error)
{
    while (!tuning->is_done && holds_plan(tuning, results)) {
        if (tuning->rounds_done == tuning->config.goal.rounds)
            finish_confirmation(tuning, results);
        else if (!finish_round(tuning, results, error))
            return false;
    }
    return true;
}
