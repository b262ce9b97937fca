#include "tourney/schedule/schedule.h"

#include "base/heap.h"
#include "tourney/count/count.h"
#include "tourney/schedule/backlog.h"

#include <math.h>
#include <stdlib.h>

enum {
    ORDERS_HELD = 2,
    MAX_BATCHES_IN_ORDER = 512,
    MAX_TRIALS_IN_BATCH = 1 << 20,
    GROWTH = 32, /* a batch is at most this many times the trials that its cost was measured on */
    ROUNDS = 50, /* a match is played in at least so many steps, unless they would be very short */
};

static const double shortest_batch = 0.005; /* seconds; below this, bookkeeping would show */
static const double longest_queue = 2;  /* seconds of work behind which a second order may wait */
static const double shortest_stay = 60; /* seconds that a worker stays with a sticky match */
static const double orders_per_second = 2000; /* that the master is asked to serve */

struct scheduled_match {
    struct match_plan plan;
    struct backlog backlog;
    double timed_trials, timed_seconds; /* older batches weigh less */
    bool needed;
};

struct worker {
    int host;
    struct order orders[ORDERS_HELD];
    int order_count;
    int last_match;
    double stayed; /* seconds that it has played of that match */
    struct demand held;
    bool lost;
};

struct schedule {
    const struct settings *settings;
    struct scheduled_match *matches;
    int match_count, matches_needed;
    struct heap ready; /* matches with trials to hand out, by how far along they are */
    struct worker *workers;
    struct occupancy *hosts;
    int worker_count;
    double order_seconds;
    double usual_cost; /* of a trial, in the first batch of recent matches */
    double timed_seconds_left, untimed_trials_left;
};

struct schedule *schedule_open(const struct settings *settings, const int *hosts, int worker_count)
{
    struct schedule *schedule = memory_alloc(1, sizeof *schedule);
    schedule->settings = settings;
    schedule->worker_count = worker_count;
    schedule->workers = memory_alloc(worker_count, sizeof *schedule->workers);
    schedule->hosts = memory_alloc(worker_count, sizeof *schedule->hosts);
    schedule->order_seconds = fmax(0.2, worker_count / orders_per_second);
    schedule->usual_cost = schedule->order_seconds;
    for (int i = 0; i < worker_count; i++) {
        schedule->workers[i] = (struct worker){.host = hosts[i], .last_match = -1};
        schedule->hosts[hosts[i]].cores++;
    }
    return schedule;
}

void schedule_close(struct schedule *schedule)
{
    if (!schedule)
        return;
    for (int i = 0; i < schedule->match_count; i++)
        backlog_free(&schedule->matches[i].backlog);
    for (int i = 0; i < schedule->worker_count; i++) {
        for (int held = 0; held < schedule->workers[i].order_count; held++)
            free(schedule->workers[i].orders[held].batches);
        occupancy_free(&schedule->hosts[i]);
    }
    heap_free(&schedule->ready);
    free(schedule->matches);
    free(schedule->workers);
    free(schedule->hosts);
    free(schedule);
}

static double match_cost(const struct schedule *schedule, const struct scheduled_match *match)
{
    if (match->timed_trials == 0)
        return schedule->usual_cost;
    return fmax(match->timed_seconds / match->timed_trials, 1e-8);
}

/* Bounds the batches that wait, finished, for a slow one before them. */
static struct backlog_entry next_trials(const struct schedule *schedule,
                                        const struct scheduled_match *match)
{
    return backlog_peek(&match->backlog, 64 + 16 * schedule->worker_count);
}

static double share_handed_out(const struct scheduled_match *match, struct backlog_entry next)
{
    return (double)next.first / (double)match->plan.target;
}

static void count_work_left(struct schedule *schedule, const struct scheduled_match *match,
                            double sign)
{
    double trials = fmax(0, (double)(match->backlog.limit - match->backlog.frontier));
    if (match->timed_trials > 0)
        schedule->timed_seconds_left += sign * trials * match_cost(schedule, match);
    else
        schedule->untimed_trials_left += sign * trials;
}

/* Every change to a match stands between these two, which keep the totals and the queue right. */
static struct scheduled_match *begin_change(struct schedule *schedule, int number)
{
    struct scheduled_match *match = &schedule->matches[number];
    count_work_left(schedule, match, -1);
    schedule->matches_needed -= match->needed;
    return match;
}

static void end_change(struct schedule *schedule, int number)
{
    struct scheduled_match *match = &schedule->matches[number];
    const struct backlog *backlog = &match->backlog;
    count_work_left(schedule, match, 1);
    match->needed = (backlog->oldest ? backlog->oldest->first : backlog->frontier) < backlog->limit;
    schedule->matches_needed += match->needed;
    struct backlog_entry next = next_trials(schedule, match);
    if (next.count > 0)
        heap_set(&schedule->ready, number, share_handed_out(match, next));
    else
        heap_remove(&schedule->ready, number);
}

