#include "mpi/job.h"

#include "base/file.h"
#include "mpi/launcher.h"
#include "mpi/process.h"
#include "mpi/ranks.h"
#include "mpi/scratch.h"
#include "mpi/signals.h"
#include "mpi/watch.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#ifndef BUILT_WITH_MPIRUN
#define BUILT_WITH_MPIRUN ""
#endif

static const double seconds_to_stop = 4;  /* for the master to sync, after a request */
static const double seconds_to_leave = 3; /* for mpirun, after the master has ended */
static const double bytes_loaded_per_second = 2e6;

static const char *mpirun_path(void)
{
    const char *chosen = getenv("MARATHON_MPIRUN");
    if (chosen && *chosen)
        return chosen;
    return access(BUILT_WITH_MPIRUN, X_OK) == 0 ? BUILT_WITH_MPIRUN : "mpirun";
}

/* Open MPI 4 and 5 each ignore the other's names. The environment overrides all of them. */
static void choose_defaults(struct words *defaults, bool is_one_host)
{
    words_split(defaults,
                "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
                /* Messages are few, so TCP is enough, and a killed job leaves no shared memory. */
                "OMPI_MCA_btl=self,tcp PMIX_MCA_gds=hash OMPI_MCA_rtc=^hwloc "
                /* The supervisor says what went wrong, once. */
                "OMPI_MCA_orte_execute_quiet=1 PRTE_MCA_prte_execute_quiet=1 OMPI_MCA_opal_signal= "
                "OMPI_MCA_odls_base_sigkill_timeout=0 "
                "OMPI_MCA_plm_rsh_no_tree_spawn=1 PRTE_MCA_plm_ssh_no_tree_spawn=1");
    if (is_one_host) {
        words_split(defaults, "OMPI_MCA_plm=isolated");
        if (!getenv("OMPI_MCA_btl_tcp_if_exclude"))
            words_split(defaults, "OMPI_MCA_btl_tcp_if_include=lo");
    } else {
        words_add(defaults, "OMPI_MCA_plm_rsh_agent=%s", hosts_agent());
        words_add(defaults, "PRTE_MCA_plm_ssh_agent=%s", hosts_agent());
    }
}

/* Ranks that run one program, on one host or wherever mpirun puts them. */
struct rank_group {
    const char *host;
    const char *program;
    int count;
};

static void add_ranks(struct words *words, const struct play *play, struct rank_group group)
{
    if (group.host) {
        words_add(words, "-H");
        words_add(words, "%s:%d", group.host, group.count);
    }
    if (getenv("MARATHON_CPU"))
        words_split(words, "-x MARATHON_CPU");
    words_add(words, "-n");
    words_add(words, "%d", group.count);
    words_add(words, "%s", group.program);
    words_split(words, play->is_guarded ? "rank --guarded" : "rank");
    words_add(words, "--token=%" PRIu64, play->lock->owner.token);
    words_add(words, "--patience=%g", play->patience);
    char *output = path_absolute(play->path);
    words_add(words, "--output=%s", output);
    free(output);
}

/* Returns whether all ranks are on this host. */
static bool write_command(struct words *words, const struct play *play, const struct hosts *hosts,
                          int workers)
{
    char *program = path_of_program();
    int remote_hosts = 0;
    int local_workers = 0;
    for (const struct host *host = hosts->items; host && host < hosts->items + hosts->count;
         host++) {
        remote_hosts += !host->is_lost && !host_is_local(host);
        local_workers += !host->is_lost && host_is_local(host) ? host->workers : 0;
    }
    if (remote_hosts + local_workers == 0)
        local_workers = workers;
    words_add(words, "%s", mpirun_path());
    words_split(words, "--oversubscribe --bind-to none");
    add_ranks(words, play,
              (struct rank_group){remote_hosts ? "localhost" : NULL, program, 1 + local_workers});
    for (int i = 0; i < hosts->count; i++) {
        const struct host *host = &hosts->items[i];
        if (host->is_lost || host_is_local(host))
            continue;
        words_add(words, ":");
        add_ranks(words, play, (struct rank_group){host->name, host->program, host->workers});
    }
    free(program);
    return remote_hosts == 0 && !getenv("SLURM_JOB_ID");
}

