#include "mpi/launch/mpirun.h"

#include "base/file.h"
#include "engines/python/interpreter.h"
#include "mpi/launch/environment.h"
#include "mpi/launch/openmpi/remote_daemon.h"
#include "mpi/launch/openmpi/settings.h"
#include "mpi/link/library.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BUILT_WITH_MPIRUN
#define BUILT_WITH_MPIRUN ""
#endif

/* mpirun starts its daemons by srun, which would read these as its own options. Most would confine
 * a node's workers to one task's CPUs. The last is left by a shell from srun --pty. */
static const char *const hidden_from_srun[] = {"SLURM_CPUS_PER_TASK=",
                                               "SRUN_CPUS_PER_TASK=",
                                               "SLURM_TRES_PER_TASK=",
                                               "SLURM_EXACT=",
                                               "SLURM_NTASKS_PER_NODE=",
                                               "SLURM_CPU_BIND",
                                               "PMI_",
                                               NULL};

/* The daemons need this environment, and may share CPUs with the step of a shell. */
static const char for_srun[] = "SLURM_EXPORT_ENV=ALL SLURM_OVERLAP=1";

static const char *mpirun_path(void)
{
    const char *chosen = getenv("MARATHON_MPIRUN");
    if (chosen && *chosen)
        return chosen;
    return access(BUILT_WITH_MPIRUN, X_OK) == 0 ? BUILT_WITH_MPIRUN : "mpirun";
}

static pid_t start(struct mpirun_setup setup, struct words *words, enum reach reach)
{
    struct error *error = &setup.play->status.error;
    struct mpirun_environment environment = {0};
    if (reach == REACH_BY_SLURM)
        words_split(&environment.settings, for_srun);
    else /* srun would make that folder on every node, and leave it there */
        words_add(&environment.settings, "TMPDIR=%s", setup.scratch);
    pid_t mpirun = -1;
    process_raise_file_limit();
    if (!library_is_open_mpi() || openmpi_choose_settings(setup, reach, &environment)) {
        mpirun =
            process_start((struct process_setup){words->items, &environment.defaults,
                                                 &environment.settings, hidden_from_srun,
                                                 .output = setup.output, .errors = setup.output},
                          error);
        if (mpirun < 0)
            error_append(error, "; install %s, or play in one process with --workers 0",
                         library_is_open_mpi() ? "Open MPI" : "MPICH");
    }
    words_free(&environment.settings);
    words_free(&environment.defaults);
    words_free(words);
    return mpirun;
}

/* Under Slurm, ranks go round the nodes. */
static struct words begin_command(enum reach reach)
{
    struct words words = {0};
    words_add(&words, "%s", mpirun_path());
    if (library_is_open_mpi()) {
        words_split(&words, "--oversubscribe --bind-to none");
        words_split(&words, reach == REACH_BY_SLURM ? "--map-by node" : "");
    } else {
        words_split(&words, "-bind-to none");
        words_split(&words, reach == REACH_BY_SLURM ? "-ppn 1" : "-launcher fork -hosts localhost");
    }
    return words;
}

static void add_place(struct words *words, const struct host *host, int ranks)
{
    words_add(words, "-H");
    words_add(words, REMOTE_DAEMON_ALIAS_FORMAT ":%d", host->line, ranks);
}

static void add_copies(struct words *words, const struct play *play)
{
    struct bytes list = {0};
    for (int i = 0; i < play->plugin_count; i++)
        bytes_printf(&list, "%s:%d,", play->plugins[i].sha256, play->plugins[i].copy);
    if (list.size > 0)
        words_add(words, "--copies=%s", bytes_text(&list));
    bytes_free(&list);
}

static void add_ranks(struct words *words, const struct play *play, const char *program, int count)
{
    static const char *const passed_on[] = {"MARATHON_CPU", "MARATHON_CACHE", "MARATHON_PLAIN",
                                            NOTICED_VARIABLE};
    for (int i = 0; i < COUNT_OF(passed_on) && library_is_open_mpi(); i++) {
        if (getenv(passed_on[i])) {
            words_add(words, "-x");
            words_add(words, "%s", passed_on[i]);
        }
    }
    words_add(words, "-n");
    words_add(words, "%d", count);
    words_add(words, "%s", program);
    words_add(words, "rank");
    words_add(words, "--token=%" PRIu64, play->lock->owner.token);
    words_add(words, "--patience=%g", play->limits.patience);
    words_add(words, "--move-limit=%g", play->limits.move_limit);
    char *output = path_absolute(play->path);
    words_add(words, "--output=%s", output);
    free(output);
}

pid_t mpirun_start_ranks(struct mpirun_setup setup, int workers)
{
    const struct hosts *hosts = setup.hosts;
    bool uses_ssh = false;
    int local_workers = 0;
    for (int i = 0; i < hosts->count; i++) {
        const struct host *host = &hosts->items[i];
        uses_ssh = uses_ssh || host_is_reached_by_ssh(host);
        local_workers += !host->is_lost && host_is_local(host) ? host->workers : 0;
    }
    local_workers = uses_ssh || local_workers > 0 ? local_workers : workers;
    int local_ranks = local_workers > 0 ? 2 : 1;
    int nodes = hosts->count == 0 ? environment_slurm_nodes() : 0;
    enum reach reach = nodes > 0 ? REACH_BY_SLURM : REACH_NO_HOST;
    if (uses_ssh)
        reach = REACH_BY_SSH;
    struct words words = begin_command(reach);
    if (uses_ssh) {
        words_add(&words, "-H");
        words_add(&words, "localhost:%d", local_ranks);
    }
    char *program = path_to_run_program();
    add_ranks(&words, setup.play, program, nodes > 0 ? 1 + nodes : local_ranks);
    add_copies(&words, setup.play);
    /* Each node offers its own CPUs, and the master deals the workers among them. */
    words_add(&words, nodes > 0 ? "--total=%d" : "--workers=%d", local_workers);
    free(program);
    for (int i = 0; i < hosts->count; i++) {
        const struct host *host = &hosts->items[i];
        if (!host_is_reached_by_ssh(host))
            continue;
        words_add(&words, ":");
        add_place(&words, host, 1);
        add_ranks(&words, setup.play, host->program, 1);
        words_add(&words, "--workers=%d", host->workers);
    }
    return start(setup, &words, reach);
}

pid_t mpirun_start_test(struct mpirun_setup setup, const struct host *host)
{
    struct words words = begin_command(REACH_BY_SSH);
    add_place(&words, host, 1);
    words_split(&words, "-n 1");
    words_add(&words, "%s", host->program);
    words_split(&words, "rank --answer");
    return start(setup, &words, REACH_BY_SSH);
}
