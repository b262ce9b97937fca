#include "tourney/plan/candidate.h"

#include <inttypes.h>

struct point goal_values(const struct goal *goal, struct point positions)
{
    for (int i = 0; i < goal->knob_count; i++)
        positions.at[i] = knob_value(&goal->knobs[i], positions.at[i]);
    return positions;
}

struct point goal_positions(const struct goal *goal, struct point values)
{
    for (int i = 0; i < goal->knob_count; i++)
        values.at[i] = knob_position(&goal->knobs[i], values.at[i]);
    return values;
}

struct point goal_values_of(const struct goal *goal, const struct recipe *agent)
{
    struct point values = {0};
    for (int i = 0; i < goal->knob_count; i++)
        values.at[i] = recipe_value(agent, goal->knobs[i].key)->number;
    return values;
}

const struct recipe *candidate_resolve(const struct config *config, const struct recipe *agent,
                                       struct point values, struct pool *pool, struct error *error)
{
    const struct goal *goal = &config->goal;
    struct recipe *recipe = pool_alloc(pool, 1, sizeof *recipe);
    struct pool scratch = {0};
    struct spec spec;
    bool done = spec_parse(&spec, &scratch, agent->spec, error);
    for (int i = 0; done && i < goal->knob_count; i++)
        done = spec_set(&spec, goal->knobs[i].key,
                        text_from_real(values.at[i], pool_alloc(&scratch, NUMBER_TEXT_SIZE, 1)),
                        error);
    done = done && recipe_resolve(recipe, pool, config->agents.entries[0].source, &spec, error);
    pool_free(&scratch);
    return done ? recipe : NULL;
}

static bool check_measure(const struct config *config, const struct experiment *untuned,
                          struct gauge *gauge, struct error *error)
{
    const struct goal *goal = &config->goal;
    const char *usual = "score_a";
    for (int row = 0; row < untuned->match_count; row++)
        usual = untuned->matches[row].has_stakes ? "payoff_a" : usual;
    bool usable = gauge_require(untuned, goal->measure ? goal->measure : usual, gauge, error);
    if (usable && gauge->is_measured)
        usable = error_set(error, "%s describes a game, not an agent; search for it with design",
                           gauge->name);
    if (usable && gauge_check(gauge, untuned, error))
        return true;
    const struct node *tune = config_node(config, "tune");
    return node_locate(
        goal->measure ? node_member(tune, goal->minimizes ? "minimize" : "maximize") : tune, error);
}

/* The fewest trials that are whole rotations in every match, and whole pairs. */
static int common_rotation(const struct experiment *untuned)
{
    int rotation = 2;
    for (int row = 0; row < untuned->match_count; row++)
        for (int step = rotation; rotation % untuned->matches[row].seats;)
            rotation += step;
    return rotation;
}

struct pace fixtures_pace(const struct goal *goal, const struct experiment *untuned)
{
    return goal_pace(goal, untuned->match_count, common_rotation(untuned));
}

static bool check_budget(const struct config *config, const struct experiment *untuned,
                         struct error *error)
{
    int fixtures = untuned->match_count;
    const struct goal *goal = &config->goal;
    const struct node *node = node_member(config_node(config, "tune"), "trials");
    struct pace pace = fixtures_pace(goal, untuned);
    if (pace.trials == 0)
        return node_refuse(node, error,
                           "%d rounds of these games and opponents need at least %" PRId64
                           " trials; raise trials, or lower rounds",
                           goal->rounds,
                           (int64_t)common_rotation(untuned) * FEWEST_CANDIDATES * goal->rounds *
                               fixtures);
    return (double)pace.candidates * goal->rounds * fixtures <= MAX_MATCHES ||
           node_refuse(node, error, "too many matches; tune on fewer games or opponents");
}

static bool check_ends(const struct config *config, const struct experiment *untuned,
                       struct error *error)
{
    const struct goal *goal = &config->goal;
    const struct match *match = &untuned->matches[0];
    const struct node *ranges = node_member(config_node(config, "tune"), "parameters");
    struct pool pool = {0};
    struct variant *variant = variant_open_pinned(
        config->registry, untuned->variants[match->variant].recipe->pinned, error);
    bool plays = variant != NULL;
    for (int end = 0; plays && end < 2 * goal->knob_count; end++) {
        const struct knob *knob = &goal->knobs[end / 2];
        struct point values = goal_values_of(goal, match->played[0]);
        values.at[end / 2] = end % 2 ? knob->high : knob->low;
        const struct recipe *recipe =
            candidate_resolve(config, match->played[0], values, &pool, error);
        struct agent *agent =
            recipe ? agent_open_pinned(config->registry, recipe->pinned, variant, error) : NULL;
        plays = agent || node_locate(&ranges->items[end / 2], error);
        agent_close(agent);
    }
    variant_close(variant);
    pool_free(&pool);
    return plays;
}

bool goal_check(const struct config *config, const struct experiment *untuned, struct gauge *gauge,
                struct error *error)
{
    for (int row = 0; row < untuned->match_count; row++)
        if (untuned->matches[row].agents[0] != 0)
            return node_refuse(config->agents.node, error,
                               "%s is a game for one player, so list only the agent to tune",
                               untuned->variants[untuned->matches[row].variant].label);
    return check_measure(config, untuned, gauge, error) && check_budget(config, untuned, error) &&
           check_ends(config, untuned, error);
}
