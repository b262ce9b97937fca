/* Under `mpirun -n 2`: the CPU seconds that MPI costs the master for each message that it sends or
 * receives, with bodies of 1,000 bytes. */
#include "base/clock.h"
#include "mpi/link/transport.h"

#include <stdio.h>
#include <string.h>

enum { ROUNDS = 3000, SIZE = 1000 };

int main(void)
{
    struct transport transport;
    struct bytes body = {0};
    struct message message;
    double total = 0;
    memset(bytes_extend(&body, SIZE), 0, SIZE);
    transport_open(&transport, true);
    bool is_master = transport.rank == MASTER_RANK;
    for (int round = 0; round < ROUNDS; round++) {
        double start = clock_cpu();
        if (is_master)
            transport_send(&transport, 1, MESSAGE_ORDERS, &body);
        total += clock_cpu() - start;
        /* Only the poll that finds the message is counted. */
        for (start = clock_cpu(); !transport_receive(&transport, &message); start = clock_cpu())
            clock_sleep(20e-6);
        total += clock_cpu() - start;
        if (!is_master)
            transport_send(&transport, MASTER_RANK, MESSAGE_REPLIES, &body);
    }
    if (is_master)
        printf("%g\n", total / (2 * ROUNDS));
    bytes_free(&body);
    transport_close(&transport);
    return 0;
}
