/* Ranks in one process, without MPI. The master runs its own loop. Whenever it finds no message,
 * the other ranks get a turn, in which a worker rank is stepped, or a test plays its part. */
#ifndef MARATHON_MPI_LINK_LOOPBACK_H
#define MARATHON_MPI_LINK_LOOPBACK_H

#include "mpi/link/transport.h"

struct loopback_rank {
    struct transport transport;
    struct loopback_message *first, *last, *taken;
};

struct loopback {
    struct loopback_rank *ranks;
    void (*turn)(void *context);
    void *context;
    int64_t messages; /* that the master has sent or been sent */
};

void loopback_open(struct loopback *loopback, int size, void (*turn)(void *context), void *context);
void loopback_close(struct loopback *loopback);

#endif
