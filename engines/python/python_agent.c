/* A user's Python class as an agent. python/marathon/agent.py is the other half. */
#include "engines/api/agent.h"
#include "engines/python/python_file.h"

#include <math.h>
#include <string.h>

/* The arguments and results of the Adapter's methods. _Exchange mirrors it. */
struct exchange {
    const struct variant *variant;
    const void *state;
    uint64_t seed;
    double time_left, value;
    int64_t nodes, playouts;
    double payoffs[MAX_SEATS];
    int32_t seat, player, end;
    move_t move;
    bool listens; /* the class has its own `tell` */
};

struct python_agent {
    struct exchange exchange;
    struct variant variant; /* without the trial's trap, since the package sets its own */
    int object;
    bool has_started;     /* this trial's instance is made */
    enum trial_end fault; /* END_RULES, or how it ends its next turn */
    struct error error;
};

static const struct param python_params[] = {
    PYTHON_FILE_PARAMS("file", "a file with one subclass of marathon.Agent"),
};

static bool python_declare(const void *options, struct param_table *table, struct pool *pool,
                           struct error *error)
{
    return python_file_declare(options, "agent", table, pool, error);
}

static bool python_prepare(struct spec *spec, struct inputs *inputs, const char *folder,
                           struct error *error)
{
    (void)folder;
    return python_file_prepare(spec, "file", inputs, error);
}

static bool python_agent_open(struct agent *agent, struct error *error)
{
    if (!((const struct python_file *)agent->options)->input)
        return error_set(error, "it needs a file, as in python:file=agent.py; `marathon init mcts` "
                                "writes one");
    struct python_agent *python = pool_alloc(&agent->pool, 1, sizeof *python);
    python->variant = *agent->variant;
    python->exchange.variant = &python->variant;
    agent->data = python;
    return true;
}

static void call(struct python_agent *python, const char *method)
{
    if (python->fault == END_RULES && !python_call(python->object, method, &python->error))
        python->fault = END_CRASH;
}

/* A trial may be started and never played, so the instance is made only when it is needed. */
static struct python_agent *started(struct agent *agent)
{
    struct python_agent *python = agent->data;
    if (python->has_started)
        return python;
    python->has_started = true;
    if (!python->object)
        python->object = python_open(agent->options, "agent", &python->exchange, &python->error);
    python->fault = python->object ? END_RULES : END_UNAVAILABLE;
    call(python, "start");
    return python;
}

static void python_reset(struct agent *agent, int player)
{
    struct python_agent *python = agent->data;
    python->exchange.seat = player;
    python->has_started = false;
}

static void python_tell(struct agent *agent, const void *state, int player, move_t move)
{
    struct python_agent *python = started(agent);
    python->exchange.state = state;
    python->exchange.player = player;
    python->exchange.move = move;
    if (python->exchange.listens)
        call(python, "tell");
}

static void python_get_ready(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    (void)turn;
    (void)choice;
    started(agent);
}

static void python_choose_move(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    struct python_agent *python = started(agent);
    struct exchange *exchange = &python->exchange;
    exchange->state = turn->state;
    exchange->seed = rng_next(turn->rng);
    exchange->time_left = turn->clocks ? turn->clocks[turn->player].left : NAN;
    exchange->value = NAN;
    exchange->nodes = exchange->playouts = 0;
    exchange->end = END_RULES;
    call(python, "choose");
    if (exchange->end == END_UNAVAILABLE) /* the exception was the game's, so it is no forfeit */
        python->fault = END_UNAVAILABLE;
    choice->end = python->fault != END_RULES ? python->fault : (enum trial_end)exchange->end;
    choice->move = choice->end == END_RULES ? exchange->move : turn->moves[0];
    choice->reason = python->fault != END_RULES ? python->error.message : NULL;
    if (choice->end == END_ILLEGAL_MOVE)
        choice->reason = "choose returned something that is not in state.legal()";
    choice->value = exchange->value;
    choice->nodes = exchange->nodes;
    choice->playouts = exchange->playouts;
}

/* The result stands by now, so an exception can only be shown. */
static void python_finish(struct agent *agent, const struct trial_report *report)
{
    struct python_agent *python = agent->data;
    struct error error;
    if (!python->object || !python->has_started)
        return;
    python->exchange.state = report->state;
    python->exchange.end = report->end;
    memcpy(python->exchange.payoffs, report->payoffs,
           (size_t)agent->variant->players * sizeof *report->payoffs);
    if (!python_call(python->object, "finish", &error))
        fprintf(stderr, "marathon: warning: %s: %s\n", agent->spec, error.message);
}

static void python_agent_close(struct agent *agent)
{
    python_close(((struct python_agent *)agent->data)->object);
}

const struct algorithm python_algorithm = {
    .about = {.name = "python",
              .help = "your own class, in Python",
              .revision = 1,
              ABOUT_PARAMS(struct python_file, python_params),
              .declare = python_declare,
              .prepare = python_prepare},
    .open = python_agent_open,
    .choose = python_choose_move,
    .reset = python_reset,
    .tell = python_tell,
    .close = python_agent_close,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES,
    .get_ready = python_get_ready,
    .finish = python_finish,
};
