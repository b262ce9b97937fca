/* Decides which trials are played next, and by whom. Knows no MPI, clock or file.
 *
 * A worker is given an order: enough batches, of one match or of many, to last about
 * schedule_order_seconds by their measured cost. The match that is least far along goes first, so
 * all advance together. A worker with short orders gets a second in advance, and never waits. */
#ifndef MARATHON_TOURNEY_SCHEDULE_SCHEDULE_H
#define MARATHON_TOURNEY_SCHEDULE_SCHEDULE_H

#include "tourney/model/experiment.h"
#include "tourney/schedule/occupancy.h"

struct leased_batch {
    int match;
    int64_t first, count;
    struct backlog_entry *entry;
};

struct order {
    struct leased_batch *batches;
    int count;      /* an order without batches tells a worker to close its engines */
    double seconds; /* estimated */
};

/* A match, as far as the schedule needs to know it. */
struct match_plan {
    int64_t target; /* how far along it is, is counted against this */
    struct demand demand;
    bool sticky;          /* costly to begin, so a worker stays with it for a while */
    double cost_of_trial; /* in seconds, or 0 if unknown */
    int seats;
};

/* `hosts[worker]` numbers each worker's host, from 0. The settings outlive the schedule. */
struct schedule *schedule_open(const struct settings *settings, const int *hosts, int worker_count);
void schedule_close(struct schedule *schedule);

/* Adds a match, at any time, and returns its number. It has no trials until it is aimed. */
int schedule_add(struct schedule *schedule, struct match_plan plan);

/* Sets the trials that a match still needs. They may end sooner than before, and may move on once
 * all before them are finished. */
void schedule_aim(struct schedule *schedule, int match, struct trial_range wanted);

/* Notes trials in that range that are finished already, in rising order, before any is leased. */
void schedule_skip(struct schedule *schedule, int match, struct trial_range finished);

/* Leases an order to `worker`. NULL if it has enough, or nothing can be handed out now. */
const struct order *schedule_lease(struct schedule *schedule, int worker);

/* The orders that a worker holds: 0, 1 or 2. It plays them in the order given. */
int schedule_orders_held(const struct schedule *schedule, int worker);
const struct order *schedule_oldest_order(const struct schedule *schedule, int worker);

/* What became of a batch. Trials that were not finished are handed out again. */
struct batch_progress {
    int64_t finished;
    double seconds;
};

/* Ends a worker's oldest order, with a result for each batch, or NULL if none was finished. */
void schedule_finish(struct schedule *schedule, int worker, const struct batch_progress *results);

/* Takes back all that a worker holds. It is leased nothing more. */
void schedule_lose(struct schedule *schedule, int worker);

/* True when no match needs a trial. Orders past a stop may still be out. */
bool schedule_is_done(const struct schedule *schedule);

double schedule_order_seconds(const struct schedule *schedule);

/* Estimated seconds, for one worker, of the trials that have not been handed out. */
double schedule_seconds_left(const struct schedule *schedule);

/* Likewise of the orders that a worker holds. */
double schedule_seconds_held(const struct schedule *schedule, int worker);

#endif
