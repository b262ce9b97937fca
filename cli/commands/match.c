#include "cli/playing.h"
#include "results/report/summary.h"
#include "tourney/plan/plan.h"

static bool read_match(struct call *call, struct single_match *match)
{
    *match = (struct single_match){.game = call->operands[0],
                                   .agents = {call->operands[1], call->operands[2]},
                                   .settings = settings_default()};
    struct settings *settings = &match->settings;
    int64_t opening_plies = settings->opening_plies;
    bool read = call_integer(call, "--trials", 1, MAX_TRIALS, &settings->trials) &&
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
    int code = played ? playing_finish(run, &store) : call_fail(call);
    store_close(&store);
    return code;
}

static int run(struct call *call)
{
    return playing_run(call, call_text(call, "--output"), play_match);
}

static const struct flag flags[] = {
    {"--trials", "N", "trials to play, with the first player alternating (100)"},
    {"--seed", "N", "the seed of all random streams (1)"},
    {"--opening-plies", "N", "random moves that begin each pair of trials (0)"},
    {"--output", "FILE", "keep the results in this file", "-o"},
    PLAYING_FLAGS,
};

const struct command match_command = {
    .name = "match",
    .operands = "GAME AGENT AGENT",
    .min_operands = 2,
    .max_operands = 3,
    .summary = "play one match, without a config",
    .details = "A game for one player takes one agent.",
    .example = "marathon match connect4 uct:playouts=100 mc:playouts=100 --trials 1000",
    COMMAND_FLAGS(flags),
    .uses_engines = true,
    .run = run,
};
