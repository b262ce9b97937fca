/* Turns an experiment's open matches into orders, and reports into journal records and tallies. It
 * joins the schedule to the stored results, and knows no MPI or clock. */
#ifndef MARATHON_MPI_FOREMAN_H
#define MARATHON_MPI_FOREMAN_H

#include "results/store/journal.h"
#include "results/store/store.h"
#include "tourney/schedule.h"

/* A zeroed one is closed. */
struct foreman {
    struct experiment *experiment;
    struct journal *journal;
    struct schedule *schedule; /* a job's number is its match's row */
    struct match_notes *notes; /* by row */
    struct strike *strikes;
    int strike_count;
    int64_t trials_reported;
    double seconds_reported;
};

/* Takes up the store's shard. `hosts` is as for schedule_open. */
bool foreman_open(struct foreman *foreman, struct store *store, struct journal *journal,
                  const int *hosts, int worker_count, struct error *error);
void foreman_close(struct foreman *foreman);

/* Sets `order` to the worker's next one. False if there is none for it now. */
bool foreman_order(struct foreman *foreman, int worker, struct bytes *order);

/* Takes the report on the worker's oldest order. */
void foreman_take_report(struct foreman *foreman, int worker, struct reader report);

#endif
