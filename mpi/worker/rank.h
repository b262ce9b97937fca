/* The loop of a worker rank. */
#ifndef MARATHON_MPI_WORKER_RANK_H
#define MARATHON_MPI_WORKER_RANK_H

#include "engines/catalog/registry.h"
#include "mpi/link/transport.h"

/* Serves the master until it says to quit. False if it fell silent instead. */
bool worker_serve(struct transport *transport, struct registry *registry);

#endif
