#include "mpi/launch/openmpi/settings.h"

#include "base/file.h"
#include "mpi/launch/environment.h"
#include "mpi/launch/openmpi/remote_daemon.h"
#include "mpi/link/network.h"

#include <string.h>

/* Open MPI 4 and 5 each ignore the other's names. The environment overrides all of them. */
static const char always[] =
    "OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 "
    /* Messages are few, so TCP is enough, and a killed launch leaves no shared memory. */
    "OMPI_MCA_btl=self,tcp PMIX_MCA_gds=hash OMPI_MCA_rtc=^hwloc PRTE_MCA_rtc=^hwloc "
    "PRTE_MCA_pmix_hwloc_shared_memory=0 OMPI_MCA_odls_base_sigkill_timeout=0";

/* The supervisor says what went wrong, once. */
static const char quiet[] =
    "OMPI_MCA_orte_execute_quiet=1 PRTE_MCA_prte_execute_quiet=1 OMPI_MCA_opal_signal=";

/* These override the environment, since the remote daemons depend on them. */
static const char with_remote_daemons[] =
    "OMPI_MCA_plm=rsh OMPI_MCA_ras=^slurm OMPI_MCA_plm_rsh_no_tree_spawn=1 "
    "PRTE_MCA_plm=ssh PRTE_MCA_ras=^slurm PRTE_MCA_plm_ssh_no_tree_spawn=1 "
    /* A remote daemon's ssh lasts as long as the launch, and the aliases are in no name server. */
    "OMPI_MCA_plm_rsh_num_concurrent=65536 OMPI_MCA_if_base_do_not_resolve=1 "
    "PRTE_MCA_plm_ssh_num_concurrent=65536 PRTE_MCA_prte_do_not_resolve=1";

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

/* Open MPI takes Slurm's tasks for its slots, and deals ranks by them. With two on every node, the
 * round of one for each node ends on the first, beside the master. */
static void use_slurm(struct words *settings, const struct play *play)
{
    words_add(settings, "SLURM_TASKS_PER_NODE=2(x%d)", environment_slurm_nodes());
    words_add(settings, SUPERVISOR_VARIABLE "=%s", play->lock->owner.host);
}

bool openmpi_choose_settings(struct mpirun_setup setup, enum reach reach,
                             struct mpirun_environment *environment)
{
    words_split(&environment->defaults, always);
    if (!setup.is_loud)
        words_split(&environment->defaults, quiet);
    if (reach == REACH_BY_SSH)
        return use_remote_daemons(&environment->settings, setup);
    if (reach == REACH_BY_SLURM)
        use_slurm(&environment->settings, setup.play);
    else
        words_split(&environment->defaults,
                    "OMPI_MCA_plm=isolated OMPI_MCA_ras=^slurm PRTE_MCA_ras=^slurm");
    return true;
}
