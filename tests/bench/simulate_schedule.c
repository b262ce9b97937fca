/* The real schedule, with simulated workers and one master that serves them in turn.
 *
 *     simulate_schedule WORKERS SECONDS_PER_REPORT SECONDS_OF_LATENCY
 *
 * The work is an hour for every worker. Matches cost from 30 ms to 30 s a trial, and each trial
 * from a half to one and a half times that. Prints the share of the workers' time that is used, and
 * the share of the master's. */
#include "base/heap.h"
#include "base/text.h"
#include "tourney/schedule/schedule.h"

#include <math.h>
#include <stdlib.h>

enum { MATCHES = 200, WORKERS_ON_A_HOST = 64, MOST_BATCHES = 512 };

static const double seconds_of_work = 3600;

struct simulated_worker {
    double free_at;
    double report_at[2]; /* when the master gets the report on each order that it holds */
};

struct simulation {
    struct schedule *schedule;
    double costs[MATCHES];
    struct simulated_worker *workers;
    int worker_count;
    struct heap reports; /* workers, by their next report */
    double report_cost, latency;
    double now, master_busy, workers_busy;
};

static double batch_seconds(const struct simulation *simulation, const struct leased_batch *batch)
{
    double trials = 0;
    for (int64_t trial = batch->first; trial < batch->first + batch->count; trial++)
        trials += 0.5 + (double)(hash_join(hash_mix(batch->match), trial) >> 11) * 0x1p-53;
    return trials * simulation->costs[batch->match];
}

static bool lease(struct simulation *simulation, int number)
{
    struct simulated_worker *worker = &simulation->workers[number];
    int held = schedule_orders_held(simulation->schedule, number);
    const struct order *order = schedule_lease(simulation->schedule, number);
    if (!order)
        return false;
    worker->free_at = fmax(worker->free_at, simulation->now + simulation->latency);
    for (int i = 0; i < order->count; i++)
        worker->free_at += batch_seconds(simulation, &order->batches[i]);
    worker->report_at[held] = worker->free_at + simulation->latency;
    heap_set(&simulation->reports, number, worker->report_at[0]);
    return true;
}

static void take_report(struct simulation *simulation, int number)
{
    struct simulated_worker *worker = &simulation->workers[number];
    const struct order *order = schedule_oldest_order(simulation->schedule, number);
    struct batch_progress results[MOST_BATCHES];
    for (int i = 0; i < order->count; i++) {
        const struct leased_batch *batch = &order->batches[i];
        results[i] = (struct batch_progress){batch->count, batch_seconds(simulation, batch)};
        simulation->workers_busy += results[i].seconds;
    }
    simulation->now = fmax(simulation->now, worker->report_at[0]) + simulation->report_cost;
    simulation->master_busy += simulation->report_cost;
    schedule_finish(simulation->schedule, number, results);
    worker->report_at[0] = worker->report_at[1];
    if (schedule_orders_held(simulation->schedule, number))
        heap_set(&simulation->reports, number, worker->report_at[0]);
    else
        heap_remove(&simulation->reports, number);
}

static void add_matches(struct simulation *simulation)
{
    double cost_of_round = 0;
    for (int match = 0; match < MATCHES; match++) {
        simulation->costs[match] = 0.03 * pow(1000, match * 37 % MATCHES / (MATCHES - 1.0));
        cost_of_round += simulation->costs[match];
    }
    int64_t trials = (int64_t)(seconds_of_work * simulation->worker_count / cost_of_round);
    for (int match = 0; match < MATCHES; match++) {
        schedule_add(simulation->schedule, (struct match_plan){.target = trials});
        schedule_aim(simulation->schedule, match, (struct trial_range){0, trials});
    }
}

static void run(struct simulation *simulation)
{
    for (double swept_at = -1; !schedule_is_done(simulation->schedule);) {
        int next = heap_first(&simulation->reports);
        /* The real master looks for idle workers after every report; here, once a second. */
        if (next < 0 || simulation->now - swept_at > 1) {
            swept_at = simulation->now;
            for (int worker = 0; worker < simulation->worker_count; worker++)
                if (schedule_orders_held(simulation->schedule, worker) == 0)
                    lease(simulation, worker);
            continue;
        }
        take_report(simulation, next);
        while (lease(simulation, next))
            continue;
    }
}

int main(int argc, char **argv)
{
    struct simulation simulation = {0};
    int64_t workers = 0;
    if (argc != 4 || !text_to_integer(argv[1], &workers) ||
        !text_to_real(argv[2], &simulation.report_cost) ||
        !text_to_real(argv[3], &simulation.latency))
        return 2;
    struct settings settings = settings_default();
    int *hosts = memory_alloc(workers, sizeof *hosts);
    for (int worker = 0; worker < workers; worker++)
        hosts[worker] = worker / WORKERS_ON_A_HOST;
    simulation.worker_count = (int)workers;
    simulation.workers = memory_alloc(workers, sizeof *simulation.workers);
    simulation.schedule = schedule_open(&settings, hosts, (int)workers);
    add_matches(&simulation);
    run(&simulation);
    printf("%.4f %.4f\n", simulation.workers_busy / (simulation.now * (double)workers),
           simulation.master_busy / simulation.now);
    schedule_close(simulation.schedule);
    heap_free(&simulation.reports);
    free(simulation.workers);
    free(hosts);
    return 0;
}
