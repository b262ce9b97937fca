/* One launch of mpirun, watched from outside MPI until it has ended and nothing of it is left. */
#ifndef MARATHON_MPI_LAUNCH_SUPERVISE_H
#define MARATHON_MPI_LAUNCH_SUPERVISE_H

#include "mpi/launch/hosts.h"
#include "mpi/master/session.h"

/* The workers are those of the hosts that are not lost or, if there are none, `workers` here or in
 * the Slurm job. The play's status is the master's last, and says how it ended. If the launch
 * does not start, the hosts that Open MPI cannot use are marked. */
void launch_run(struct play *play, struct hosts *hosts, int workers);

/* What each rank of that launch runs, and the remote daemon on each host. `token` is that of the
 * lock's owner. */
bool launch_serve(struct play *play, uint64_t token);

#endif
