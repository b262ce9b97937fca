#include "mpi/foreman.h"

#include "mpi/order.h"

#include <stdlib.h>

/* A trial that has killed its worker so often is given up. */
enum { STRIKE_LIMIT = 3 };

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

static struct job_plan plan_job(const struct match *match)
{
    struct job_plan plan = {
        .target = match->target, .demand.cores = match->cores, .sticky = match->outside};
    for (int seat = 0; seat < match_players(match); seat++)
        plan.demand.engines[seat] = (struct engine_demand){
            hash_text(0, match->played[seat]->identity), match->max_instances[seat]};
    return plan;
}

static void aim(struct foreman *foreman, int row)
{
    const struct match *match = &foreman->experiment->matches[row];
    struct trial_range wanted = intake_wanted(foreman->experiment, match);
    struct match_notes *notes = &foreman->notes[row];
    schedule_aim(foreman->schedule, row, wanted);
    for (const struct harvest *at = match->progress.waiting; at && wanted.limit > notes->limit;
         at = at->next)
        if (at->first >= notes->limit && at->first < wanted.limit)
            schedule_skip(foreman->schedule, row,
                          (struct trial_range){at->first, at->first + at->count});
    notes->limit = wanted.limit;
}

bool foreman_open(struct foreman *foreman, struct store *store, struct journal *journal,
                  const int *hosts, int worker_count, struct error *error)
{
    struct experiment *experiment = &store->experiment;
    *foreman = (struct foreman){
        .experiment = experiment,
        .journal = journal,
        .schedule = schedule_open(&experiment->settings, hosts, worker_count),
        .notes = memory_alloc(experiment->match_count, sizeof *foreman->notes),
    };
    for (int row = 0; row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        schedule_add(foreman->schedule, plan_job(match));
        if (!shard_holds(store->shard, experiment, row))
            continue;
        struct trial_range redo = match_redo_range(experiment, match);
        foreman->notes[row].first_stored = redo.first;
        if (!match->reproducible &&
            !store_read_rows(store, row, redo, &foreman->notes[row].stored_rows, error))
            return false;
        aim(foreman, row);
    }
    return true;
}

void foreman_close(struct foreman *foreman)
{
    for (int row = 0; foreman->notes && row < foreman->experiment->match_count; row++)
        bytes_free(&foreman->notes[row].stored_rows);
    schedule_close(foreman->schedule);
    free(foreman->notes);
    free(foreman->strikes);
    *foreman = (struct foreman){0};
}

static struct reader rows_of(const struct match_notes *notes, const struct batch *batch)
{
    struct reader rows = reader_over(&notes->stored_rows);
    struct trial_row row;
    for (int64_t trial = notes->first_stored; trial < batch->first; trial++)
        trial_row_take(&rows, &row);
    struct reader wanted = rows;
    for (int64_t i = 0; i < batch->count; i++)
        trial_row_take(&rows, &row);
    wanted.left -= rows.left;
    return wanted;
}

bool foreman_order(struct foreman *foreman, int worker, struct bytes *order)
{
    const struct order *leased = schedule_lease(foreman->schedule, worker);
    if (!leased)
        return false;
    order->size = 0;
    bytes_put_real(order, 0.5 + 2 * schedule_order_seconds(foreman->schedule));
    for (const struct batch *batch = leased->batches; batch < leased->batches + leased->count;
         batch++) {
        const struct match *match = &foreman->experiment->matches[batch->job];
        struct task task = task_for(foreman->experiment, match, batch->first, batch->count);
        if (task.redo && !match->reproducible)
            task.stored_rows = rows_of(&foreman->notes[batch->job], batch);
        task_put(order, &task);
    }
    return true;
}

static struct batch_result take_harvest(struct foreman *foreman, struct reader encoded)
{
    struct reader reader = encoded;
    struct reader rows;
    struct harvest harvest;
    if (!harvest_take(&reader, &harvest, &rows) || (harvest.count == 0 && !harvest.failure)) {
        harvest_free(&harvest);
        return (struct batch_result){0};
    }
    struct batch_result result = {harvest.count, harvest.cpu_seconds};
    foreman->trials_reported += harvest.count;
    foreman->seconds_reported += harvest.cpu_seconds;
    if (intake_add((struct intake){.experiment = foreman->experiment}, &harvest) == INTAKE_TAKEN)
        journal_add(foreman->journal, RECORD_HARVEST, encoded.at, encoded.left);
    return result;
}

static int count_strike(struct foreman *foreman, int match, int64_t trial)
{
    for (int i = 0; i < foreman->strike_count; i++)
        if (foreman->strikes[i].match == match && foreman->strikes[i].trial == trial)
            return ++foreman->strikes[i].count;
    foreman->strikes =
        memory_extend(foreman->strikes, foreman->strike_count, sizeof *foreman->strikes);
    foreman->strikes[foreman->strike_count++] = (struct strike){match, trial, 1};
    return 1;
}

static void take_crash(struct foreman *foreman, int row, struct crash crash)
{
    if (count_strike(foreman, row, crash.trial) < STRIKE_LIMIT)
        return;
    struct task task =
        task_for(foreman->experiment, &foreman->experiment->matches[row], crash.trial, 0);
    struct harvest harvest = harvest_for(&task);
    struct bytes encoded = {0};
    harvest.failure = memory_format("%s, in each of %d tries", crash.cause, STRIKE_LIMIT);
    harvest_put(&encoded, &harvest);
    take_harvest(foreman, reader_over(&encoded));
    harvest_free(&harvest);
    bytes_free(&encoded);
}

void foreman_take_report(struct foreman *foreman, int worker, struct reader report)
{
    const struct order *order = schedule_oldest_order(foreman->schedule, worker);
    if (!order)
        return;
    int count = order->count;
    int *rows = memory_alloc(count, sizeof *rows);
    struct batch_result *results = memory_alloc(count, sizeof *results);
    struct crash crash = {.task = -1};
    report_begin(&report, &crash);
    for (int i = 0; i < count; i++) {
        rows[i] = order->batches[i].job;
        if (i == crash.task)
            take_crash(foreman, rows[i], crash);
        else if (report.left > 0)
            results[i] = take_harvest(foreman, reader_block(&report));
    }
    schedule_finish(foreman->schedule, worker, results);
    for (int i = 0; i < count; i++)
        aim(foreman, rows[i]);
    free(results);
    free(rows);
}
