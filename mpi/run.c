#include "mpi/run.h"

#include "base/clock.h"
#include "base/signals.h"
#include "base/text.h"
#include "engines/python/helper.h"
#include "engines/python/interpreter.h"
#include "mpi/launch/environment.h"
#include "mpi/launch/scratch.h"
#include "mpi/link/library.h"
#include "mpi/master/loop.h"
#include "mpi/worker/rank.h"
#include "results/store/combine.h"
#include "tourney/plan/probe.h"

#include <stdlib.h>
#include <sys/stat.h>

/* Launches in a row that may finish no trial, and save no move, before the run gives up; and
 * those among them that may run out of time to start. */
enum { FRUITLESS_LAUNCH_LIMIT = 10, LATE_START_LIMIT = 4 };

/* A stopped run with more rows than this, some tens of seconds' worth, keeps its journal. */
#define ROWS_EXPORTED_ON_A_STOP 200000000

bool run_open(struct run *run, struct registry *registry, struct run_options options,
              struct error *error)
{
    signals_catch();
    *run = (struct run){.options = options, .registry = registry};
    run->deadline = options.seconds > 0 ? clock_now() + options.seconds : 0;
    run->bar = progress_bar_open(options.quiet ? NULL : stderr);
    /* mpirun gives its ranks a terminal even where it writes to a log. */
    if (environment_has_started())
        setenv("NO_COLOR", "1", false);
    if (options.workers_per_rank && !environment_has_started() && environment_task_count() == 1)
        return error_set(error, "--workers-per-rank is for a run under your own mpirun or srun; "
                                "without one, use --workers");
    if (options.hosts && !library_is_open_mpi())
        return error_set(error, "--hosts needs a Marathon that is built with Open MPI; with this "
                                "one, start it by mpiexec -f FILE");
    if (environment_task_count() == 1)
        return !options.hosts || hosts_read(&run->hosts, options.hosts, error);
    if (!environment_check(0, error))
        return false;
    transport_open(&run->transport, environment_is_on_one_host());
    if (!run_is_worker(run) && options.hosts)
        return error_set(error, "--hosts is for a run that starts its own ranks; leave out mpirun "
                                "or srun");
    return environment_check(run->transport.size, error);
}

bool run_is_worker(const struct run *run)
{
    return run->transport.rank != MASTER_RANK;
}

bool run_serve(struct run *run, struct error *error)
{
    int workers = run->options.workers_per_rank ? run->options.workers_per_rank : 1;
    run->is_broken = !worker_rank_serve(
        &run->transport, (struct rank_options){run->registry, workers, .is_users = true});
    return !run->is_broken || error_fail(error, "the master fell silent");
}

const char *run_same_command(const struct run *run)
{
    return run->options.fresh ? "the same command, without --fresh," : "the same command";
}

void run_close(struct run *run, int exit_code)
{
    lock_release(&run->lock);
    scratch_close(run->scratch);
    hosts_free(&run->hosts);
    bytes_free(&run->failed_starts.said);
    free(run->output);
    if (run->transport.size == 0)
        return;
    fflush(NULL);
    if (run->is_broken)
        transport_abort(exit_code);
    if (!run_is_worker(run))
        transport_send(&run->transport, EVERY_WORKER, MESSAGE_QUIT, NULL);
    transport_close(&run->transport);
}

static bool take_output(struct run *run, struct error *error)
{
    if (!run->options.output && !(run->scratch = scratch_open(NULL, error)))
        return false;
    run->output = run->scratch ? memory_format("%s/results.h5", run->scratch)
                               : store_resolve_path(run->options.output);
    if (!store_check_output(run->output, error) || !lock_take(&run->lock, run->output, error))
        return false;
    if (run->lock.was_abandoned)
        scratch_remove_leftovers(run->output);
    return true;
}

static int64_t trials_left(struct standing standing)
{
    return standing.trials_to_play + standing.trials_to_redo;
}

/* 0 to play in this process. */
static int choose_workers(const struct run *run, struct standing standing)
{
    int per_rank = run->options.workers_per_rank;
    if (run->transport.size > 0)
        return (run->transport.size - 1) * (per_rank ? per_rank : 1);
    if (per_rank || run->options.workers != WORKERS_DEFAULT)
        return per_rank ? per_rank : run->options.workers;
    int cpus = environment_cpus();
    return cpus <= trials_left(standing) ? cpus : 1 + (int)trials_left(standing) / 2;
}

static void announce(const struct run *run, struct standing standing)
{
    int workers = run->hosts.count > 0 ? 0 : choose_workers(run, standing);
    for (int i = 0; i < run->hosts.count; i++)
        workers += run->hosts.items[i].is_lost ? 0 : run->hosts.items[i].workers;
    char trials[NUMBER_TEXT_SIZE];
    char matches[NUMBER_TEXT_SIZE];
    int open = standing.matches[MATCH_UNFINISHED];
    fprintf(stderr, "Playing %s trials of %s match%s ",
            text_from_count(trials_left(standing), trials), text_from_count(open, matches),
            open == 1 ? "" : "es");
    if (workers > 0)
        fprintf(stderr, "on %d worker%s", workers, workers == 1 ? "" : "s");
    else
        fputs("in one process", stderr);
    if (standing.trials_counted > 0)
        fprintf(stderr, "; %s are stored already",
                text_from_count(standing.trials_counted, trials));
    fputs(".\n", stderr);
}

static bool is_unsignalled(void *unused)
{
    (void)unused;
    return !signals_caught();
}

