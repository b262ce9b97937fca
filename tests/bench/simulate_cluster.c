/* The real master, with its journal, over a fake transport to simulated hosts.
 *
 *     simulate_cluster WORKERS HOSTS CHEAPEST DEAREST SECONDS_OF_WORK SECONDS_PER_MESSAGE
 *
 * The 210 matches cost from CHEAPEST to DEAREST seconds a trial, and each trial from a half to one
 * and a half times that. The work is so many seconds for each worker. Time passes only while the
 * master computes or sleeps, and each message adds its cost. Every reply and heartbeat is a message
 * of its own, and every result carries a real tally.
 *
 * Prints the share of the workers' time that is used, the share of the master's, and its orders a
 * second. It is linked with clock_now and clock_sleep wrapped, and writes in the current folder. */
#include "base/clock.h"
#include "base/file.h"
#include "base/heap.h"
#include "mpi/master/loop.h"
#include "results/store/combine.h"
#include "tourney/plan/plan.h"
#include "tourney/play/batch_runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MATCHES = 210 };

static const double patience = 20;
static const double latency_up = 0.001;
static const double latency_down = 0.013; /* with half the longest sleep of a worker rank */

struct simulated_worker {
    double free_at;
    int held;
    double reply_at[2];
    struct bytes replies[2];
};

static struct simulation {
    int worker_count, host_count, greeted;
    double message_cost, costs[MATCHES];
    struct registry registry;
    struct store store;
    struct batch_result sample;
    struct simulated_worker *workers;
    struct heap events; /* the workers by their next reply, and after them the hosts by heartbeat */
    struct bytes body;
    struct rng rng;
    double offset; /* of the simulated clock from the CPU time */
    double asleep, used;
    int64_t orders;
} sim;

/* NOLINTBEGIN(*reserved-identifier,cert-dcl*) */
double __wrap_clock_now(void);
void __wrap_clock_sleep(double seconds);

double __wrap_clock_now(void)
{
    return clock_cpu() + sim.offset;
}

void __wrap_clock_sleep(double seconds)
{
    sim.offset += seconds;
    sim.asleep += seconds;
}
/* NOLINTEND(*reserved-identifier,cert-dcl*) */

static int workers_per_host(void)
{
    return sim.worker_count / sim.host_count;
}

static double seconds_for(const struct batch *batch)
{
    double cost = sim.costs[experiment_find_match(&sim.store.experiment, batch->id)];
    double spread = (double)(rng_next(&sim.rng) >> 11) * 0x1p-53 - 0.5;
    return cost * ((double)batch->count + spread * sqrt((double)batch->count));
}

/* As a worker does, it hands back what it has not begun when the order's time is up. */
static void play(int number, struct reader order, double now)
{
    struct simulated_worker *worker = &sim.workers[number];
    struct bytes *reply = &worker->replies[worker->held];
    struct order_terms terms = order_terms_take(&order);
    double spent = 0;
    bytes_put_integer(reply, REPLY_RESULTS);
    for (struct batch batch;
         spent < terms.seconds && order.left > 0 && batch_take(&order, &batch);) {
        reader_block(&order);
        double seconds = seconds_for(&batch);
        double each = seconds / (double)batch.count;
        struct batch_result result = batch_result_for(&batch);
        result.count = (int64_t)fmin((double)batch.count, ceil((terms.seconds - spent) / each));
        result.outcomes.trials = result.count;
        result.played = sim.sample.played;
        reply_put_result(reply, &result, each * (double)result.count);
        spent += each * (double)result.count;
    }
    sim.used += spent;
    sim.orders++;
    worker->free_at = fmax(worker->free_at, now + latency_down) + spent;
    worker->reply_at[worker->held++] = worker->free_at + latency_up;
    heap_set(&sim.events, number, worker->reply_at[0]);
}

/* The simulation's own work takes no simulated time. */
static void set_clock(double now)
{
    sim.offset = now - clock_cpu();
}

static void send_to_host(struct transport *transport, int to, enum message_kind kind,
                         struct reader body)
{
    double now = clock_now() + sim.message_cost * (to == EVERY_WORKER ? transport->size - 1 : 1);
    struct reader order;
    for (int number = 0; kind == MESSAGE_ORDERS && bundle_take(&body, &number, &order);)
        play((to - 1) * workers_per_host() + number, order, now);
    for (int host = 0; kind == MESSAGE_SETUP && host < sim.host_count; host++)
        heap_set(&sim.events, sim.worker_count + host, now + patience / 5 * host / sim.host_count);
    set_clock(now);
}