int schedule_add(struct schedule *schedule, struct match_plan plan)
{
    schedule->matches =
        memory_extend(schedule->matches, schedule->match_count, sizeof *schedule->matches);
    plan.demand.cores = plan.demand.cores > 1 ? plan.demand.cores : 1;
    schedule->matches[schedule->match_count] = (struct scheduled_match){
        .plan = plan, .timed_trials = plan.cost_of_trial > 0, .timed_seconds = plan.cost_of_trial};
    return schedule->match_count++;
}

void schedule_aim(struct schedule *schedule, int match, struct trial_range wanted)
{
    backlog_aim(&begin_change(schedule, match)->backlog, wanted.first, wanted.limit);
    end_change(schedule, match);
}

void schedule_skip(struct schedule *schedule, int match, struct trial_range finished)
{
    backlog_skip(&begin_change(schedule, match)->backlog, finished.first,
                 finished.limit - finished.first);
    end_change(schedule, match);
}

double schedule_seconds_left(const struct schedule *schedule)
{
    return fmax(0, schedule->timed_seconds_left +
                       schedule->untimed_trials_left * schedule->usual_cost);
}

double schedule_seconds_held(const struct schedule *schedule, int worker)
{
    const struct worker *holder = &schedule->workers[worker];
    double seconds = 0;
    for (int held = 0; held < holder->order_count; held++) {
        const struct order *order = &holder->orders[held];
        for (int i = 0; i < order->count; i++)
            seconds += (double)order->batches[i].count *
                       match_cost(schedule, &schedule->matches[order->batches[i].match]);
    }
    return seconds;
}

static void hold(struct schedule *schedule, struct worker *worker, struct demand demand)
{
    occupancy_release(&schedule->hosts[worker->host], &worker->held);
    worker->held = demand;
    occupancy_take(&schedule->hosts[worker->host], &worker->held);
}

/* The match that is least far along, of those whose engines have room on the host. */
static int first_with_room(struct schedule *schedule, const struct occupancy *host)
{
    struct heap *ready = &schedule->ready;
    int *passed = NULL;
    int passed_count = 0;
    int chosen = heap_first(ready);
    for (; chosen >= 0 && !occupancy_has_engines(host, &schedule->matches[chosen].plan.demand);
         chosen = heap_first(ready)) {
        passed = memory_extend(passed, passed_count, sizeof *passed);
        passed[passed_count++] = chosen;
        heap_remove(ready, chosen);
    }
    for (int i = 0; i < passed_count; i++) {
        const struct scheduled_match *match = &schedule->matches[passed[i]];
        heap_set(ready, passed[i], share_handed_out(match, next_trials(schedule, match)));
    }
    free(passed);
    return chosen;
}

static bool stays_with_last_match(const struct schedule *schedule, const struct worker *worker)
{
    if (worker->last_match < 0 || !schedule->matches[worker->last_match].plan.sticky)
        return false;
    const struct scheduled_match *match = &schedule->matches[worker->last_match];
    return next_trials(schedule, match).count > 0 &&
           (worker->stayed < shortest_stay || heap_first(&schedule->ready) == worker->last_match);
}

/* The match for a worker's next batch, or -1. */
static int choose_match(struct schedule *schedule, const struct worker *worker, bool is_idle)
{
    if (stays_with_last_match(schedule, worker))
        return is_idle || !demand_is_special(&worker->held) ? worker->last_match : -1;
    if (demand_is_special(&worker->held))
        return -1; /* its engines count until it has closed them */
    const struct occupancy *host = &schedule->hosts[worker->host];
    int chosen = first_with_room(schedule, host);
    if (chosen < 0)
        return -1;
    /* A match that needs several cores is not passed over: workers wait until they are free. */
    const struct demand *demand = &schedule->matches[chosen].plan.demand;
    if (!is_idle)
        return demand_is_special(demand) ? -1 : chosen;
    return occupancy_has_cores(host, demand) ? chosen : -1;
}

static int64_t batch_size(const struct schedule *schedule, const struct scheduled_match *match,
                          struct backlog_entry next, double seconds)
{
    double cost = match_cost(schedule, match);
    double step = fmax((double)match->plan.target / ROUNDS, shortest_batch / cost);
    double trusted = match->timed_trials > 0 ? GROWTH * match->timed_trials : 2;
    int64_t count = (int64_t)fmax(
        1, fmin(fmin(seconds / cost, step), fmin(trusted, (double)MAX_TRIALS_IN_BATCH)));
    int64_t to_boundary =
        count_boundary(schedule->settings, match->plan.seats, next.first) - next.first;
    int rotation = match->plan.seats > 2 ? match->plan.seats : 2;
    if (count > rotation)
        count -= (next.first + count) % rotation;
    if (count > next.count)
        count = next.count;
    return count < to_boundary ? count : to_boundary;
}

