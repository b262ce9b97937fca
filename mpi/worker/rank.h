/* A worker rank. It holds its host's workers, passes orders down and replies up, and sends one sign
 * of life for them all. */
#ifndef MARATHON_MPI_WORKER_RANK_H
#define MARATHON_MPI_WORKER_RANK_H

#include "engines/catalog/registry.h"
#include "mpi/link/transport.h"

struct rank_options {
    const struct registry *registry;
    int workers;                /* that it offers; the master settles how many it holds */
    bool is_users;              /* the user's own mpirun or srun started it */
    const char *const *program; /* a worker's command, followed by NULL; NULL for this program */
};

/* Serves the master until it says to quit. False if it fell silent instead. */
bool worker_rank_serve(struct transport *transport, struct rank_options options);

/* The same, a step at a time. None waits. */
enum rank_step { RANK_IDLE, RANK_BUSY, RANK_DISMISSED, RANK_ORPHANED };
struct worker_rank *worker_rank_open(struct transport *transport, struct rank_options options);
enum rank_step worker_rank_step(struct worker_rank *rank);
void worker_rank_close(struct worker_rank *rank);

#endif
