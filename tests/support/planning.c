#include "tests/support/planning.h"

#include <string.h>

static struct planned current;

struct toy_options {
    int width, height;
    double komi;
    bool alone;
};

static const struct param toy_params[] = {
    PARAM_INT(struct toy_options, width, 3, 1, 1000, "width"),
    PARAM_INT(struct toy_options, height, 3, 1, 1000, "height"),
    PARAM_REAL(struct toy_options, komi, 0, -100, 100, "komi"),
    PARAM_BOOL(struct toy_options, alone, false, "for one player"),
};

static void toy_start(const void *rules, void *state)
{
    (void)rules;
    *(char *)state = 0;
}

static int toy_player(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return 0;
}

static int toy_legal(const void *rules, const void *state, move_t *moves)
{
    moves[0] = (move_t)toy_player(rules, state);
    return 1;
}

static void toy_move_text(const void *rules, const void *state, move_t move,
                          char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", move);
}

static bool toy_open(struct variant *variant, struct error *error)
{
    const struct toy_options *options = variant->options;
    variant->steps = (struct game_steps){.start = toy_start,
                                         .player = toy_player,
                                         .legal = toy_legal,
                                         .outcome = toy_player,
                                         .move_text = toy_move_text};
    variant->state_size = 1;
    variant->max_moves = 1;
    variant->players = options->alone ? 1 : 2;
    return options->width != 13 || error_set(error, "13 is unlucky");
}

static const struct game toy = {
    .about = {"toy", "a toy", 1, ABOUT_PARAMS(struct toy_options, toy_params)},
    .open = toy_open,
};

struct mock_options {
    int playouts, cores, max_instances;
    double c, ms;
    struct text_list options;
    const struct input *book;
};

static const struct param mock_params[] = {
    PARAM_INT(struct mock_options, playouts, 1000, 1, 1e9, "playouts"),
    PARAM_REAL(struct mock_options, c, 1, -100, 100, "c"),
    PARAM_INT(struct mock_options, cores, 1, 1, 64, "cores", .flags = PARAM_LOCAL),
    PARAM_INT(struct mock_options, max_instances, 0, 0, 64, "instances", .flags = PARAM_LOCAL),
    PARAM_REAL(struct mock_options, ms, 0, 0, 1e6, "ms"),
    PARAM_LIST(struct mock_options, options, "", "options"),
    PARAM_FILE(struct mock_options, book, "book"),
};

static bool mock_open(struct agent *agent, struct error *error)
{
    const struct mock_options *options = agent->options;
    current.agent_openings++;
    agent->unrepeatable = options->ms > 0;
    agent->cores = options->cores;
    agent->max_instances = options->max_instances;
    return options->playouts != 13 || error_set(error, "13 is unlucky");
}

static const struct algorithm mock = {
    .about = {"mock", "a mock", 1, ABOUT_PARAMS(struct mock_options, mock_params)},
    .open = mock_open,
};

struct planned *planned_start(void)
{
    experiment_close(&current.plan);
    registry_close(&current.registry);
    current = (struct planned){0};
    struct registry *registry = &current.registry;
    struct error error;
    registry_open(registry);
    require_ok(registry_add(registry, ENGINE_GAME, (struct registry_entry){&toy.about}, &error),
               error);
    require_ok(
        registry_add(registry, ENGINE_ALGORITHM, (struct registry_entry){&mock.about}, &error),
        error);
    return &current;
}

bool planned_try(struct planned *planned, const char *text)
{
    FILE *notices = fmemopen(planned->notices, sizeof planned->notices - 1, "w");
    bool done = plan_from_config(&planned->plan, (struct planner){&planned->registry, notices},
                                 testing_scratch_file("test.cfg", text), &planned->error);
    fclose(notices);
    return done;
}

struct planned *planned_config(const char *text)
{
    struct planned *planned = planned_start();
    require(planned_try(planned, text), "%s\n%s", text, planned->error.message);
    return planned;
}

void planned_refusal(const char *text, int line, const char *cause)
{
    struct planned *planned = planned_start();
    require(!planned_try(planned, text), "not refused: %s", text);
    const char *message = planned->error.message;
    const char *place =
        pool_format(&planned->registry.pool, "%s:%d: ", testing_scratch_path("test.cfg"), line);
    require(planned->error.bad_input && planned->error.located &&
                strncmp(message, place, strlen(place)) == 0 && strstr(message, cause),
            "%s\nexpected line %d and: %s\ngot: %s", text, line, cause, message);
}

static const char *joined(struct planned *planned, const char *text, const char *part)
{
    return pool_format(&planned->registry.pool, "%s%s%s", text, *text ? "|" : "", part);
}

const char *planned_labels(struct planned *planned, enum engine_kind kind)
{
    const struct experiment *plan = &planned->plan;
    const char *text = "";
    for (int i = 0; i < (kind == ENGINE_GAME ? plan->variant_count : plan->agent_count); i++)
        text =
            joined(planned, text, (kind == ENGINE_GAME ? plan->variants : plan->agents)[i].label);
    return text;
}

const char *planned_pairs(struct planned *planned)
{
    const struct experiment *plan = &planned->plan;
    const char *text = "";
    for (int i = 0; i < plan->match_count; i++) {
        const int *agents = plan->matches[i].agents;
        text = joined(planned, text,
                      pool_format(&planned->registry.pool, "%s/%s", plan->agents[agents[0]].label,
                                  agents[1] == AGENT_NONE ? "" : plan->agents[agents[1]].label));
    }
    return text;
}
