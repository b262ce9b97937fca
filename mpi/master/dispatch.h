/* Turns an experiment's open matches into orders, and replies into journal records and tallies. It
 * joins the schedule to the stored results, and knows no MPI or clock. */
#ifndef MARATHON_MPI_MASTER_DISPATCH_H
#define MARATHON_MPI_MASTER_DISPATCH_H

#include "results/store/journal.h"
#include "results/store/store.h"
#include "tourney/schedule/schedule.h"

/* A zeroed one is closed. */
struct dispatcher {
    struct experiment *experiment;
    struct journal *journal;
    struct schedule *schedule; /* a match's number is its match's row */
    struct match_notes *notes; /* by row */
    struct strike *strikes;
    int strike_count;
    int64_t trials_reported;
    double seconds_reported;
};

/* Takes up the store's shard. `hosts` is as for schedule_open. */
bool dispatcher_open(struct dispatcher *dispatcher, struct store *store, struct journal *journal,
                     const int *hosts, int worker_count, struct error *error);
void dispatcher_close(struct dispatcher *dispatcher);

/* Sets `order` to the worker's next one. False if there is none for it now. */
bool dispatcher_order(struct dispatcher *dispatcher, int worker, struct bytes *order);

/* Takes the reply on the worker's oldest order. */
void dispatcher_take_reply(struct dispatcher *dispatcher, int worker, struct reader reply);

#endif
