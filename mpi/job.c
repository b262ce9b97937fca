#include "mpi/job.h"

#include "mpi/keeper.h"
#include "mpi/mpirun.h"
#include "mpi/process.h"
#include "mpi/ranks.h"
#include "mpi/scratch.h"
#include "mpi/sieve.h"
#include "mpi/signals.h"
#include "mpi/watch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const double seconds_to_stop = 4;  /* for the master to sync, after a request */
static const double seconds_to_leave = 3; /* for mpirun, after the master has ended */
static const double bytes_loaded_per_second = 2e6;

struct job {
    struct play *play;
    struct hosts *hosts;
    pid_t mpirun;
    int output; /* mpirun's */
    struct sieve sieve;
    pid_t lookout; /* asks the lost hosts; 0 between times */
    double lookout_at;
    bool has_host_returned;
};

static void print_sifted(struct job *job, struct bytes *sifted)
{
    if (sifted->size > 0) {
        progress_bar_clear(job->play->bar);
        fwrite(sifted->data, 1, sifted->size, stderr);
    }
    bytes_free(sifted);
}

/* False if there was none. */
static bool pass_output_on(struct job *job)
{
    char buffer[1 << 16];
    struct bytes sifted = {0};
    ssize_t got = read(job->output, buffer, sizeof buffer);
    if (got <= 0)
        return false;
    if (getenv("OMPI_MCA_orte_execute_quiet")) /* the user wants to hear Open MPI */
        bytes_put(&sifted, buffer, (size_t)got);
    else
        sieve_put(&job->sieve, buffer, (size_t)got, &sifted);
    print_sifted(job, &sifted);
    return true;
}

static void pass_last_output_on(struct job *job)
{
    struct bytes sifted = {0};
    pass_output_on(job);
    sieve_close(&job->sieve, &sifted);
    print_sifted(job, &sifted);
}

/* A child does the asking, since a host that is down keeps it waiting. */
static void look_out_for_hosts(struct job *job, double now)
{
    int status = 0;
    if (job->lookout > 0 && !process_wait(job->lookout, 0, &status))
        return;
    if (job->lookout != 0) {
        job->has_host_returned = job->has_host_returned || (job->lookout > 0 && status == 0);
        job->lookout = 0;
        job->lookout_at = now + 3 * job->play->patience;
    } else if (now >= job->lookout_at && hosts_are_awaited(job->hosts)) {
        job->lookout = process_fork(SIGKILL);
        if (job->lookout == 0) {
            close(job->play->lock->descriptor);
            _exit(hosts_have_returned(job->hosts, job->play->registry) ? EXIT_SUCCESS
                                                                       : EXIT_FAILURE);
        }
    }
}

/* The orphans of outside engines become this process's children, and each would hold a process id
 * all night. */
static void reap_orphans(const struct job *job)
{
    for (;;) {
        siginfo_t ended = {0};
        waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT);
        if (ended.si_pid == 0 || ended.si_pid == job->mpirun || ended.si_pid == job->lookout)
            return;
        waitpid(ended.si_pid, NULL, 0);
    }
}

static double seconds_to_start(const struct play *play)
{
    return 10 + 1.5 * play->patience;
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
    return seconds_to_start(play) + (double)file.st_size / bytes_loaded_per_second;
}

static bool stop_is_due(const struct play *play)
{
    return signals_caught() || (play->deadline > 0 && clock_now() >= play->deadline);
}

/* Returns once mpirun has ended, with true, or must be ended. */
static bool watch_job(struct job *job, int *status)
{
    struct play *play = job->play;
    struct watch watch = {0};
    double heard_at = 0;
    double asked_at = -1;
    for (;;) {
        bool has_ended = process_wait(job->mpirun, pass_output_on(job) ? 0 : 0.1, status);
        double now = watch_read(&watch);
        int64_t beats = play->snapshot.beats;
        lock_get_state(play->lock, &play->snapshot, sizeof play->snapshot);
        if (has_ended)
            return true;
        heard_at = play->snapshot.beats == beats ? heard_at : now;
        progress_bar_show(play->bar, &play->snapshot);
        look_out_for_hosts(job, now);
        reap_orphans(job);
        if (asked_at < 0 && (stop_is_due(play) || job->has_host_returned)) {
            lock_request_stop(play->lock, true);
            asked_at = now;
        }
        if (now - heard_at >= silence_allowed(play) ||
            (asked_at >= 0 && now - asked_at > seconds_to_stop))
            return false;
    }
}

