#include "mpi/launch/supervise.h"

#include "base/awake_clock.h"
#include "base/child.h"
#include "base/process.h"
#include "base/signals.h"
#include "mpi/launch/environment.h"
#include "mpi/launch/mpirun.h"
#include "mpi/launch/openmpi/output_filter.h"
#include "mpi/launch/openmpi/remote_daemon.h"
#include "mpi/launch/remedy.h"
#include "mpi/launch/scratch.h"
#include "mpi/master/loop.h"
#include "mpi/worker/rank.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const double seconds_to_stop = 4;  /* for the master to sync, after a request */
static const double seconds_to_leave = 3; /* for mpirun, after the master has ended */
static const double bytes_loaded_per_second = 2e6;
static const double seconds_to_start_a_host = 0.25;

enum { QUIET_STARTS = 3, MOST_BYTES_HELD = 1 << 16 };

struct launch {
    struct play *play;
    struct hosts *hosts;
    struct failed_starts *failed;
    pid_t mpirun;
    int output;        /* mpirun's */
    struct bytes held; /* of that output, and not yet shown */
    struct output_filter output_filter;
    struct child prober; /* asks the lost hosts, and speaks only if one has returned */
    double probe_at;
    bool has_host_returned;
};

static void print_filtered(struct launch *launch, struct bytes *filtered)
{
    if (filtered->size > 0) {
        progress_bar_clear(launch->play->bar);
        fwrite(filtered->data, 1, filtered->size, stderr);
    }
    bytes_free(filtered);
}

static bool has_started(const struct launch *launch)
{
    return launch->play->status.beats > 1;
}

static void print_output(struct launch *launch, const void *data, size_t size)
{
    struct bytes filtered = {0};
    if (getenv("OMPI_MCA_orte_execute_quiet")) /* the user wants to hear Open MPI */
        bytes_put(&filtered, data, size);
    else
        output_filter_put(&launch->output_filter, data, size, &filtered);
    print_filtered(launch, &filtered);
}

/* A retry's output is held until it has started, since it would only repeat the first's. False if
 * there was none. */
static bool pass_output_on(struct launch *launch)
{
    char buffer[1 << 16];
    struct bytes *held = &launch->held;
    ssize_t got = read(launch->output, buffer, sizeof buffer);
    if (got > 0 && held->size < MOST_BYTES_HELD)
        bytes_put(held, buffer, (size_t)got);
    if (held->size > 0 && (launch->failed->count == 0 || has_started(launch))) {
        print_output(launch, held->data, held->size);
        held->size = 0;
    }
    return got > 0;
}

static void pass_last_output_on(struct launch *launch)
{
    struct bytes filtered = {0};
    pass_output_on(launch);
    output_filter_close(&launch->output_filter, &filtered);
    print_filtered(launch, &filtered);
}

static void probe_as_child(struct child *parent, void *context)
{
    const struct launch *launch = context;
    close(launch->play->lock->descriptor);
    if (hosts_have_returned(launch->hosts, launch->play->registry))
        child_send(parent, "", 0);
}

/* A child does the asking, since a host that is down keeps it waiting. */
static void probe_lost_hosts(struct launch *launch, double now)
{
    if (!launch->prober.process) {
        if (now >= launch->probe_at && !launch->has_host_returned &&
            hosts_are_awaited(launch->hosts))
            child_start(&launch->prober, probe_as_child, launch);
        return;
    }
    enum child_news news = child_receive(&launch->prober, 0, &(struct reader){0});
    if (news == CHILD_SILENT)
        return;
    launch->has_host_returned |= news == CHILD_MESSAGE;
    child_end(&launch->prober, 0);
    launch->probe_at = now + 3 * launch->play->limits.patience;
}

/* The orphans of outside engines become this process's children, and each would hold a process id
 * all night. */
static void reap_orphans(const struct launch *launch)
{
    int status = 0;
    for (pid_t ended; (ended = process_peek(0, &status)) > 0 && ended != launch->mpirun &&
                      ended != launch->prober.process;)
        process_wait(ended, 0, NULL);
}

static double seconds_to_start(const struct launch *launch)
{
    int hosts = launch->hosts->count > 0 ? launch->hosts->count : environment_slurm_nodes();
    return ldexp(10 + 1.5 * launch->play->limits.patience + seconds_to_start_a_host * hosts,
                 launch->failed->late);
}

