/* What the master and a worker say to each other about batches, and the playing of an order.
 *
 * An order is the seconds after which the worker hands back what it has not begun, then tasks. Its
 * report is a crash, or a harvest for each task that was begun. */
#ifndef MARATHON_MPI_ORDER_H
#define MARATHON_MPI_ORDER_H

#include "tourney/player.h"

/* A trial that took the playing process with it. */
struct crash {
    int64_t task; /* its place in the order */
    int64_t trial;
    const char *cause;
};

enum report_kind { REPORT_HARVESTS, REPORT_CRASH };

void report_put_crash(struct bytes *report, struct crash crash);

/* Reads the kind, and the crash if it is one. Harvests follow, each as a block. */
enum report_kind report_begin(struct reader *report, struct crash *crash);

/* Where in an order a player is. */
struct order_position {
    volatile int64_t task, trial;
};

/* Appends the report. An order without tasks closes the outside engines. */
void order_play(struct player *player, struct reader order, struct budget *budget,
                struct order_position *position, struct bytes *report);

#endif