/* Every check comes before the first change. */
static bool prepare(struct run *run, struct store *store, struct error *error)
{
    if (!run->lock.path && !take_output(run, error))
        return false;
    bool is_fresh = run->options.fresh && !run->has_output;
    struct resumption resumption = {.path = is_fresh ? NULL : run->output, .notices = stderr};
    if (!store_resume(store, run->registry, &resumption, error))
        return false;
    struct budget budget = {.pulse = is_unsignalled};
    bool has_work = count_standing(&store->experiment, store->shard).matches[MATCH_UNFINISHED] > 0;
    if (has_work &&
        (!experiment_probe(&store->experiment, run->registry, &budget, error) ||
         (run->hosts.count > 0 && !hosts_check(&run->hosts, run->registry, stderr, error))))
        return false;
    /* What was planned while Python was cut short may lack facts. */
    if (helper_was_stopped())
        return error_fail(error, "stopped while Python was loading the file");
    /* The journal may be all that holds a game of people, until the file is replaced. */
    bool drops_journal = is_fresh && !store_rescue_people(store, run->output, stderr);
    for (int part = 0; drops_journal && part < JOURNAL_PARTS; part++)
        journal_remove(run->output, (enum journal_part)part);
    run->has_output = true;
    return resumption.is_current || store_save(store, run->output, error);
}

static struct run_status launch(struct run *run, struct standing standing)
{
    struct play play = {.path = run->output,
                        .lock = &run->lock,
                        .registry = run->registry,
                        .deadline = run->deadline,
                        .limits = {run->options.patience, run->options.move_limit},
                        .plugins = run->registry->plugins,
                        .plugin_count = run->registry->plugin_count,
                        .bar = &run->bar};
    int workers = choose_workers(run, standing);
    helper_dismiss();
    if (!play.limits.move_limit)
        play.limits.move_limit = USUAL_MOVE_LIMIT;
    if (play_check_stop(&play))
        return play.status;
    if (run->transport.size > 0) {
        master_play(&run->transport, &play);
        run->is_broken = play.status.phase == PHASE_BROKEN;
    } else if (run->hosts.count > 0 || (workers > 0 && !environment_has_started())) {
        launch_run(&play, &run->hosts, workers > 0 ? workers : 1, &run->failed_starts);
    } else if (workers > 0 || run->options.move_limit || run->lock.was_abandoned ||
               python_is_used()) {
        /* After a run that was killed, a worker is used so that the next crash names its trial. */
        lone_rank_play(&play, (struct rank_options){run->registry, workers > 0 ? workers : 1,
                                                    .is_users = true});
    } else {
        one_process_play(&play);
    }
    return play.status;
}

static bool is_exported_on_a_stop(const struct experiment *experiment)
{
    int64_t rows = 0;
    for (int row = 0; row < experiment->match_count; row++)
        rows += experiment->matches[row].progress.kept_trials;
    return rows <= ROWS_EXPORTED_ON_A_STOP;
}

/* Says why a launch broke, and prepares the next. False if there is to be none. */
static bool recover(struct run *run, const struct run_status *end, int fruitless,
                    struct error *error)
{
    const char *cause = end->error.message[0] ? end->error.message : "the launch ended early";
    if (fruitless >= FRUITLESS_LAUNCH_LIMIT || run->failed_starts.late >= LATE_START_LIMIT) {
        error_fail(error, "giving up after %d launches that finished no trial; in the last, %s",
                   fruitless, cause);
        if (run->failed_starts.count > 0)
            failed_starts_explain(&run->failed_starts, error);
        return false;
    }
    if (run->is_broken)
        fprintf(stderr, "marathon: %s; run %s again to go on\n", cause, run_same_command(run));
    else
        fprintf(stderr, "marathon: %s; launching again\n", cause);
    run->was_stopped = run->is_broken;
    clock_sleep(0.1 * fruitless);
    if (run->hosts.count > 0)
        hosts_review(&run->hosts, run->registry, end->silent_host, stderr);
    return true;
}

/* Launches until nothing is left or the run is stopped, and leaves the store loaded. */
static bool launch_until_done(struct run *run, struct store *store, struct standing standing,
                              struct error *error)
{
    for (int fruitless = 0; standing.matches[MATCH_UNFINISHED] > 0 && !run->was_stopped;) {
        int64_t saved = checkpoints_moves(&store->checkpoints);
        store_close(store); /* the master loads its own */
        struct run_status end = launch(run, standing);
        int64_t left = trials_left(standing);
        if (!lock_check(&run->lock, run->output, error))
            return false;
        if (end.phase == PHASE_FAILED) {
            *error = end.error;
            return false;
        }
        if (!store_load(store, run->output, end.phase == PHASE_BROKEN ? NULL : stderr, error))
            return false;
        standing = count_standing(&store->experiment, store->shard);
        bool has_advanced =
            trials_left(standing) < left || checkpoints_moves(&store->checkpoints) > saved;
        fruitless = has_advanced ? 0 : fruitless + 1;
        run->was_stopped = end.phase == PHASE_STOPPED;
        if (standing.matches[MATCH_UNFINISHED] > 0 && !run->was_stopped &&
            !recover(run, &end, fruitless, error))
            return false;
    }
    return true;
}

bool run_play(struct run *run, struct store *store, struct error *error)
{
    if (!prepare(run, store, error))
        return false;
    struct standing standing = count_standing(&store->experiment, store->shard);
    if (standing.matches[MATCH_UNFINISHED] == 0)
        return true;
    if (!run->options.quiet)
        announce(run, standing);
    bool played = launch_until_done(run, store, standing, error);
    store_remove_temporary(run->output);
    if (played &&
        (!store->has_journal || (run->was_stopped && !is_exported_on_a_stop(&store->experiment)) ||
         store_save(store, run->output, error)))
        return true;
    if (!error->bad_input && run->options.output)
        error_append(error,
                     ". The trials that were stored are safe: mend the cause, and run %s again",
                     run_same_command(run));
    return false;
}
