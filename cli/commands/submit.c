#include "base/file.h"
#include "cli/fresh_page.h"
#include "cli/playing.h"
#include "engines/python/interpreter.h"
#include "mpi/launch/slurm.h"
#include "results/store/combine.h"
#include "tourney/config/config.h"
#include "tourney/plan/plan.h"
#include "tourney/plan/probe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The flags that the job's run is given as they are. */
static const char *const times[] = {"--patience", "--move-limit"};

static bool check_times(struct call *call)
{
    double unused = 0;
    for (int i = 0; i < COUNT_OF(times); i++)
        if (!playing_time(call, times[i], 1, &unused))
            return false;
    return true;
}

static bool check_folder(const char *output, struct error *error)
{
    char *folder = path_folder(output);
    bool is_writable = access(folder, W_OK | X_OK) == 0 ||
                       error_set(error, "cannot write %s: %s", output, strerror(errno));
    free(folder);
    return is_writable;
}

static bool check_unused(const char *output, struct error *error)
{
    struct lock lock;
    if (!lock_watch(&lock, output))
        return true;
    error_set(error, "%s is in use by a run on %s; see marathon status", output, lock.owner.host);
    lock_release(&lock);
    return false;
}

static bool check_run(struct call *call, const char *path, bool *has_work)
{
    struct store store;
    store_open(&store);
    struct resumption resumption = {.path = path, .notices = stderr};
    bool valid =
        plan_from_config(&store.experiment, (struct planner){call->registry, stderr},
                         call->operands[0], &call->error) &&
        store_resume(&store, call->registry, &resumption, &call->error) &&
        experiment_probe(&store.experiment, call->registry, &(struct budget){0}, &call->error);
    *has_work = valid && (!resumption.is_current ||
                          count_standing(&store.experiment, store.shard).matches[MATCH_UNFINISHED]);
    store_close(&store);
    return valid;
}

static bool check_tuning(struct call *call, const char *path, bool *has_work)
{
    struct tuning_preview preview;
    bool valid = playing_preview_tuning(call, path, &preview);
    *has_work = !preview.is_done;
    return valid;
}

/* Whatever the job would refuse is refused now, and not after a night in the queue. */
static bool check_experiment(struct call *call, const char *output, bool tunes, bool *has_work)
{
    char *path = store_resolve_path(output);
    bool valid = store_check_output(path, &call->error) && check_folder(path, &call->error) &&
                 check_unused(path, &call->error) &&
                 (tunes ? check_tuning(call, path, has_work) : check_run(call, path, has_work));
    free(path);
    return valid;
}

static void add_path(struct words *words, const char *path)
{
    char *absolute = path_absolute(path);
    words_add(words, "%s", absolute);
    free(absolute);
}

static struct slurm_job describe_job(const struct call *call, const char *output, bool tunes)
{
    struct slurm_job job = {.setup = call_text(call, "--setup")};
    char *name = path_stem(output);
    words_add(&job.options, "--job-name=%s", name);
    free(name);
    for (int i = 0; i < call->rest_count; i++)
        words_add(&job.options, "%s", call->rest[i]);
    if (tunes)
        words_add(&job.arguments, "--tune");
    add_path(&job.arguments, call->operands[0]);
    add_path(&job.arguments, output);
    for (int i = 0; i < COUNT_OF(times); i++)
        if (call_text(call, times[i]))
            words_add(&job.arguments, "%s=%s", times[i], call_text(call, times[i]));
    if (call_text(call, "--html")) {
        words_add(&job.arguments, "--html");
        add_path(&job.arguments, call_text(call, "--html"));
    }
    const char *interpreter = python_is_used() ? python_choose(NULL, &(struct error){0}) : NULL;
    if (interpreter)
        words_add(&job.arguments, "--python=%s", interpreter);
    const char *plugin = NULL;
    for (int i = 0; (plugin = call_nth_text(call, "--plugin", i)); i++) {
        words_add(&job.arguments, "--plugin");
        add_path(&job.arguments, plugin);
    }
    return job;
}

static bool submit(struct call *call, const char *output, bool tunes)
{
    struct slurm_job job = describe_job(call, output, tunes);
    struct bytes script = {0};
    bool done = slurm_write_script(&job, &script, &call->error);
    if (done && call_text(call, "--dry-run")) {
        fputs(bytes_text(&script), stdout);
    } else if (done) {
        if (call->rest_count == 0)
            fputs("Slurm gives one CPU by default; ask for more with -- --ntasks=N.\n", stderr);
        done = slurm_submit(&job, &script, &call->error);
    }
    bytes_free(&script);
    words_free(&job.options);
    words_free(&job.arguments);
    return done;
}

static int run(struct call *call)
{
    const char *output = NULL;
    bool has_work = false;
    bool tunes = config_has_tune(call->operands[0]);
    if (call->rest_count > 0 && call->rest[0][0] != '-') {
        error_set(&call->error, "expected an option for sbatch after --, found \"%s\"",
                  call->rest[0]);
        return call_fail(call);
    }
    if (!check_times(call) || !playing_output(call, call->operands[0], &output) ||
        !fresh_page_check(call, output) || !check_experiment(call, output, tunes, &has_work))
        return call_fail(call);
    if (!has_work && !call_text(call, "--dry-run")) {
        fprintf(stderr, "Nothing is left to play in %s, so no job is submitted.\n", output);
        if (call_text(call, "--html"))
            fputs("For its page, give --html to marathon report.\n", stderr);
        return EXIT_DONE;
    }
    return submit(call, output, tunes) ? EXIT_DONE : call_fail(call);
}

static const struct flag flags[] = {
    CONFIG_OUTPUT_FLAG,
    {"--setup", "FILE", "shell lines, such as module load, for the start of the job's script"},
    {"--patience", "TIME", "as for run; a busy cluster may need more than the usual 20s"},
    {"--move-limit", "TIME", "as for run"},
    FRESH_PAGE_FLAG,
    {"--dry-run", NULL, "print the job's script, and submit nothing"},
};

const struct command submit_command = {
    .name = "submit",
    .operands = "CONFIG",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "check a config, and submit it as a Slurm job",
    .details = "All that follows -- is passed to sbatch. A config with tune is tuned.\n"
               "Every CPU of the job gets a worker. The job stops shortly before its time limit\n"
               "and requeues itself, until the experiment is done or a turn finishes no trial.",
    .example = "marathon submit budgets.cfg -- --ntasks=64 --time=4:00:00\n"
               "marathon submit budgets.cfg --dry-run -- --partition=short >budgets.sbatch",
    COMMAND_FLAGS(flags),
    .takes_rest = true,
    .uses_engines = true,
    .run = run,
};