static void explain_break(struct snapshot *snapshot, bool has_ended, int status)
{
    char *ending = process_describe_end(status);
    if (snapshot->beats <= 1)
        error_fail(&snapshot->error, "the job did not start (mpirun %s)",
                   has_ended ? ending : "fell silent");
    else if (has_ended)
        error_fail(&snapshot->error, "a rank was lost (mpirun %s)", ending);
    else
        error_fail(&snapshot->error, "the job broke off");
    free(ending);
}

static void see_job_through(struct job *job)
{
    struct play *play = job->play;
    struct snapshot *snapshot = &play->snapshot;
    int status = 0;
    bool has_ended = watch_job(job, &status);
    pass_last_output_on(job); /* what mpirun says about being ended is of no use to anyone */
    progress_bar_clear(play->bar);
    if (!has_ended) {
        /* Under Slurm, it is the only one that can end the ranks on other hosts. */
        kill(job->mpirun, SIGCONT);
        kill(job->mpirun, SIGTERM);
        process_wait(job->mpirun, 1.5, NULL);
    }
    if (snapshot->phase != PHASE_FAILED && stop_is_due(play)) {
        snapshot->phase = PHASE_STOPPED;
    } else if (snapshot->phase == PHASE_STOPPED && job->has_host_returned) {
        snapshot->phase = PHASE_BROKEN;
        error_fail(&snapshot->error, "a host answers again");
    }
    play_end(play, PHASE_BROKEN);
    if (snapshot->phase == PHASE_BROKEN && !snapshot->error.message[0])
        explain_break(snapshot, has_ended, status);
}

static void run_in(struct job *job, const char *scratch, int workers)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_fail(&job->play->snapshot.error, "cannot start mpirun: %s", strerror(errno));
        return;
    }
    job->output = ends[0];
    fcntl(job->output, F_SETFL, O_NONBLOCK);
    job->mpirun =
        mpirun_start_job((struct mpirun_setup){job->play, job->hosts, scratch, ends[1]}, workers);
    close(ends[1]);
    if (job->mpirun > 0)
        see_job_through(job);
    close(job->output);
}

/* One host that lets ssh in but not Open MPI would keep every launch from starting. */
static void test_hosts(struct job *job, const char *scratch)
{
    struct hosts *hosts = job->hosts;
    struct mpirun_setup setup = {job->play, hosts, scratch,
                                 open("/dev/null", O_WRONLY | O_CLOEXEC)};
    pid_t *tests = memory_alloc(hosts->count, sizeof *tests);
    for (int i = 0; i < hosts->count; i++)
        if (host_is_reached_by_ssh(&hosts->items[i]))
            tests[i] = mpirun_start_test(setup, &hosts->items[i]);
    close(setup.output);
    double deadline = clock_now() + seconds_to_start(job->play);
    for (int i = 0; i < hosts->count; i++) {
        int status = -1;
        while (tests[i] > 0 && !process_wait(tests[i], 0.1, &status))
            if (clock_now() > deadline || stop_is_due(job->play))
                break;
        hosts->items[i].has_refused_mpi = tests[i] > 0 && status != 0 && !stop_is_due(job->play);
    }
    free(tests);
}

void job_run(struct play *play, struct hosts *hosts, int workers)
{
    struct job job = {.play = play, .hosts = hosts, .lookout_at = 3 * play->patience};
    struct family family;
    lock_request_stop(play->lock, false);
    play_publish(play);
    family_open(&family);
    scratch_remove_leftovers(play->path);
    char *scratch = scratch_open(play->path, &play->snapshot.error);
    if (scratch)
        run_in(&job, scratch, workers);
    if (job.mpirun <= 0)
        play_end(play, PHASE_FAILED);
    else if (play->snapshot.phase == PHASE_BROKEN && play->snapshot.beats <= 1)
        test_hosts(&job, scratch);
    family_close(&family);
    scratch_close(scratch);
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
    if (keeper_is_wanted())
        return keeper_serve(play->patience, &play->snapshot.error);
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