/* The master publishes nothing while MPI starts and the results load. */
static double silence_allowed(const struct launch *launch)
{
    const struct play *play = launch->play;
    struct stat file = {0};
    if (play->status.phase > PHASE_PLAYING)
        return play->status.phase == PHASE_BROKEN ? 0 : seconds_to_leave;
    if (play->status.phase == PHASE_PLAYING)
        return 1.5 * play->limits.patience;
    stat(play->path, &file);
    return seconds_to_start(launch) + (double)file.st_size / bytes_loaded_per_second;
}

static bool stop_is_due(const struct play *play)
{
    return signals_caught() || (play->deadline > 0 && clock_now() >= play->deadline);
}

/* Returns once mpirun has ended, with true, or must be ended. */
static bool watch_launch(struct launch *launch, int *wait_status)
{
    struct play *play = launch->play;
    struct awake_clock watch = {0};
    double heard_at = 0;
    double asked_at = -1;
    for (;;) {
        bool has_ended =
            process_wait(launch->mpirun, pass_output_on(launch) ? 0 : 0.1, wait_status);
        double now = awake_clock_read(&watch);
        int64_t beats = play->status.beats;
        lock_get_state(play->lock, &play->status, sizeof play->status);
        if (has_ended)
            return true;
        heard_at = play->status.beats == beats ? heard_at : now;
        progress_bar_show(play->bar, &play->status);
        probe_lost_hosts(launch, now);
        reap_orphans(launch);
        if (asked_at < 0 && stop_is_due(play)) {
            lock_put_request(play->lock, REQUEST_STOP);
            asked_at = now;
        } else if (asked_at < 0 && launch->has_host_returned) {
            lock_put_request(play->lock, REQUEST_WRAP_UP);
        }
        if (now - heard_at >= silence_allowed(launch) ||
            (asked_at >= 0 && now - asked_at > seconds_to_stop))
            return false;
    }
}

static void explain_break(struct run_status *status, bool has_ended, int wait_status)
{
    char *ending = process_describe_end(wait_status);
    if (status->beats <= 1)
        error_fail(&status->error, "the launch did not start (mpirun %s)",
                   has_ended ? ending : "fell silent");
    else if (has_ended)
        error_fail(&status->error, "a rank was lost (mpirun %s)", ending);
    else
        error_fail(&status->error, "the launch broke off");
    free(ending);
}

static void note_start(struct launch *launch, bool has_ended)
{
    struct failed_starts *failed = launch->failed;
    if (has_started(launch)) {
        bytes_free(&failed->said);
        *failed = (struct failed_starts){0};
        return;
    }
    failed->count++;
    failed->late += !has_ended;
    if (launch->held.size > failed->said.size) { /* Open MPI 4 now and then loses a message */
        failed->said.size = 0;
        bytes_put(&failed->said, launch->held.data, launch->held.size);
    }
}

static void see_launch_through(struct launch *launch)
{
    struct play *play = launch->play;
    struct run_status *status = &play->status;
    int wait_status = 0;
    bool has_ended = watch_launch(launch, &wait_status);
    pass_last_output_on(launch); /* what mpirun says about being ended is of no use to anyone */
    progress_bar_clear(play->bar);
    if (!has_ended) {
        /* Under Slurm, it is the only one that can end the ranks on other hosts. */
        kill(launch->mpirun, SIGCONT);
        kill(launch->mpirun, SIGTERM);
        process_wait(launch->mpirun, 1.5, NULL);
    }
    if (status->phase != PHASE_FAILED && stop_is_due(play)) {
        status->phase = PHASE_STOPPED;
    } else if (status->phase == PHASE_STOPPED && launch->has_host_returned) {
        status->phase = PHASE_BROKEN;
        error_fail(&status->error, "a host answers again");
    }
    play_end(play, PHASE_BROKEN);
    if (status->phase == PHASE_BROKEN && !status->error.message[0])
        explain_break(status, has_ended, wait_status);
    note_start(launch, has_ended);
}

static void run_in(struct launch *launch, const char *scratch, int workers)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        error_fail(&launch->play->status.error, "cannot start mpirun: %s", strerror(errno));
        return;
    }
    launch->output = ends[0];
    fcntl(launch->output, F_SETFL, O_NONBLOCK);
    struct mpirun_setup setup = {launch->play, launch->hosts, scratch, ends[1],
                                 .is_loud = launch->failed->count >= QUIET_STARTS};
    launch->mpirun = mpirun_start_ranks(setup, workers);
    close(ends[1]);
    if (launch->mpirun > 0)
        see_launch_through(launch);
    close(launch->output);
}

