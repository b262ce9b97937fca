/* What has started this process, and what Slurm has given it. */
#ifndef MARATHON_MPI_LAUNCH_ENVIRONMENT_H
#define MARATHON_MPI_LAUNCH_ENVIRONMENT_H

#include "base/error.h"

/* The tasks that mpirun or srun has started, this one included. 1 if it was started alone. */
int environment_task_count(void);

/* True under mpirun, even with one task. */
bool environment_has_started(void);

/* True in all tasks but the first, which alone prints messages. */
bool environment_is_follower(void);

/* Fails, with the fix, if the tasks cannot find each other, so that each would be its own master.
 * `world_size` is MPI's count, or 0 before MPI is started. */
bool environment_check(int world_size, struct error *error);

/* The CPUs that Slurm has given on this host, to the job or to the step that this process is a task
 * of. Outside Slurm, those that it may run on. */
int environment_cpus_here(void);

/* The CPUs that a run may use: in a Slurm job, all of the job's. A task of srun or mpirun has only
 * its own. */
int environment_cpus(void);

/* True in a task of an mpirun that has started all of them on this host. */
bool environment_is_on_one_host(void);

/* The nodes of the Slurm job that a run may use; 0 if it has only this host. */
int environment_slurm_nodes(void);

#endif
