#include "cli/playing.h"

#include "base/file.h"
#include "base/text.h"
#include "engines/python/helper.h"
#include "results/report/summary.h"
#include "results/store/combine.h"
#include "tourney/plan/probe.h"
#include "tourney/tuning/tuning.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_WORKERS = 1 << 20, MOST_SHARDS = 1 << 24 };

bool playing_output(struct call *call, const char *config, const char **output)
{
    char *stem = path_stem(config);
    *output = call_text(call, "--output");
    if (!*output)
        *output = pool_format(&call->registry->pool, "%s.h5", stem);
    free(stem);
    struct stat read;
    struct stat written;
    if (stat(config, &read) == 0 && stat(*output, &written) == 0 && read.st_dev == written.st_dev &&
        read.st_ino == written.st_ino)
        return error_set(&call->error, "%s would be both the config and the output", config);
    return true;
}

bool playing_shard(struct call *call, struct shard *shard)
{
    const char *text = call_text(call, "--shard");
    if (!text)
        return true;
    const char *slash = strchr(text, '/');
    int64_t number = 0;
    int64_t count = 0;
    if (!slash || !text_to_integer(pool_span(&call->registry->pool, text, slash - text), &number) ||
        !text_to_integer(slash + 1, &count) || number < 1 || number > count || count > MOST_SHARDS)
        return error_set(&call->error, "--shard must be K/N with K from 1 to N, not \"%s\"", text);
    *shard = (struct shard){(int)number, (int)count};
    return true;
}

bool playing_preview_tuning(struct call *call, const char *output, struct tuning_preview *preview)
{
    struct error *error = &call->error;
    struct tuning tuning;
    struct store store;
    store_open(&store);
    bool valid = tuning_open(&tuning, (struct planner){call->registry}, call->operands[0], error);
    if (valid)
        tuning_copy_plan(&tuning, &store.experiment);
    valid = valid &&
            store_resume(&store, call->registry, &(struct resumption){.path = output}, error) &&
            tuning_advance(&tuning, &store.experiment, error);
    *preview =
        (struct tuning_preview){tuning.rounds_done, tuning.config.goal.rounds, tuning.is_done};
    valid = valid && (tuning.is_done || experiment_probe(&tuning.untuned, call->registry,
                                                         &(struct budget){0}, error));
    store_close(&store);
    tuning_close(&tuning);
    return valid;
}

bool playing_time(struct call *call, const char *flag, double least, double *seconds)
{
    const char *text = call_text(call, flag);
    if (!text || (text_to_seconds(text, seconds) && *seconds >= least))
        return true;
    return error_set(&call->error,
                     "%s must be a time of at least %gs, such as 90s, 15m, 8h or "
                     "1h30m, not \"%s\"",
                     flag, least, text);
}

static bool read_options(struct call *call, struct run_options *options)
{
    int64_t workers = WORKERS_DEFAULT;
    int64_t per_rank = 0;
    options->hosts = call_text(call, "--hosts");
    options->fresh = call_text(call, "--fresh");
    options->quiet = call_text(call, "--quiet");
    options->patience = USUAL_PATIENCE;
    if (options->hosts && call_text(call, "--workers"))
        return error_set(&call->error, "with --hosts, the slots in the host file give the workers; "
                                       "leave out --workers");
    bool read = call_integer(call, "--workers", 0, MOST_WORKERS, &workers) &&
                call_integer(call, "--workers-per-rank", 1, MOST_WORKERS, &per_rank) &&
                playing_time(call, "--move-limit", 1, &options->move_limit) &&
                playing_time(call, "--for", 0.001, &options->seconds) &&
                playing_time(call, "--patience", 1, &options->patience);
    options->workers = (int)workers;
    options->workers_per_rank = (int)per_rank;
    return read;
}

int playing_run(struct call *call, const char *output, int (*play)(struct call *, struct run *))
{
    struct run_options options = {.output = output};
    if (!read_options(call, &options))
        return call_fail(call);
    struct run run;
    int code = EXIT_DONE;
    if (!run_open(&run, call->registry, options, &call->error))
        code = call_fail(call);
    else if (!run_is_worker(&run))
        code = play(call, &run);
    else if (!run_serve(&run, &call->error))
        code = EXIT_WORK_LEFT;
    run_close(&run, code);
    return code;
}

int playing_fail(const struct call *call, const struct run *run)
{
    if (!helper_was_stopped())
        return call_fail(call);
    fprintf(stderr, "Stopped while planning. Run %s again to go on.\n",
            run->has_output ? run_same_command(run) : "the same command");
    return EXIT_WORK_LEFT;
}

int playing_finish(const struct run *run, struct store *store)
{
    const char *output = run->options.output;
    struct standing standing = count_standing(&store->experiment, store->shard);
    char left[NUMBER_TEXT_SIZE];
    fflush(stdout);
    report_warnings(&store->experiment, output ? output : "FILE", stderr);
    report_forfeit_reasons(store, stderr);
    report_odd_hosts(store, stderr);
    if (standing.matches[MATCH_UNFINISHED] > 0) {
        fprintf(stderr, "Stopped with %s trials left. ",
                text_from_count(standing.trials_to_play + standing.trials_to_redo, left));
        if (output)
            fprintf(stderr, "Run %s again to go on.\n", run_same_command(run));
        else
            fputs("With -o FILE, a match can go on.\n", stderr);
    } else if (standing.matches[MATCH_FAILED] > 0 && !output) {
        fputs("Run it again with -o FILE to have a file to replay from.\n", stderr);
    }
    if (output && !run->options.quiet)
        fprintf(stderr, "The results are in %s%s.\n", output,
                store->has_journal ? " and the journal beside it" : "");
    if (standing.matches[MATCH_UNFINISHED] > 0)
        return EXIT_WORK_LEFT;
    return standing.matches[MATCH_FAILED] > 0 ? EXIT_FAILED : EXIT_DONE;
}
