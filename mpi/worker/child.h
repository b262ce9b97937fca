/* Plays orders in a child process. When an MPI launch dies, nothing says which trial killed it. So
 * once a launch has died, the next plays in children: a crash or an endless loop then takes only
 * the child, and the trial is known. */
#ifndef MARATHON_MPI_WORKER_CHILD_H
#define MARATHON_MPI_WORKER_CHILD_H

#include "mpi/link/order.h"

/* `runner` has played nothing, and each child gets a copy of it. A child that shows no sign of life
 * for `patience` seconds is killed. */
struct worker_child *worker_child_open(struct batch_runner *runner, double patience);
void worker_child_close(struct worker_child *worker_child);

/* As order_play. The budget is polled while the child plays. */
void worker_child_play(struct worker_child *worker_child, struct reader order,
                       struct budget *budget, struct bytes *reply);

#endif
