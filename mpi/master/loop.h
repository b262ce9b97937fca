/* The loops that play a results file: in one process, or as the master of a launch. */
#ifndef MARATHON_MPI_MASTER_LOOP_H
#define MARATHON_MPI_MASTER_LOOP_H

#include "mpi/link/transport.h"
#include "mpi/master/session.h"

/* Needs no MPI. */
void one_process_play(struct play *play);

/* Leaves the workers ready for another play, unless it ends in PHASE_BROKEN. */
void master_play(struct transport *transport, struct play *play);

#endif
