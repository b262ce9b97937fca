#include "mpi/master/dispatch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A trial that has killed its worker so often, and come no further, is given up. */
enum { STRIKE_LIMIT = 3 };

/* That the master is asked to take from all workers together. */
static const double checkpoints_per_second = 1000;

struct strike {
    int match;
    int64_t trial;
    int count;
};

struct match_notes {
    int64_t limit; /* of the range that the schedule was last aimed at */

    /* For a match that cannot be played again: the rows of the trials to measure again. */
    struct bytes stored_rows;
    int64_t first_stored;
};

static struct match_plan plan_match(const struct match *match)
{
    struct match_plan plan = {.target = match->target,
                              .demand.cores = match->cores,
                              .sticky = match->outside,
                              .seats = match->seats};
    for (int seat = 0; seat < match->seats; seat++)
        plan.demand.engines[seat] = (struct engine_demand){
            hash_text(0, match->played[seat]->identity), match->max_instances[seat]};
    return plan;
}

static void aim(struct dispatcher *dispatcher, int row)
{
    const struct match *match = &dispatcher->experiment->matches[row];
    struct trial_range wanted = count_wanted(dispatcher->experiment, match);
    struct match_notes *notes = &dispatcher->notes[row];
    schedule_aim(dispatcher->schedule, row, wanted);
    for (const struct batch_result *at = match->progress.waiting; at && wanted.limit > notes->limit;
         at = at->next)
        if (at->first >= notes->limit && at->first < wanted.limit)
            schedule_skip(dispatcher->schedule, row,
                          (struct trial_range){at->first, at->first + at->count});
    notes->limit = wanted.limit;
}

bool dispatcher_open(struct dispatcher *dispatcher, struct store *store, struct journal *journal,
                     const int *hosts, int worker_count, struct error *error)
{
    struct experiment *experiment = &store->experiment;
    *dispatcher = (struct dispatcher){
        .experiment = experiment,
        .checkpoints = &store->checkpoints,
        .journal = journal,
        .worker_count = worker_count,
        .began_at = memory_alloc(worker_count, sizeof *dispatcher->began_at),
        .schedule = schedule_open(&experiment->settings, hosts, worker_count),
        .notes = memory_alloc(experiment->match_count, sizeof *dispatcher->notes),
    };
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        schedule_add(dispatcher->schedule, plan_match(match));
        if (!shard_holds(store->shard, experiment, row))
            continue;
        struct trial_range redo = match_redo_range(experiment, match);
        dispatcher->notes[row].first_stored = redo.first;
        if (!match->reproducible &&
            !store_read_rows(store, row, redo, &dispatcher->notes[row].stored_rows, error))
            return false;
        aim(dispatcher, row);
    }
    return true;
}

void dispatcher_close(struct dispatcher *dispatcher)
{
    for (int row = 0; dispatcher->notes && row < dispatcher->experiment->match_count; row++)
        bytes_free(&dispatcher->notes[row].stored_rows);
    schedule_close(dispatcher->schedule);
    free(dispatcher->notes);
    free(dispatcher->strikes);
    free(dispatcher->began_at);
    bytes_free(&dispatcher->scratch);
    *dispatcher = (struct dispatcher){0};
}

static struct reader rows_of(const struct match_notes *notes, const struct leased_batch *lease)
{
    struct reader rows = reader_over(&notes->stored_rows);
    struct trial_row row;
    for (int64_t trial = notes->first_stored; trial < lease->first; trial++)
        trial_row_take(&rows, &row);
    struct reader wanted = rows;
    for (int64_t i = 0; i < lease->count; i++)
        trial_row_take(&rows, &row);
    wanted.left -= rows.left;
    return wanted;
}

bool dispatcher_order(struct dispatcher *dispatcher, int worker, double now, struct bytes *order)
{
    const struct order *leased = schedule_lease(dispatcher->schedule, worker);
    if (!leased)
        return false;
    if (schedule_orders_held(dispatcher->schedule, worker) == 1)
        dispatcher->began_at[worker] = now;
    order->size = 0;
    order_terms_put(
        order, (struct order_terms){
                   .seconds = 0.5 + 2 * schedule_order_seconds(dispatcher->schedule),
                   .save_interval = fmax(1, dispatcher->worker_count / checkpoints_per_second)});
    for (const struct leased_batch *lease = leased->batches;
         lease < leased->batches + leased->count; lease++) {
        const struct match *match = &dispatcher->experiment->matches[lease->match];
        struct batch batch = batch_for(dispatcher->experiment, match, lease->first, lease->count);
        if (batch.redo && !match->reproducible)
            batch.stored_rows = rows_of(&dispatcher->notes[lease->match], lease);
        batch_put(order, &batch);
        struct bytes *saved = &dispatcher->scratch;
        saved->size = 0;
        checkpoints_put(saved, dispatcher->checkpoints, batch.id,
                        (struct trial_range){batch.first, batch.first + batch.count});
        bytes_put_block(order, saved->data, saved->size);
    }
    return true;
}

