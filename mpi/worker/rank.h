/* The loop of a worker rank. */
#ifndef MARATHON_MPI_WORKER_RANK_H
#define MARATHON_MPI_WORKER_RANK_H

#include "engines/catalog/registry.h"
#include "mpi/link/transport.h"

/* Serves the master until it says to quit. False if it fell silent instead. */
bool worker_serve(struct transport *transport, struct registry *registry);

/* The same, a step at a time. */
enum rank_step { RANK_IDLE, RANK_BUSY, RANK_DISMISSED, RANK_ORPHANED };
struct worker_rank *worker_rank_open(struct transport *transport, struct registry *registry);
enum rank_step worker_rank_step(struct worker_rank *worker);
void worker_rank_close(struct worker_rank *worker);

#endif
