#include "tourney/config/tune.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* By default, each side of the confirmation gets this share of what the search does. */
#define CONFIRMING_SHARE 0.1

static bool check_company(const struct config *config, struct error *error)
{
    static const char *const excluded[] = {"stop", "design", "pairing", "same"};
    for (int i = 0; i < COUNT_OF(excluded); i++) {
        const struct node *node = config_node(config, excluded[i]);
        if (node)
            return node_refuse(node, error, "tune chooses its own matches, so leave out %s",
                               excluded[i]);
    }
    return true;
}

static bool choose_agent(struct entry_list *agents, const struct node *node, struct error *error)
{
    struct suggestion suggestion = {0};
    if (!node)
        return true;
    if (!node_text(node, &suggestion.typed, error))
        return false;
    int chosen = -1;
    for (int i = 0; i < agents->count; i++) {
        suggestion_offer(&suggestion, agents->entries[i].name);
        if (strcmp(agents->entries[i].name, suggestion.typed) != 0)
            continue;
        if (chosen >= 0)
            return node_refuse(node, error, "two agents are called \"%s\"; give one its own name",
                               suggestion.typed);
        chosen = i;
    }
    if (chosen < 0) {
        node_refuse(node, error, "no entry of agents is called \"%s\"", suggestion.typed);
        return suggestion_append(&suggestion, "use its name, or else its algorithm", error);
    }
    struct entry tuned = agents->entries[chosen];
    memmove(agents->entries + 1, agents->entries, (size_t)chosen * sizeof tuned);
    agents->entries[0] = tuned;
    return true;
}

static bool is_numeric(const struct param *param)
{
    return (param->type <= PARAM_TYPE_REAL || (param->flags & PARAM_NUMERAL)) &&
           !(param->flags & PARAM_INTERNAL);
}

/* With those that the entry's own values declare, as an outside engine's placeholders do. */
static bool list_params(const struct entry *agent, struct pool *pool, struct param_table *table,
                        struct error *error)
{
    struct spec spec;
    return (spec_parse(&spec, pool, agent->spec, error) &&
            sweep_apply(&agent->sweep, 0, &spec, error) &&
            recipe_params(agent->source, &spec, table, error)) ||
           node_locate(agent->node, error);
}

static const struct param *find_param(const struct about *about, const struct param_table *table,
                                      const struct node *node, struct error *error)
{
    struct suggestion suggestion = {.typed = node->name};
    for (const struct param *param = table->items; param < table->items + table->count; param++) {
        if (strcasecmp(param->name, node->name) == 0 && is_numeric(param))
            return param;
        if (strcasecmp(param->name, node->name) == 0) {
            node_refuse(node, error, "%s is not a number, so it cannot be tuned; sweep it in a run",
                        param->name);
            return NULL;
        }
        if (is_numeric(param))
            suggestion_offer(&suggestion, param->name);
    }
    node_refuse(node, error, "%s has no parameter \"%s\"", about->name, node->name);
    suggestion_append(&suggestion, "see marathon list algorithms", error);
    return NULL;
}

static bool read_end(const struct param *param, const struct node *node, struct pool *pool,
                     double *out, struct error *error)
{
    struct param_value value;
    if (node->kind != NODE_NUMBER)
        return node_expected(node, "a number", error);
    if (!param_read(param, node->text, pool, &value, error))
        return node_locate(node, error);
    *out = value.number;
    return true;
}

static bool read_range(struct knob *knob, const struct param *param, const struct node *node,
                       struct pool *pool, struct error *error)
{
    static const char *const names[] = {"from", "to", "scale", NULL};
    static const char *const scales[] = {"linear", "log", NULL};
    const struct node *ends[2] = {NULL, NULL};
    int scale = 0;
    if (node->kind == NODE_GROUP) {
        if (!node_check_group(node, names, error) ||
            !node_choice(node_member(node, "scale"), scales, &scale, error))
            return false;
        ends[0] = node_member(node, "from");
        ends[1] = node_member(node, "to");
    } else if (node_length(node) == 2) {
        ends[0] = node_item(node, 0);
        ends[1] = node_item(node, 1);
    }
    if (!ends[0] || !ends[1])
        return node_refuse(node, error,
                           "%s needs a range, as in [0, 2] or { from = 0.1; to = 10; scale = "
                           "\"log\"; }",
                           param->name);
    *knob = (struct knob){param->name, .is_whole = param->type != PARAM_TYPE_REAL,
                          .is_logarithmic = scale, .least = param->min, .most = param->max};
    if (!read_end(param, ends[0], pool, &knob->low, error) ||
        !read_end(param, ends[1], pool, &knob->high, error))
        return false;
    /* A numeral has no type, so the way that its range is written decides. */
    if (param->flags & PARAM_NUMERAL)
        knob->is_whole = !strchr(ends[0]->text, '.') && !strchr(ends[1]->text, '.') &&
                         knob->low == floor(knob->low) && knob->high == floor(knob->high);
    if (knob->low >= knob->high)
        return node_refuse(node, error,
                           "the range of %s must go from a lower number to a higher one",
                           param->name);
    return !knob->is_logarithmic || knob->low > 0 ||
           node_refuse(node, error, "a range on a log scale must start above 0");
}

