/* Turns an experiment's open matches into orders, and replies into journal records and tallies. It
 * joins the schedule to the stored results, and knows no MPI or clock. */
#ifndef MARATHON_MPI_MASTER_DISPATCH_H
#define MARATHON_MPI_MASTER_DISPATCH_H

#include "mpi/link/order.h"
#include "results/store/journal.h"
#include "results/store/store.h"
#include "tourney/schedule/schedule.h"

/* A zeroed one is closed. */
struct dispatcher {
    struct experiment *experiment;
    struct checkpoints *checkpoints;
    struct journal *journal;
    struct schedule *schedule; /* a match's number is its match's row */
    struct match_notes *notes; /* by row */
    struct strike *strikes;
    int strike_count;
    int worker_count;
    const char **host_names; /* by worker, if the caller sets them, for the journal */
    double *began_at;        /* by worker: its oldest order */
    int64_t trials_reported;
    double seconds_reported; /* by the wall clock, since an agent may use little CPU here */
    struct bytes scratch;
};

/* Takes up the store's shard. `hosts` is as for schedule_open. */
bool dispatcher_open(struct dispatcher *dispatcher, struct store *store, struct journal *journal,
                     const int *hosts, int worker_count, struct error *error);
void dispatcher_close(struct dispatcher *dispatcher);

/* Sets `order` to the worker's next one. False if there is none for it now. */
bool dispatcher_order(struct dispatcher *dispatcher, int worker, double now, struct bytes *order);

/* Takes a checkpoint, or the reply to the worker's oldest order. */
enum reply_kind dispatcher_take_reply(struct dispatcher *dispatcher, int worker, double now,
                                      struct reader reply);

/* Until all is played, going by the `elapsed` seconds of play so far. NaN until that is known. */
double dispatcher_seconds_left(const struct dispatcher *dispatcher, double now, double elapsed);

#endif
