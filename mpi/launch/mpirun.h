/* Starts Open MPI's or MPICH's mpirun with the settings that suit a supervised launch. */
#ifndef MARATHON_MPI_LAUNCH_MPIRUN_H
#define MARATHON_MPI_LAUNCH_MPIRUN_H

#include "base/process.h"
#include "mpi/launch/hosts.h"
#include "mpi/master/session.h"

struct mpirun_setup {
    struct play *play;
    const struct hosts *hosts;
    const char *scratch; /* a folder that lasts as long as the launch */
    int output;          /* the descriptor for all that is printed */
    bool is_loud;        /* MPI says all that it has to say */
};

/* How a launch gets to other hosts. */
enum reach { REACH_NO_HOST, REACH_BY_SSH, REACH_BY_SLURM };

/* As in process_setup. */
struct mpirun_environment {
    struct words defaults, settings;
};

/* Starts the master and the workers of launch_run. -1 on failure, which is in the play's status. */
pid_t mpirun_start_ranks(struct mpirun_setup setup, int workers);

/* Starts only a process that prints the host's answer, to see whether Open MPI gets through. */
pid_t mpirun_start_test(struct mpirun_setup setup, const struct host *host);

#endif
