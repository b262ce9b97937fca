/* The workers that a rank holds. It starts them, passes on their orders and replies, and watches
 * them. One that dies, is stopped, or spends too long without polling is answered for, and its next
 * order starts another. */
#ifndef MARATHON_MPI_WORKER_WORKERS_H
#define MARATHON_MPI_WORKER_WORKERS_H

#include "base/awake_clock.h"
#include "base/process.h"
#include "mpi/link/setup.h"
#include "mpi/worker/worker.h"

/* A zeroed one is closed. */
struct workers {
    const char *const *program;
    struct worker_share share;
    struct setup setup;
    struct held_worker *items;
    struct pollfd *sockets;
    int state_file;
    char *states; /* a page for each */
    enum wish wish;
    struct awake_clock clock;
    double halted_at, check_at;

    struct bytes replies; /* a bundle, which the caller sends and empties */
    bool has_failed;      /* no worker can play here */
    struct error error;
};

/* Starts none yet. `program` is as in struct rank_options. */
void workers_open(struct workers *workers, const char *const *program, struct worker_share share,
                  struct reader setup);
void workers_close(struct workers *workers);

/* Starts a worker, unless it runs. */
void workers_start(struct workers *workers, int number);

void workers_give_order(struct workers *workers, int number, struct reader order);
void workers_wish(struct workers *workers, enum wish wish);

/* Waits up to `seconds` for replies, and sees to the workers that are lost. */
void workers_tend(struct workers *workers, double seconds);

bool workers_are_all_busy(const struct workers *workers);

#endif