static void add_batch(struct schedule *schedule, struct order *order, int number, double seconds)
{
    struct scheduled_match *match = begin_change(schedule, number);
    struct backlog_entry next = next_trials(schedule, match);
    int64_t count = batch_size(schedule, match, next, seconds);
    order->batches = memory_extend(order->batches, order->count, sizeof *order->batches);
    order->batches[order->count++] = (struct leased_batch){
        number, next.first, count, backlog_lease(&match->backlog, next.first, count)};
    order->seconds += (double)count * match_cost(schedule, match);
    end_change(schedule, number);
}

/* A later batch must not be stranded behind a long one while other workers run out of work. */
static bool may_follow(const struct schedule *schedule, double seconds_ahead,
                       const struct scheduled_match *match)
{
    double seconds = seconds_ahead + match_cost(schedule, match);
    return seconds < fmax(longest_queue, 2 * schedule->order_seconds) &&
           schedule_seconds_left(schedule) > seconds_ahead * (schedule->worker_count - 1);
}

const struct order *schedule_lease(struct schedule *schedule, int worker)
{
    struct worker *holder = &schedule->workers[worker];
    if (holder->lost || holder->order_count == ORDERS_HELD)
        return NULL;
    double queued = holder->order_count ? holder->orders[0].seconds : 0;
    /* Orders shrink toward the end, so that all workers finish together. */
    double share = schedule_seconds_left(schedule) / (2.0 * schedule->worker_count);
    double seconds = fmin(schedule->order_seconds, fmax(share, shortest_batch));
    struct order order = {0};
    while (order.count < MAX_BATCHES_IN_ORDER && order.seconds < 0.8 * seconds) {
        bool is_idle = holder->order_count == 0 && order.count == 0;
        int chosen = choose_match(schedule, holder, is_idle);
        if (chosen < 0 ||
            (!is_idle && !may_follow(schedule, queued + order.seconds, &schedule->matches[chosen])))
            break;
        hold(schedule, holder, schedule->matches[chosen].plan.demand);
        holder->stayed = chosen == holder->last_match ? holder->stayed : 0;
        holder->last_match = chosen;
        add_batch(schedule, &order, chosen, seconds - order.seconds);
    }
    if (order.count == 0) {
        bool has_engines =
            holder->last_match >= 0 &&
            (schedule->matches[holder->last_match].plan.sticky || demand_is_special(&holder->held));
        if (holder->order_count > 0 || !has_engines)
            return NULL;
        holder->last_match = -1;
        order.seconds = INFINITY; /* so that nothing is queued behind it */
    }
    holder->orders[holder->order_count] = order;
    return &holder->orders[holder->order_count++];
}

int schedule_orders_held(const struct schedule *schedule, int worker)
{
    return schedule->workers[worker].order_count;
}

const struct order *schedule_oldest_order(const struct schedule *schedule, int worker)
{
    return schedule->workers[worker].order_count ? &schedule->workers[worker].orders[0] : NULL;
}

static void settle(struct schedule *schedule, const struct leased_batch *batch,
                   struct batch_progress result)
{
    struct scheduled_match *match = begin_change(schedule, batch->match);
    if (result.finished > 0) {
        if (match->timed_trials == 0)
            schedule->usual_cost =
                fmax(0.5 * (schedule->usual_cost + result.seconds / (double)result.finished), 1e-8);
        match->timed_trials = match->timed_trials / 2 + (double)result.finished;
        match->timed_seconds = match->timed_seconds / 2 + result.seconds;
    }
    backlog_settle(&match->backlog, batch->entry, result.finished);
    end_change(schedule, batch->match);
}

void schedule_finish(struct schedule *schedule, int worker, const struct batch_progress *results)
{
    struct worker *holder = &schedule->workers[worker];
    struct order order = holder->orders[0];
    holder->orders[0] = holder->orders[1];
    holder->order_count--;
    for (int i = 0; i < order.count; i++) {
        struct batch_progress result = results ? results[i] : (struct batch_progress){0};
        holder->stayed += order.batches[i].match == holder->last_match ? result.seconds : 0;
        settle(schedule, &order.batches[i], result);
    }
    free(order.batches);
    if (holder->order_count == 0 && (order.count == 0 || !demand_is_special(&holder->held)))
        hold(schedule, holder, (struct demand){0});
}

void schedule_lose(struct schedule *schedule, int worker)
{
    struct worker *holder = &schedule->workers[worker];
    while (holder->order_count > 0)
        schedule_finish(schedule, worker, NULL);
    hold(schedule, holder, (struct demand){0});
    schedule->hosts[holder->host].cores -= !holder->lost;
    holder->lost = true;
}

bool schedule_is_done(const struct schedule *schedule)
{
    return schedule->matches_needed == 0;
}

double schedule_order_seconds(const struct schedule *schedule)
{
    return schedule->order_seconds;
}
