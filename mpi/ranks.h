/* The loops that play a results file: in one process, or as the master and the workers of a job. */
#ifndef MARATHON_MPI_RANKS_H
#define MARATHON_MPI_RANKS_H

#include "mpi/director.h"
#include "mpi/post.h"

/* Needs no MPI. */
void solo_play(struct play *play);

/* Leaves the workers ready for another play, unless it ends in PHASE_BROKEN. */
void master_play(struct post *post, struct play *play);

/* Serves the master until it says to quit. False if it fell silent instead. */
bool worker_serve(struct post *post, struct registry *registry);

/* What must be equal on every host: the version, and the revision of all that is built in. Release
 * it with free(). */
char *build_describe(const struct registry *registry);

#endif
