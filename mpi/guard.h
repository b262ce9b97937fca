/* Plays orders in a child process. When an MPI job dies, nothing says which trial killed it. So
 * once a launch has died, the next plays behind guards: a crash or an endless loop then takes only
 * the child, and the trial is known. */
#ifndef MARATHON_MPI_GUARD_H
#define MARATHON_MPI_GUARD_H

#include "mpi/order.h"

/* `player` has played nothing, and each child gets a copy of it. A child that shows no sign of life
 * for `patience` seconds is killed. */
struct guard *guard_open(struct player *player, double patience);
void guard_close(struct guard *guard);

/* As order_play. The budget is polled while the child plays. */
void guard_play(struct guard *guard, struct reader order, struct budget *budget,
                struct bytes *report);

#endif
