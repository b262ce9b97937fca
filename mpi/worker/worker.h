/* A worker: the process that plays. It speaks no MPI, only to the rank that started it. The first
 * message that it gets is a greeting, and its first answer is empty, or says why it cannot play. */
#ifndef MARATHON_MPI_WORKER_WORKER_H
#define MARATHON_MPI_WORKER_WORKER_H

#include "base/child.h"
#include "tourney/play/batch_runner.h"

/* Tells plugins and outside engines which of its host's workers this process is, from 0, in the
 * variables MARATHON_WORKER and MARATHON_HOST_WORKERS. */
void worker_set_number(int number, int on_host);

enum wish { WISH_PLAY, WISH_WRAP_UP, WISH_HALT }; /* see MESSAGE_WRAP_UP and MESSAGE_HALT */

/* Memory that a worker and its rank share, so that it outlives a crash. */
struct worker_state {
    volatile int64_t batch, trial; /* being played; the batch is its place in the order, or -1 */
    volatile int64_t polls;
    volatile enum wish wish;
};

struct greeting {
    int number, on_host;
    int state_file; /* a descriptor, which holds its worker_state at this offset */
    int64_t state_offset;
    double memory; /* its share of the host's, in bytes */
};

/* The whole life of the program, after which it should exit. */
void worker_serve(struct registry *registry);

/* Where an order is played. */
struct order_player {
    struct batch_runner *runner;
    struct budget *budget;
    struct worker_state *state;
    void (*send)(void *context, const struct bytes *reply); /* for checkpoints, then the reply */
    void *context;
};

/* An order without batches closes the outside engines. */
void worker_play_order(struct order_player player, struct reader order);

#endif
