#include "cli/fresh_page.h"
#include "cli/playing.h"
#include "results/report/summary.h"
#include "tourney/plan/plan.h"

#include <stdlib.h>

static bool read_expected(struct call *call, enum verdict *expected)
{
    const char *text = call_text(call, "--expect");
    if (!text || (verdict_from_name(text, expected) && *expected != VERDICT_NONE))
        return true;
    return error_set(&call->error,
                     "--expect takes H0, H1, precise, inside, outside or undecided, "
                     "not \"%s\"",
                     text);
}

static bool check_possible(enum verdict expected, enum stop_kind rule, struct error *error)
{
    static const enum stop_kind rules[] = {[VERDICT_H0] = STOP_SPRT,
                                           [VERDICT_H1] = STOP_SPRT,
                                           [VERDICT_PRECISE] = STOP_PRECISION,
                                           [VERDICT_INSIDE] = STOP_DESIGN,
                                           [VERDICT_OUTSIDE] = STOP_DESIGN};
    static const char *const settings[] = {"stop or design", "stop = { precision = ...; }",
                                           "stop = { sprt = { ... }; }", "design"};
    if (expected == VERDICT_NONE ||
        (expected == VERDICT_UNDECIDED ? rule != STOP_NEVER : rule == rules[expected]))
        return true;
    return error_set(error, "--expect %s needs a config with %s", verdict_name(expected),
                     settings[rules[expected]]);
}

static int check_verdicts(const struct store *store, enum verdict expected)
{
    const struct experiment *experiment = &store->experiment;
    for (int row = 0; expected != VERDICT_NONE && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        enum verdict verdict = match->progress.judgement.verdict;
        if (!shard_holds(store->shard, experiment, row) || verdict == expected)
            continue;
        char *name = match_describe(experiment, match);
        fprintf(stderr, "marathon: the verdict for %s is %s, not %s\n", name, verdict_name(verdict),
                verdict_name(expected));
        free(name);
        return EXIT_UNEXPECTED_VERDICT;
    }
    return EXIT_DONE;
}

static int play_config(struct call *call, struct run *run)
{
    struct store store;
    enum verdict expected = VERDICT_NONE;
    struct planner planner = {call->registry, stderr};
    struct fresh_page page = {0};
    store_open(&store);
    bool played = playing_shard(call, &store.shard) && read_expected(call, &expected) &&
                  plan_from_config(&store.experiment, planner, call->operands[0], &call->error) &&
                  check_possible(expected, store.experiment.settings.stop.kind, &call->error) &&
                  fresh_page_open(&page, call, run->options.output) &&
                  run_play(run, &store, &call->error);
    if (played)
        report_summary(&store.experiment, stdout);
    int code = played ? playing_finish(run, &store) : playing_fail(call, run);
    if (code == EXIT_DONE)
        code = check_verdicts(&store, expected);
    store_close(&store);
    return fresh_page_close(&page, run->has_output, code);
}

static int run(struct call *call)
{
    const char *output = NULL;
    if (!playing_output(call, call->operands[0], &output))
        return call_fail(call);
    return playing_run(call, output, play_config);
}

static const struct flag flags[] = {
    CONFIG_OUTPUT_FLAG,
    PLAYING_FLAGS,
    SHARD_FLAG,
    FRESH_PAGE_FLAG,
    {"--expect", "VERDICT", "exit with 3 unless every match ends with this verdict, such as H1"},
};

const struct command run_command = {
    .name = "run",
    .operands = "CONFIG",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "play the experiment that a config describes",
    .details = "It starts its own MPI ranks, or uses those of the mpirun or srun that started it.\n"
               "Stop it at any time: the same command goes on from there, and a config that has\n"
               "grown plays only what is new.",
    .example = "marathon run conf/art-of-playing-games.cfg\n"
               "marathon run budgets.cfg -o night.h5 --hosts lab.txt --for 8h",
    COMMAND_FLAGS(flags),
    .uses_engines = true,
    .run = run,
};
