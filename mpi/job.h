/* One launch of mpirun, watched from outside MPI until it has ended and nothing of it is left. */
#ifndef MARATHON_MPI_JOB_H
#define MARATHON_MPI_JOB_H

#include "mpi/director.h"
#include "mpi/hosts.h"

/* The workers are those of the hosts that are not lost or, if there are none, `workers` here or in
 * the Slurm job. The play's snapshot is the master's last, and says how it ended. If the job does
 * not start, the hosts that Open MPI cannot use are marked. */
void job_run(struct play *play, struct hosts *hosts, int workers);

/* What each rank of that job runs, and the keeper on each host. `token` is that of the lock's
 * owner. */
bool job_serve(struct play *play, uint64_t token);

#endif