/* The master publishes nothing while MPI starts and the results load. */
static double silence_allowed(const struct play *play)
{
    struct stat file = {0};
    if (play->snapshot.phase > PHASE_PLAYING)
        return play->snapshot.phase == PHASE_BROKEN ? 0 : seconds_to_leave;
    if (play->snapshot.phase == PHASE_PLAYING)
        return 1.5 * play->patience;
    stat(play->path, &file);
    return 10 + 1.5 * play->patience + (double)file.st_size / bytes_loaded_per_second;
}

static bool stop_is_due(const struct play *play)
{
    return signals_caught() || (play->deadline > 0 && clock_now() >= play->deadline);
}

/* Returns once mpirun has ended, with true, or must be ended. */
static bool watch_job(struct play *play, pid_t mpirun, int *status)
{
    struct watch watch = {0};
    double heard_at = 0;
    double asked_at = -1;
    for (;;) {
        bool has_ended = process_wait(mpirun, 0.1, status);
        double now = watch_read(&watch);
        int64_t beats = play->snapshot.beats;
        lock_get_state(play->lock, &play->snapshot, sizeof play->snapshot);
        if (has_ended)
            return true;
        heard_at = play->snapshot.beats == beats ? heard_at : now;
        progress_bar_show(play->bar, &play->snapshot);
        if (asked_at < 0 && stop_is_due(play)) {
            lock_request_stop(play->lock);
            asked_at = now;
        }
        if (now - heard_at >= silence_allowed(play) ||
            (asked_at >= 0 && now - asked_at > seconds_to_stop))
            return false;
    }
}

static void see_job_through(struct play *play, pid_t mpirun)
{
    int status = 0;
    bool has_ended = watch_job(play, mpirun, &status);
    progress_bar_clear(play->bar);
    if (!has_ended) {
        /* It is the only one that can end the ranks on other hosts. */
        kill(mpirun, SIGCONT);
        kill(mpirun, SIGTERM);
        process_wait(mpirun, 1.5, NULL);
    }
    struct snapshot *snapshot = &play->snapshot;
    if (snapshot->phase != PHASE_FAILED && stop_is_due(play))
        snapshot->phase = PHASE_STOPPED;
    play_end(play, PHASE_BROKEN);
    if (snapshot->phase != PHASE_BROKEN || snapshot->error.message[0])
        return;
    char *ending = process_describe_end(status);
    if (has_ended)
        error_fail(&snapshot->error, "a rank was lost (mpirun %s)", ending);
    else
        error_fail(&snapshot->error, "the job %s",
                   snapshot->beats > 1 ? "broke off" : "did not start");
    free(ending);
}

void job_run(struct play *play, const struct hosts *hosts, int workers)
{
    struct error *error = &play->snapshot.error;
    struct words words = {0};
    struct words defaults = {0};
    struct family family;
    choose_defaults(&defaults, write_command(&words, play, hosts, workers));
    play_publish(play);
    family_open(&family);
    char *scratch = scratch_open(play->path, error);
    pid_t mpirun = -1;
    if (scratch)
        mpirun =
            process_start((struct process_setup){&words, &defaults, scratch, STDERR_FILENO}, error);
    if (mpirun > 0)
        see_job_through(play, mpirun);
    else
        play_end(play, PHASE_FAILED);
    if (scratch && mpirun < 0)
        error_append(error, "; install Open MPI, or play in one process with --workers 0");
    family_close(&family);
    scratch_close(scratch);
    words_free(&words);
    words_free(&defaults);
}

static bool serve_as_master(struct post *post, struct play *play, uint64_t token)
{
    struct lock lock;
    if (!lock_join(&lock, play->path, token, &play->snapshot.error))
        return false;
    play->lock = &lock;
    play->snapshot.beats = 1;
    master_play(post, play);
    lock_release(&lock);
    play->lock = NULL;
    if (play->snapshot.phase == PHASE_BROKEN)
        _exit(EXIT_FAILURE); /* the supervisor has the cause, and leaving MPI could hang */
    post_send(post, EVERY_WORKER, MESSAGE_QUIT, NULL);
    return true;
}

bool job_serve(struct play *play, uint64_t token)
{
    struct post post;
    signals_catch();
    post_open(&post);
    if (post.rank == MASTER_RANK) {
        if (!serve_as_master(&post, play, token))
            return false;
    } else if (!worker_serve(&post, play->registry)) {
        /* Cut off from the master, Open MPI's daemon on this host would wait for ever. */
        kill(getppid(), SIGTERM);
        return error_fail(&play->snapshot.error, "the master fell silent");
    }
    post_close(&post);
    return true;
}
