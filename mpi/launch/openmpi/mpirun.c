#include "mpi/launch/openmpi/mpirun.h"

#include "base/file.h"
#include "base/process.h"
#include "mpi/launch/environment.h"
#include "mpi/launch/openmpi/remote_daemon.h"
#include "mpi/link/network.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef BUILT_WITH_MPIRUN
#define BUILT_WITH_MPIRUN ""
#endif

/* Open MPI 4 and 5 each ignore the other's names. The environment overrides all of them. */
static const char always[] =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
    /* Messages are few, so TCP is enough, and a killed launch leaves no shared memory. */
    "OMPI_MCA_btl=self,tcp PMIX_MCA_gds=hash OMPI_MCA_rtc=^hwloc PRTE_MCA_rtc=^hwloc "
    "PRTE_MCA_pmix_hwloc_shared_memory=0 "
    /* The supervisor says what went wrong, once. */
    "OMPI_MCA_orte_execute_quiet=1 PRTE_MCA_prte_execute_quiet=1 OMPI_MCA_opal_signal= "
    "OMPI_MCA_odls_base_sigkill_timeout=0";

/* These override the environment, since the remote daemons depend on them. */
static const char with_remote_daemons[] =
    "OMPI_MCA_plm=rsh OMPI_MCA_ras=^slurm OMPI_MCA_plm_rsh_no_tree_spawn=1 "
    "PRTE_MCA_plm=ssh PRTE_MCA_ras=^slurm PRTE_MCA_plm_ssh_no_tree_spawn=1 "
    /* A remote daemon's ssh lasts as long as the launch, and the aliases are in no name server. */
    "OMPI_MCA_plm_rsh_num_concurrent=65536 OMPI_MCA_if_base_do_not_resolve=1 "
    "PRTE_MCA_plm_ssh_num_concurrent=65536 PRTE_MCA_prte_do_not_resolve=1";

static const char *mpirun_path(void)
{
    const char *chosen = getenv("MARATHON_MPIRUN");
    if (chosen && *chosen)
        return chosen;
    return access(BUILT_WITH_MPIRUN, X_OK) == 0 ? BUILT_WITH_MPIRUN : "mpirun";
}

/* None if a host saw an address that is not ours, as through a jump host. */
static void choose_interfaces(struct words *settings, const struct hosts *hosts)
{
    struct bytes list = {0};
    bool is_known = true;
    for (int i = 0; is_known && i < hosts->count; i++)
        if (host_is_reached_by_ssh(&hosts->items[i]))
            is_known = network_add_interface(&list, hosts->items[i].our_address);
    words_add(settings, INTERFACES_VARIABLE "=%s", is_known ? bytes_text(&list) : "");
    bytes_free(&list);
}

static bool use_remote_daemons(struct words *settings, struct mpirun_setup setup)
{
    const char *script = pool_format(&settings->pool, "%s/reach", setup.scratch);
    struct error *error = &setup.play->status.error;
    if (strpbrk(script, " :"))
        return error_fail(error, "Open MPI cannot use a TMPDIR with a space or a colon in it");
    words_split(settings, with_remote_daemons);
    words_add(settings, "OMPI_MCA_plm_rsh_agent=/bin/sh %s", script);
    words_add(settings, "PRTE_MCA_plm_ssh_agent=/bin/sh %s", script);
    choose_interfaces(settings, setup.hosts);
    return file_exists(script) ||
           remote_daemon_write_script(script, setup.hosts, setup.play->limits.patience, error);
}

static pid_t start(struct mpirun_setup setup, struct words *words, bool uses_ssh)
{
    struct error *error = &setup.play->status.error;
    struct words defaults = {0};
    struct words settings = {0};
    words_split(&defaults, always);
    bool uses_srun = setup.hosts->count == 0 && environment_spans_nodes();
    if (!uses_srun) /* which would make that folder on every node, and leave it there */
        words_add(&settings, "TMPDIR=%s", setup.scratch);
    if (!uses_ssh && !uses_srun)
        words_split(&defaults, "OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm PRTE_MCA_ras=^slurm");
    pid_t mpirun = -1;
    if (!uses_ssh || use_remote_daemons(&settings, setup)) {
        mpirun =
            process_start((struct process_setup){words->items, &defaults, &settings,
                                                 .output = setup.output, .errors = setup.output},
                          error);
        if (mpirun < 0)
            error_append(error, "; install Open MPI, or play in one process with --workers 0");
    }
    words_free(&settings);
    words_free(&defaults);
    words_free(words);
    return mpirun;
}

static struct words begin_command(void)
{
    struct words words = {0};
    words_add(&words, "%s", mpirun_path());
    words_split(&words, "--oversubscribe --bind-to none");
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
    if (getenv("MARATHON_CPU"))
        words_split(words, "-x MARATHON_CPU");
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

/* The master, and a worker rank on each node, which offers its CPUs. */
static void add_nodes(struct words *words, const struct play *play, const char *program,
                      int workers)
{
    const char *nodes = getenv("SLURM_JOB_NUM_NODES");
    words_split(words, "--map-by ppr:1:node");
    add_ranks(words, play, program, 1);
    add_copies(words, play);
    words_add(words, "--total=%d", workers);
    words_add(words, ":");
    add_ranks(words, play, program, nodes ? (int)strtol(nodes, NULL, 10) : 1);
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
    struct words words = begin_command();
    if (uses_ssh) {
        words_add(&words, "-H");
        words_add(&words, "localhost:%d", local_ranks);
    }
    char *program = path_to_run_program();
    if (hosts->count == 0 && environment_spans_nodes()) {
        add_nodes(&words, setup.play, program, workers);
    } else {
        add_ranks(&words, setup.play, program, local_ranks);
        add_copies(&words, setup.play);
        words_add(&words, "--workers=%d", local_workers);
    }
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
    return start(setup, &words, uses_ssh);
}

pid_t mpirun_start_test(struct mpirun_setup setup, const struct host *host)
{
    struct words words = begin_command();
    add_place(&words, host, 1);
    words_split(&words, "-n 1");
    words_add(&words, "%s", host->program);
    words_split(&words, "rank --answer");
    return start(setup, &words, true);
}