static void say_hello(struct message *message)
{
    char host[16];
    char *build = build_describe(&sim.registry);
    snprintf(host, sizeof host, "host%d", sim.greeted);
    hello_put(&sim.body, (struct hello){host, build, workers_per_host(), ""});
    *message = (struct message){MESSAGE_HELLO, ++sim.greeted};
    free(build);
}

static void reply(int number, struct message *message)
{
    struct simulated_worker *worker = &sim.workers[number];
    bundle_put(&sim.body, number % workers_per_host(), reader_over(&worker->replies[0]));
    *message = (struct message){MESSAGE_REPLIES, 1 + number / workers_per_host()};
    bytes_free(&worker->replies[0]);
    worker->replies[0] = worker->replies[1];
    worker->replies[1] = (struct bytes){0};
    worker->reply_at[0] = worker->reply_at[1];
    if (--worker->held > 0)
        heap_set(&sim.events, number, worker->reply_at[0]);
    else
        heap_remove(&sim.events, number);
}

static bool receive_from_host(struct transport *transport, struct message *message)
{
    (void)transport;
    double now = clock_now();
    int next = heap_first(&sim.events);
    sim.body.size = 0;
    if (sim.greeted < sim.host_count) {
        say_hello(message);
    } else if (next < 0 || sim.events.items[0].priority > now) {
        sim.offset += sim.message_cost / 4; /* a poll that finds nothing */
        return false;
    } else if (next < sim.worker_count) {
        reply(next, message);
    } else {
        *message = (struct message){MESSAGE_BEAT, 1 + next - sim.worker_count};
        heap_set(&sim.events, next, now + patience / 5);
    }
    message->body = reader_over(&sim.body);
    set_clock(now + sim.message_cost);
    return true;
}

static bool plan(double trials, struct lock *lock, struct error *error)
{
    char *config = memory_format(
        "games = (\"connect4\"); trials = %.0f; keep = \"summary\";\n"
        "agents = ({ algorithm = \"mc\"; playouts = { from = 1; to = 21; step = 1; }; });\n",
        2 * ceil(trials / 2));
    struct experiment *experiment = &sim.store.experiment;
    registry_open(&sim.registry);
    store_open(&sim.store);
    journal_remove("simulated.h5", JOURNAL_OPEN);
    bool is_planned =
        file_replace("simulated.cfg", config, strlen(config), error) &&
        plan_from_config(experiment, (struct planner){&sim.registry}, "simulated.cfg", error) &&
        store_resume(&sim.store, &sim.registry, &(struct resumption){0}, error) &&
        store_save(&sim.store, "simulated.h5", error) && lock_take(lock, "simulated.h5", error);
    free(config);
    if (!is_planned)
        return false;
    struct batch_runner *runner = batch_runner_open(&sim.registry, &experiment->settings);
    struct batch batch = batch_for(experiment, experiment->matches, 1 << 20, 20);
    batch_runner_play(runner, &batch, (struct shift){0}, &sim.sample);
    batch_runner_close(runner);
    return true;
}

int main(int argc, char **argv)
{
    if (argc != 7)
        return 2;
    sim.worker_count = (int)strtol(argv[1], NULL, 10);
    sim.host_count = (int)strtol(argv[2], NULL, 10);
    sim.message_cost = strtod(argv[6], NULL);
    sim.workers = memory_alloc(sim.worker_count, sizeof *sim.workers);
    sim.rng = rng_seeded(1);
    double cheapest = strtod(argv[3], NULL);
    double round = 0;
    for (int match = 0; match < MATCHES; match++)
        round += sim.costs[match] = cheapest * pow(strtod(argv[4], NULL) / cheapest,
                                                   match * 37 % MATCHES / (MATCHES - 1.0));
    setenv("MARATHON_REFRESH", "1000h", true); /* the exporter is another process */
    struct lock lock;
    struct progress_bar bar = progress_bar_open(NULL);
    struct play play = {"simulated.h5", &lock, &sim.registry, .limits = {patience, 600},
                        .bar = &bar};
    if (plan(strtod(argv[5], NULL) * sim.worker_count / round, &lock, &play.status.error)) {
        set_clock(1);
        master_play(
            &(struct transport){MASTER_RANK, 1 + sim.host_count, send_to_host, receive_from_host},
            &play);
        lock_release(&lock);
    }
    if (play.status.phase != PHASE_DONE) {
        fprintf(stderr, "%s\n", play.status.error.message);
        return 1;
    }
    double elapsed = clock_now() - 1;
    printf("%.4f %.4f %.0f\n", sim.used / (elapsed * sim.worker_count), 1 - sim.asleep / elapsed,
           (double)sim.orders / elapsed);
    return 0;
}