/* One host that lets ssh in but not Open MPI would keep every launch from starting. */
static void test_hosts(struct launch *launch, const char *scratch)
{
    struct hosts *hosts = launch->hosts;
    struct mpirun_setup setup = {launch->play, hosts, scratch,
                                 open("/dev/null", O_WRONLY | O_CLOEXEC)};
    pid_t *tests = memory_alloc(hosts->count, sizeof *tests);
    for (int i = 0; i < hosts->count; i++)
        if (host_is_reached_by_ssh(&hosts->items[i]))
            tests[i] = mpirun_start_test(setup, &hosts->items[i]);
    close(setup.output);
    double deadline = clock_now() + seconds_to_start(launch);
    for (int i = 0; i < hosts->count; i++) {
        int wait_status = -1;
        while (tests[i] > 0 && !process_wait(tests[i], 0.1, &wait_status))
            if (clock_now() > deadline || stop_is_due(launch->play))
                break;
        hosts->items[i].has_refused_mpi =
            tests[i] > 0 && wait_status != 0 && !stop_is_due(launch->play);
    }
    free(tests);
}

void launch_run(struct play *play, struct hosts *hosts, int workers, struct failed_starts *failed)
{
    struct launch launch = {
        .play = play, .hosts = hosts, .failed = failed, .probe_at = 3 * play->limits.patience};
    struct descendants descendants;
    lock_put_request(play->lock, REQUEST_NONE);
    play_publish(play);
    descendants_open(&descendants);
    scratch_remove_leftovers(play->path);
    char *scratch = scratch_open(play->path, &play->status.error);
    if (scratch)
        run_in(&launch, scratch, workers);
    if (launch.mpirun <= 0)
        play_end(play, PHASE_FAILED);
    else if (play->status.phase == PHASE_BROKEN && !has_started(&launch))
        test_hosts(&launch, scratch);
    bytes_free(&launch.held);
    child_end(&launch.prober, 0);
    descendants_close(&descendants);
    scratch_close(scratch);
}

void failed_starts_explain(const struct failed_starts *failed, struct error *error)
{
    struct bytes said = {0};
    for (size_t i = 0; i < failed->said.size; i++)
        if (failed->said.data[i]) /* Open MPI 5 ends its reports with a zero byte */
            bytes_put(&said, &failed->said.data[i], 1);
    if (said.size > 0)
        fprintf(stderr, "marathon: mpirun said:\n%s", bytes_text(&said));
    error_append(error, ". The likely remedy: %s", remedy_for(bytes_text(&said), failed->late > 0));
    bytes_free(&said);
}

/* A master on another host than its supervisor reads the plugins at their paths. */
static void borrow_copies(struct play *play, const char *list)
{
    char host[LOCK_HOST_SIZE] = "";
    gethostname(host, sizeof host - 1);
    if (!list || strcmp(host, play->lock->owner.host) != 0)
        return;
    struct pool *pool = &play->registry->pool;
    struct plugin_file *copies = pool_alloc(pool, strlen(list), sizeof *copies);
    for (char *rest = pool_text(pool, list), *item; (item = strsep(&rest, ",")) && *item;) {
        struct plugin_file *copy = &copies[play->plugin_count++];
        copy->sha256 = strsep(&item, ":");
        copy->copy =
            open(pool_format(pool, "/proc/%lld/fd/%s", (long long)play->lock->owner.process, item),
                 O_RDONLY | O_CLOEXEC);
    }
    play->plugins = copies;
}

static bool serve_as_master(struct transport *transport, struct play *play, struct launch_part part)
{
    struct lock lock;
    if (!lock_join(&lock, play->path, part.token, &play->status.error))
        return false;
    play->lock = &lock;
    play->status.beats = 1;
    borrow_copies(play, part.copies);
    master_play(transport, play);
    lock_release(&lock);
    play->lock = NULL;
    if (play->status.phase == PHASE_BROKEN)
        _exit(EXIT_FAILURE); /* the supervisor has the cause, and leaving MPI could hang */
    transport_send(transport, EVERY_WORKER, MESSAGE_QUIT, NULL);
    return true;
}

bool launch_serve(struct play *play, struct launch_part part)
{
    struct transport transport;
    struct rank_options options = {play->registry,
                                   part.workers ? part.workers : environment_cpus_here()};
    signals_catch();
    if (remote_daemon_is_wanted())
        return remote_daemon_serve(play->limits.patience, &play->status.error);
    transport_open(&transport, environment_is_on_one_host());
    if (transport.rank == MASTER_RANK) {
        if (!serve_as_master(&transport, play, part))
            return false;
    } else if (!worker_rank_serve(&transport, options)) {
        /* Cut off from the master, Open MPI's daemon on this host would wait for ever. */
        kill(getppid(), SIGTERM);
        return error_fail(&play->status.error, "the master fell silent");
    }
    transport_close(&transport);
    return true;
}
