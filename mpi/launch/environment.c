#include "mpi/launch/environment.h"

#include "base/text.h"
#include "mpi/launch/hosts.h"
#include "mpi/link/library.h"

#include <stdlib.h>

/* Slurm numbers its batch and interactive steps from here. */
#define FIRST_SPECIAL_STEP 0xfffffff0

static int64_t variable(const char *name, int64_t otherwise)
{
    const char *text = getenv(name);
    int64_t value = 0;
    return text && text_to_integer(text, &value) ? value : otherwise;
}

/* A shell from `srun --pty` is one task of a step that may have more, and nothing runs in those. */
static bool is_srun_task(void)
{
    int64_t step = variable("SLURM_STEP_ID", -1);
    return step >= 0 && step < FIRST_SPECIAL_STEP && !getenv("SLURM_PTY_PORT");
}

/* MPICH's mpiexec starts its daemons by srun, so its own count comes before Slurm's. A shell from
 * `srun --pty` may hold the count of its step. */
static bool has_pmi(void)
{
    return getenv("PMI_SIZE") && (!getenv("SLURM_PTY_PORT") || getenv("MPI_LOCALNRANKS"));
}

/* What the nearest launcher says, by the variable that each has for it. */
static int64_t launcher_says(const char *open_mpi, const char *pmi, const char *srun,
                             int64_t otherwise)
{
    if (getenv(open_mpi))
        return variable(open_mpi, otherwise);
    if (has_pmi())
        return variable(pmi, otherwise);
    return is_srun_task() ? variable(srun, otherwise) : otherwise;
}

int environment_task_count(void)
{
    return (int)launcher_says("OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS", 1);
}

bool environment_has_started(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || (is_srun_task() && getenv("PMIX_RANK")) ||
           (has_pmi() && !library_is_open_mpi());
}

bool environment_is_follower(void)
{
    return environment_task_count() > 1 &&
           launcher_says("OMPI_COMM_WORLD_RANK", "PMI_RANK", "SLURM_PROCID", 0) > 0;
}

bool environment_check(int world_size, struct error *error)
{
    int tasks = environment_task_count();
    bool is_open_mpi = library_is_open_mpi();
    /* Open MPI would abort if it were started to find out. */
    bool may_meet = !is_open_mpi || getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK");
    if (tasks == 1 || (world_size ? world_size > 1 : may_meet))
        return true;
    error_set(error, "each of these %d tasks would be its own master; ", tasks);
    if (is_srun_task())
        return error_append(
            error, "use srun --mpi=%s, or leave out srun: marathon starts the ranks itself",
            is_open_mpi ? "pmix" : "pmi2");
    return error_append(error,
                        "use the %s that Marathon was built with, or leave it out: marathon starts "
                        "the ranks itself",
                        is_open_mpi ? "mpirun of the Open MPI" : "mpiexec of the MPICH");
}

int environment_cpus_here(void)
{
    int64_t cpus = getenv("SLURM_JOB_ID") ? variable("SLURM_CPUS_ON_NODE", 0) : 0;
    /* For a step with --exact, Slurm 22.05 gives its tasks there, and not its CPUs. */
    if (is_srun_task() && variable("SLURM_CPUS_PER_TASK", 0) > cpus)
        cpus = variable("SLURM_CPUS_PER_TASK", 0);
    return cpus > 0 ? (int)cpus : host_cores();
}

int environment_cpus(void)
{
    if (is_srun_task())
        return environment_cpus_here();
    if (environment_has_started()) /* mpirun may have bound it to fewer */
        return host_cores() < environment_cpus_here() ? host_cores() : environment_cpus_here();
    /* As in "16(x2),8": two nodes with 16, and one with 8. */
    const char *text = getenv("SLURM_JOB_ID") ? getenv("SLURM_JOB_CPUS_PER_NODE") : NULL;
    int total = 0;
    while (text) {
        char *end = NULL;
        long cpus = strtol(text, &end, 10);
        if (end[0] == '(' && end[1] == 'x') {
            cpus *= strtol(end + 2, &end, 10);
            end += *end == ')';
        }
        total += (int)cpus;
        text = *end == ',' ? end + 1 : NULL;
    }
    return total > 0 ? total : host_cores();
}

bool environment_is_on_one_host(void)
{
    return variable("OMPI_COMM_WORLD_LOCAL_SIZE", 0) == variable("OMPI_COMM_WORLD_SIZE", -1);
}

int environment_slurm_nodes(void)
{
    if (!getenv("SLURM_JOB_ID") || is_srun_task())
        return 0;
    int nodes = (int)variable("SLURM_JOB_NUM_NODES", 1);
    /* A shell from salloc may be on none of the job's nodes. */
    return nodes == 1 && getenv("SLURMD_NODENAME") ? 0 : nodes;
}
