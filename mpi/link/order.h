/* What the master and a worker say to each other about batches, and the playing of an order.
 *
 * An order is the seconds after which the worker hands back what it has not begun, then batches.
 * Its reply is a crash, or a result for each batch that was begun. */
#ifndef MARATHON_MPI_LINK_ORDER_H
#define MARATHON_MPI_LINK_ORDER_H

#include "tourney/play/batch_runner.h"

/* A trial that took the playing process with it. */
struct crash {
    int64_t batch; /* its place in the order */
    int64_t trial;
    const char *cause;
};

enum reply_kind { REPLY_RESULTS, REPLY_CRASH };

void reply_put_crash(struct bytes *reply, struct crash crash);

/* Reads the kind, and the crash if it is one. Results follow, each as a block. */
enum reply_kind reply_begin(struct reader *reply, struct crash *crash);

/* Where in an order a worker is. */
struct order_position {
    volatile int64_t batch, trial;
};

/* Appends the reply. An order without batches closes the outside engines. */
void order_play(struct batch_runner *runner, struct reader order, struct budget *budget,
                struct order_position *position, struct bytes *reply);

#endif
