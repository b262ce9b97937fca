/* The environment in which Open MPI's mpirun suits a supervised launch. */
#ifndef MARATHON_MPI_LAUNCH_OPENMPI_SETTINGS_H
#define MARATHON_MPI_LAUNCH_OPENMPI_SETTINGS_H

#include "mpi/launch/mpirun.h"

/* False on failure, which is in the play's status. */
bool openmpi_choose_settings(struct mpirun_setup setup, enum reach reach,
                             struct mpirun_environment *environment);

#endif
