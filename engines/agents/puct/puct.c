/* PUCT as an agent: its parameters, and the user's evaluator in Python. */
#include "engines/agents/puct/search.h"
#include "engines/python/python_file.h"

struct puct_options {
    struct python_file evaluator;
    const struct input *weights;
    int64_t playouts;
    double ms, c, noise, alpha, temperature;
    int batch, temperature_moves, memory;
};

static const struct param puct_params[] = {
    PYTHON_FILE_PARAMS("evaluator", "a Python file that gives priors and values; without one, "
                                    "even priors and a playout"),
    PARAM_FILE(struct puct_options, weights, "a file that is handed to the evaluator"),
    PARAM_COUNT(struct puct_options, playouts, 1000, 1, 1e9, "simulations a move"),
    SEARCH_PARAM_MS(struct puct_options),
    PARAM_REAL(struct puct_options, c, 2, 0, 1000, "exploration, on values from -1 to 1"),
    PARAM_INT(struct puct_options, batch, 8, 1, 4096, "the most positions in one evaluation"),
    PARAM_REAL(struct puct_options, noise, 0, 0, 1, "the share of noise in the root's priors"),
    PARAM_REAL(struct puct_options, alpha, 0.3, 0.001, 1000, "of that noise's Dirichlet draw"),
    PARAM_REAL(struct puct_options, temperature, 0, 0, 1000,
               "above 0, a move is drawn by its visits to the power of 1 / temperature"),
    PARAM_INT(struct puct_options, temperature_moves, 0, 0, 1e9,
              "above 0, the temperature is only for so many of its first moves in a trial"),
    SEARCH_PARAM_MEMORY(struct puct_options),
};

/* What python/marathon/evaluator.py is given. */
struct evaluator_data {
    struct puct_batch *batch;
    const char *weights; /* or NULL */
    size_t weights_size;
};

struct puct {
    struct puct_search search;
    struct evaluator_data data;
    int object; /* the evaluator in Python, once it has been made */
    int moves_made;
};

static bool puct_declare(const void *options, struct param_table *table, struct pool *pool,
                         struct error *error)
{
    return python_file_declare(options, "evaluator", table, pool, error);
}

static bool puct_pin(struct spec *spec, struct inputs *inputs, const char *folder,
                     struct error *error)
{
    (void)folder;
    const char *evaluator = spec_get(spec, "evaluator");
    return !evaluator || !*evaluator || python_file_prepare(spec, "evaluator", inputs, error);
}

static bool ask_python(void *context, struct puct_batch *batch, struct error *error)
{
    (void)batch;
    const struct puct *puct = context;
    return python_call(puct->object, "evaluate", error);
}

static bool puct_open(struct agent *agent, struct error *error)
{
    const struct puct_options *options = agent->options;
    if (options->weights && !options->evaluator.input)
        return error_set(error, "weights are for an evaluator; name one, as in evaluator=net.py");
    if (puct_node_size(agent->variant) > (size_t)options->memory << 19)
        return error_set(error, "the root's moves alone do not fit; give it a larger memory");
    struct puct *puct = agent->data = pool_alloc(&agent->pool, 1, sizeof *puct);
    puct->search.variant = agent->variant;
    puct->search.terms = (struct puct_terms){.playouts = options->playouts,
                                             .ms = options->ms,
                                             .c = options->c,
                                             .noise = options->noise,
                                             .alpha = options->alpha,
                                             .batch = options->batch};
    if (options->evaluator.input)
        puct->search.evaluator = (struct puct_evaluator){ask_python, puct};
    puct->data.batch = &puct->search.batch;
    if (options->weights) {
        puct->data.weights = options->weights->content;
        puct->data.weights_size = options->weights->size;
    }
    agent->stateless = options->temperature_moves == 0;
    agent->unrepeatable = options->ms > 0 || options->evaluator.input;
    return search_reserve(&puct->search.arena, options->memory, error);
}

static void puct_get_ready(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)turn;
    struct puct *puct = agent->data;
    const struct puct_options *options = agent->options;
    if (!puct->search.state)
        puct_prepare(&puct->search, &agent->pool);
    if (puct->object || !options->evaluator.input)
        return;
    puct->object = python_open(&options->evaluator, "evaluator", &puct->data, &puct->search.error);
    if (!puct->object) {
        choice->end = END_UNAVAILABLE;
        choice->reason = puct->search.error.message;
    }
}

static void puct_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    struct puct *puct = agent->data;
    const struct puct_options *options = agent->options;
    puct_get_ready(agent, turn, choice);
    bool is_warm =
        options->temperature_moves == 0 || puct->moves_made++ < options->temperature_moves;
    if (choice->end == END_RULES)
        puct_search(&puct->search, turn, is_warm ? options->temperature : 0, choice);
}

static void puct_reset(struct agent *agent, int player)
{
    (void)player;
    struct puct *puct = agent->data;
    puct->moves_made = 0;
}

static void puct_close(struct agent *agent)
{
    struct puct *puct = agent->data;
    python_close(puct->object);
    arena_close(&puct->search.arena);
}

const struct algorithm puct_algorithm = {
    .about = {.name = "puct",
              .help = "AlphaZero's tree search, guided by a network in Python",
              .revision = 1,
              ABOUT_PARAMS(struct puct_options, puct_params),
              .declare = puct_declare,
              .prepare = puct_pin},
    .open = puct_open,
    .choose = puct_choose,
    .reset = puct_reset,
    .close = puct_close,
    .get_ready = puct_get_ready,
};