static bool check_not_overridden(const struct entry *agent, const char *key, struct error *error)
{
    for (int i = 0; i < agent->override_count; i++) {
        const struct sweep *values = &agent->overrides[i].values;
        for (const struct sweep_axis *axis = values->axes; axis < values->axes + values->axis_count;
             axis++)
            if (strcasecmp(axis->node->name, key) == 0)
                return node_refuse(axis->node, error, "%s is tuned, so per_game cannot set it",
                                   key);
    }
    return true;
}

static bool read_knobs(struct config *config, const struct node *tune, struct error *error)
{
    const struct entry *agent = &config->agents.entries[0];
    const struct node *group = node_member(tune, "parameters");
    if (!group || group->kind != NODE_GROUP || group->count == 0 || group->count > MAX_DIMENSIONS)
        return node_refuse(group ? group : tune, error,
                           "tune needs 1 to %d parameters, as in parameters = { c = [0, 2]; };",
                           MAX_DIMENSIONS);
    if (agent->sweep.size > 1)
        return node_refuse(agent->node, error,
                           "%s is tuned, so it cannot sweep; give each parameter one value",
                           agent->name);
    struct param_table table = {0};
    if (!list_params(agent, &config->pool, &table, error))
        return false;
    for (const struct node *node = group->items; node < group->items + group->count; node++) {
        const struct param *param = find_param(agent->about, &table, node, error);
        struct knob *knob = &config->goal.knobs[config->goal.knob_count++];
        if (!param || !read_range(knob, param, node, &config->pool, error) ||
            !check_not_overridden(agent, param->name, error))
            return false;
    }
    return true;
}

static bool read_aim(struct goal *goal, const struct node *tune, struct error *error)
{
    const struct node *most = node_member(tune, "maximize");
    const struct node *least = node_member(tune, "minimize");
    if (most && least)
        return node_refuse(least, error, "tune takes maximize or minimize, not both");
    goal->minimizes = least != NULL;
    return node_text(least ? least : most, &goal->measure, error);
}

static void set_defaults(struct config *config)
{
    struct settings *settings = &config->settings;
    double fixtures = config->games.size * fmax(config->agents.size - 1, 1);
    double pairs = ceil(CONFIRMING_SHARE * (double)config->goal.trials / fixtures / 2);
    config->pairing.kind = config->agents.count > 1 ? PAIRING_GAUNTLET : PAIRING_SELF_PLAY;
    if (!config_node(config, "measured"))
        settings->measured = 0;
    if (!config_node(config, "trials") && 2 * pairs > (double)settings->trials)
        settings->trials = 2 * (int64_t)pairs;
}

bool tune_read(struct config *config, const struct node *tune, struct error *error)
{
    static const char *const names[] = {"agent",    "parameters", "trials", "rounds",
                                        "maximize", "minimize",   NULL};
    struct goal *goal = &config->goal;
    *goal = (struct goal){.rounds = USUAL_ROUNDS};
    if (!node_check_group(tune, names, error) || !check_company(config, error) ||
        !choose_agent(&config->agents, node_member(tune, "agent"), error) ||
        !read_knobs(config, tune, error) || !read_aim(goal, tune, error) ||
        !node_int(node_member(tune, "rounds"), 1, MOST_ROUNDS, &goal->rounds, error) ||
        !node_integer(node_member(tune, "trials"), 1, MAX_TRIALS, &goal->trials, error))
        return false;
    if (goal->trials == 0)
        return node_refuse(
            tune, error, "tune needs trials, all that the search may play, as in trials = 20000;");
    set_defaults(config);
    return true;
}
