#include "cli/fresh_page.h"
#include "cli/playing.h"
#include "results/analysis/tuning.h"
#include "results/report/tuning.h"
#include "tourney/plan/resume.h"

#include <stdlib.h>

/* Goes through the rounds that the output holds already, so that the first plan names them all.
 * Whatever is wrong with the file is for run_play to say. */
static bool catch_up(struct tuning *tuning, const struct run *run, struct error *error)
{
    if (run->options.fresh)
        return true;
    struct store stored;
    struct error unused;
    char *path = store_resolve_path(run->options.output);
    bool usable = store_load(&stored, path, NULL, &unused) &&
                  experiment_check_alike(&tuning->plan, &stored.experiment, &unused);
    bool advanced = !usable || tuning_advance(tuning, &stored.experiment, error);
    store_close(&stored);
    free(path);
    return advanced;
}

static void announce(const struct tuning *tuning)
{
    int done = tuning->rounds_done;
    int rounds = tuning->config.goal.rounds;
    const struct recipe *best =
        done > 0 ? tuning->rounds[done - 1].recipe : tuning->plan.agents[0].recipe;
    if (done < rounds)
        fprintf(stderr, "Round %d of %d, from %s\n", done + 1, rounds, best->spec);
    else if (!tuning->is_done)
        fprintf(stderr, "Confirming %s\n", best->spec);
}

/* Plays all that is planned, and leaves the results in `store`. */
static bool play_plan(const struct tuning *tuning, struct run *run, struct store *store,
                      struct error *error)
{
    if (!run->options.quiet)
        announce(tuning);
    store_close(store);
    store_open(store);
    tuning_copy_plan(tuning, &store->experiment);
    store->tuning = analysis_tuning(tuning);
    return run_play(run, store, error);
}

/* Ends with the tuning done, or with a plan that could not be played to its end. */
static bool play_stages(struct tuning *tuning, struct run *run, struct store *store,
                        struct error *error)
{
    for (;;) {
        if (!play_plan(tuning, run, store, error))
            return false;
        struct standing standing = count_standing(&store->experiment, store->shard);
        if (standing.matches[MATCH_UNFINISHED] + standing.matches[MATCH_FAILED] > 0)
            return true;
        /* A plan that only /tuning sets apart from the stored one is not exported by run_play. */
        if (tuning->is_done)
            return store_save(store, run->output, error);
        if (!tuning_advance(tuning, &store->experiment, error))
            return false;
    }
}

static int tune_config(struct call *call, struct run *run)
{
    struct tuning tuning;
    struct store store;
    struct error *error = &call->error;
    struct fresh_page page = {0};
    store_open(&store);
    bool played =
        tuning_open(&tuning, (struct planner){call->registry, stderr}, call->operands[0], error) &&
        catch_up(&tuning, run, error) && fresh_page_open(&page, call, run->options.output) &&
        play_stages(&tuning, run, &store, error);
    if (played && tuning.is_done)
        report_tuning(&tuning, stdout);
    int code = played ? playing_finish(run, &store) : playing_fail(call, run);
    store_close(&store);
    tuning_close(&tuning);
    return fresh_page_close(&page, run->has_output, code);
}

static int run(struct call *call)
{
    const char *output = NULL;
    if (!playing_output(call, call->operands[0], &output))
        return call_fail(call);
    return playing_run(call, output, tune_config);
}

static const struct flag flags[] = {
    CONFIG_OUTPUT_FLAG,
    PLAYING_FLAGS,
    FRESH_PAGE_FLAG,
};

const struct command tune_command = {
    .name = "tune",
    .operands = "CONFIG",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "search for the best values of an agent's parameters",
    .details = "The config's first agent is tuned against the others, or else against itself:\n"
               "  tune = { parameters = { c = [0, 2]; }; trials = 20000; };\n"
               "The answer is confirmed on fresh trials, and its spec is the last line printed.\n"
               "Stop it at any time: the same command goes on from there.",
    .example = "marathon tune conf/tune-uct.cfg",
    COMMAND_FLAGS(flags),
    .uses_engines = true,
    .run = run,
};