/* Returns the trials that were finished. */
static int64_t take_batch_result(struct dispatcher *dispatcher, const char *host,
                                 struct reader encoded)
{
    struct reader reader = encoded;
    struct reader rows;
    struct batch_result result;
    if (!batch_result_take(&reader, &result, &rows) || (result.count == 0 && !result.failure)) {
        batch_result_free(&result);
        return 0;
    }
    int64_t finished = result.count;
    dispatcher->trials_reported += finished;
    checkpoints_drop(dispatcher->checkpoints, result.id,
                     (struct trial_range){result.first, result.first + finished});
    if (counter_add((struct counter){.experiment = dispatcher->experiment}, &result) != COUNT_TAKEN)
        return finished;
    if (host)
        journal_add(dispatcher->journal, RECORD_HOST, host, strlen(host));
    journal_add(dispatcher->journal, RECORD_BATCH_RESULT, encoded.at, encoded.left);
    return finished;
}

static struct strike *find_strike(const struct dispatcher *dispatcher, int match, int64_t trial)
{
    for (int i = 0; i < dispatcher->strike_count; i++)
        if (dispatcher->strikes[i].match == match && dispatcher->strikes[i].trial == trial)
            return &dispatcher->strikes[i];
    return NULL;
}

static int count_strike(struct dispatcher *dispatcher, int match, int64_t trial)
{
    struct strike *strike = find_strike(dispatcher, match, trial);
    if (strike)
        return ++strike->count;
    dispatcher->strikes =
        memory_extend(dispatcher->strikes, dispatcher->strike_count, sizeof *dispatcher->strikes);
    dispatcher->strikes[dispatcher->strike_count++] = (struct strike){match, trial, 1};
    return 1;
}

static void take_checkpoint(struct dispatcher *dispatcher, struct reader encoded)
{
    struct checkpoint checkpoint;
    journal_add(dispatcher->journal, RECORD_CHECKPOINT, encoded.at, encoded.left);
    if (!checkpoint_take(&encoded, &checkpoint) ||
        !checkpoints_add(dispatcher->checkpoints, checkpoint))
        return;
    int row = experiment_find_match(dispatcher->experiment, checkpoint.id);
    struct strike *strike = find_strike(dispatcher, row, checkpoint.trial);
    if (strike)
        strike->count = 0;
}

static void take_crash(struct dispatcher *dispatcher, int row, struct crash crash)
{
    if (count_strike(dispatcher, row, crash.trial) < STRIKE_LIMIT)
        return;
    struct batch batch =
        batch_for(dispatcher->experiment, &dispatcher->experiment->matches[row], crash.trial, 0);
    struct batch_result result = batch_result_for(&batch);
    struct bytes encoded = {0};
    result.failure = memory_format("its worker %s, in each of %d tries", crash.cause, STRIKE_LIMIT);
    batch_result_put(&encoded, &result);
    take_batch_result(dispatcher, NULL, reader_over(&encoded));
    batch_result_free(&result);
    bytes_free(&encoded);
}

enum reply_kind dispatcher_take_reply(struct dispatcher *dispatcher, int worker, double now,
                                      struct reader reply)
{
    struct crash crash = {.batch = -1};
    enum reply_kind kind = reply_begin(&reply, &crash);
    const struct order *order = schedule_oldest_order(dispatcher->schedule, worker);
    if (kind == REPLY_CHECKPOINT)
        take_checkpoint(dispatcher, reply);
    if (kind == REPLY_CHECKPOINT || !order)
        return kind;
    const char *host = dispatcher->host_names ? dispatcher->host_names[worker] : NULL;
    int count = order->count;
    int *rows = memory_alloc(count, sizeof *rows);
    struct batch_progress *results = memory_alloc(count, sizeof *results);
    for (int i = 0; i < count; i++) {
        rows[i] = order->batches[i].match;
        if (i == crash.batch) {
            take_crash(dispatcher, rows[i], crash);
        } else if (reply.left > 0) {
            results[i].seconds = reader_real(&reply);
            results[i].finished = take_batch_result(dispatcher, host, reader_block(&reply));
            dispatcher->seconds_reported += results[i].seconds;
        }
    }
    schedule_finish(dispatcher->schedule, worker, results);
    dispatcher->began_at[worker] = now;
    for (int i = 0; i < count; i++)
        aim(dispatcher, rows[i]);
    free(results);
    free(rows);
    return kind;
}

double dispatcher_seconds_left(const struct dispatcher *dispatcher, double now, double elapsed)
{
    if (dispatcher->trials_reported == 0)
        return NAN;
    double done = dispatcher->seconds_reported;
    double left = schedule_seconds_left(dispatcher->schedule);
    double longest = 0;
    for (int worker = 0; worker < dispatcher->worker_count; worker++) {
        if (schedule_orders_held(dispatcher->schedule, worker) == 0)
            continue;
        /* An order that is overdue is taken to need a tenth more. */
        double spent = now - dispatcher->began_at[worker];
        double own = fmax(schedule_seconds_held(dispatcher->schedule, worker) - spent, spent / 10);
        done += spent;
        left += own;
        longest = fmax(longest, own);
    }
    return fmax(longest, left * elapsed / done);
}
