#include "base/text.h"
#include "cli/playing.h"
#include "results/report/summary.h"
#include "tourney/config/stop_rule.h"
#include "tourney/plan/plan.h"

#include <string.h>

enum { SPRT_TRIALS = 100000 };

/* As a config's `stop` would be read. */
static bool read_sprt(struct call *call, struct settings *settings)
{
    static const char *const names[] = {"elo0", "elo1", "model"};
    const char *text = call_text(call, "--sprt");
    if (!text)
        return true;
    struct node parts[COUNT_OF(names)];
    int count = 0;
    char *rest = pool_text(&call->registry->pool, text);
    for (double unused = 0; rest && count < COUNT_OF(names); count++) {
        const char *word = strsep(&rest, ",");
        word += strspn(word, " ");
        parts[count] = (struct node){text_to_real(word, &unused) ? NODE_NUMBER : NODE_TEXT,
                                     names[count], word, .file = "--sprt"};
    }
    if (rest || count < 2)
        return error_set(&call->error, "--sprt must be ELO0,ELO1, as in 0,5, not \"%s\"", text);
    struct node sprt = {NODE_GROUP, "sprt", .items = parts, .count = count, .file = "--sprt"};
    settings->trials = SPRT_TRIALS;
    return stop_rule_read(&settings->stop,
                          &(struct node){NODE_GROUP, "stop", .items = &sprt, .count = 1},
                          &call->error);
}

static bool read_openings(struct call *call, struct settings *settings)
{
    const char *path = call_text(call, "--openings");
    const struct input *input =
        path ? inputs_load(&call->registry->inputs, NULL, path, &call->error) : NULL;
    if (input)
        memcpy(settings->openings, input->sha256, SHA256_TEXT_SIZE);
    return input || !path;
}

static bool read_match(struct call *call, struct single_match *match)
{
    *match = (struct single_match){.game = call->operands[0], .settings = settings_default()};
    for (int i = 1; i < call->operand_count; i++)
        match->agents[i - 1] = call->operands[i];
    struct settings *settings = &match->settings;
    int64_t opening_plies = settings->opening_plies;
    match->clock.clock = call_text(call, "--clock");
    settings->pins_cores = call_text(call, "--pin");
    bool read = agent_clock_check(match->clock, &call->error) && read_openings(call, settings) &&
                read_sprt(call, settings) &&
                call_integer(call, "--trials", 1, MAX_TRIALS, &settings->trials) &&
                call_integer(call, "--seed", 0, INT64_MAX, &settings->seed) &&
                call_integer(call, "--opening-plies", 0, settings->max_plies - 1, &opening_plies);
    settings->opening_plies = (int)opening_plies;
    return read;
}

static int play_match(struct call *call, struct run *run)
{
    struct store store;
    struct single_match match;
    struct planner planner = {call->registry, stderr};
    store_open(&store);
    bool played = read_match(call, &match) &&
                  plan_from_match(&store.experiment, planner, &match, &call->error) &&
                  run_play(run, &store, &call->error);
    if (played)
        report_summary(&store.experiment, stdout);
    int code = played ? playing_finish(run, &store) : playing_fail(call, run);
    store_close(&store);
    return code;
}

static int run(struct call *call)
{
    return playing_run(call, call_text(call, "--output"), play_match);
}

static const struct flag flags[] = {
    {"--trials", "N", "trials to play, rotating the agents through the seats (100)"},
    {"--seed", "N", "the seed of all random streams (1)"},
    {"--opening-plies", "N", "random moves that begin each rotation of trials (0)"},
    {"--openings", "FILE", "a book, from which each rotation of trials takes the next opening"},
    {"--clock", "TIME",
     "each agent's seconds and increment, as in 10+0.1, or moves in a time: 40/60"},
    {"--sprt", "ELO0,ELO1",
     "stop once a sequential test tells these apart; --trials is then the most (100000)"},
    {"--pin", NULL, "pin each worker and its engines to cores of their own"},
    {"--output", "FILE", "keep the results in this file", "-o"},
    PLAYING_FLAGS,
};

const struct command match_command = {
    .name = "match",
    .operands = "GAME AGENT...",
    .min_operands = 2,
    .max_operands = 1 + MAX_SEATS,
    .summary = "play one match, without a config",
    .details = "Name an agent for each seat. With more than two seats, two agents play as the one\n"
               "against a field of the other, and a single agent plays itself.",
    .example = "marathon match connect4 uct:playouts=100 mc:playouts=100 --trials 1000\n"
               "marathon match pig:players=3 uct:playouts=100 greedy random",
    COMMAND_FLAGS(flags),
    .uses_engines = true,
    .run = run,
};
