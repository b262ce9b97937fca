/* Ranks in one process, without MPI. The master runs its own loop. Whenever it finds no message,
 * the other ranks get a turn, in which a test steps real worker ranks or plays their part. */
#ifndef MARATHON_TESTS_SUPPORT_FAKE_TRANSPORT_H
#define MARATHON_TESTS_SUPPORT_FAKE_TRANSPORT_H

#include "mpi/link/transport.h"

struct fake_rank {
    struct transport transport;
    bool is_cut; /* all that it sends or is sent is lost */
    struct fake_message *first, *last, *taken;
};

struct fake_network {
    struct fake_rank *ranks;
    void (*turn)(void *context);
    void *context;
    int64_t messages, bytes; /* that the master has sent or been sent */
};

void fake_network_open(struct fake_network *network, int size, void (*turn)(void *context),
                       void *context);
void fake_network_close(struct fake_network *network);

#endif
