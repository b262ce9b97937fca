/* The loops that play a results file: in one process, or as the master of a launch. */
#ifndef MARATHON_MPI_MASTER_LOOP_H
#define MARATHON_MPI_MASTER_LOOP_H

#include "mpi/master/session.h"
#include "mpi/worker/rank.h"

/* These need no MPI. The first plays in this very process, and the second is its own worker rank.
 */
void one_process_play(struct play *play);
void lone_rank_play(struct play *play, struct rank_options options);

/* Leaves the workers ready for another play, unless it ends in PHASE_BROKEN. */
void master_play(struct transport *transport, struct play *play);

#endif
