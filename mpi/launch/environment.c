#include "mpi/launch/environment.h"

#include "base/text.h"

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

int environment_task_count(void)
{
    int64_t others = is_srun_task() ? variable("SLURM_STEP_NUM_TASKS", 1) : variable("PMI_SIZE", 1);
    return (int)variable("OMPI_COMM_WORLD_SIZE", others);
}

bool environment_has_started(void)
{
    return getenv("OMPI_COMM_WORLD_SIZE") || (is_srun_task() && getenv("PMIX_RANK"));
}

bool environment_is_follower(void)
{
    int64_t others = is_srun_task() ? variable("SLURM_PROCID", 0) : variable("PMI_RANK", 0);
    return environment_task_count() > 1 && variable("OMPI_COMM_WORLD_RANK", others) > 0;
}

bool environment_check(int world_size, struct error *error)
{
    int tasks = environment_task_count();
    bool can_meet = getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK");
    if (tasks == 1 || (world_size ? world_size > 1 : can_meet))
        return true;
    error_set(error, "each of these %d tasks would be its own master; ", tasks);
    if (is_srun_task())
        return error_append(error, "use srun --mpi=pmix, or leave out srun: marathon starts the "
                                   "ranks itself");
    return error_append(error, "use the mpirun of the Open MPI that Marathon was built with, or "
                               "leave it out: marathon starts the ranks itself");
}

int environment_slurm_cpus(void)
{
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
    return total;
}

bool environment_is_on_one_host(void)
{
    return variable("OMPI_COMM_WORLD_LOCAL_SIZE", 0) == variable("OMPI_COMM_WORLD_SIZE", -1);
}

bool environment_spans_nodes(void)
{
    /* A shell from salloc may be on none of the job's nodes. */
    return getenv("SLURM_JOB_ID") &&
           (variable("SLURM_JOB_NUM_NODES", 0) != 1 || !getenv("SLURMD_NODENAME"));
}
