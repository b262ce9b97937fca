/* Starts Open MPI's mpirun with the settings that suit a supervised job. */
#ifndef MARATHON_MPI_MPIRUN_H
#define MARATHON_MPI_MPIRUN_H

#include "mpi/director.h"
#include "mpi/hosts.h"

/* Starts the master and the workers of job_run, with `output` for all that they print. `scratch` is
 * an empty folder. -1 on failure, which is in the play's snapshot. */
struct mpirun_setup {
    struct play *play;
    const struct hosts *hosts;
    const char *scratch;
    int output;
};

pid_t mpirun_start_job(struct mpirun_setup setup, int workers);

/* Starts only a process that prints the host's answer, to see whether Open MPI gets through. */
pid_t mpirun_start_test(struct mpirun_setup setup, const struct host *host);

/* Whether a line of mpirun's output is a known false alarm. */
bool mpirun_is_noise(const char *line);

#endif
