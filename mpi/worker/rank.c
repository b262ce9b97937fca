#include "mpi/worker/rank.h"

#include "base/signals.h"
#include "mpi/link/order.h"
#include "mpi/worker/workers.h"
#include "results/store/lock.h"

#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

/* The seconds over which the workers' share of CPU time is judged double from one to the other. */
static const double first_cpu_window = 4;
static const double longest_cpu_window = 60;

struct worker_rank {
    struct transport *transport;
    struct rank_options options;
    struct worker_share share;
    struct workers workers; /* closed between plays */
    bool has_refused, has_warned;
    struct awake_clock clock;
    double heard_at, beat_at;
    double cpu_at, cpu_window;
    struct process_times times; /* when that window began */
};

static void send_text(struct worker_rank *rank, enum message_kind kind, const char *text)
{
    struct bytes body = {0};
    bytes_put_text(&body, text);
    transport_send(rank->transport, MASTER_RANK, kind, &body);
    bytes_free(&body);
}

static void say_hello(struct worker_rank *rank)
{
    char host[LOCK_HOST_SIZE] = "";
    char *build = build_describe(rank->options.registry);
    char *machine = machine_describe();
    struct bytes body = {0};
    gethostname(host, sizeof host - 1);
    hello_put(&body, (struct hello){host, build, rank->options.workers, machine});
    transport_send(rank->transport, MASTER_RANK, MESSAGE_HELLO, &body);
    bytes_free(&body);
    free(machine);
    free(build);
}

static void beat(struct worker_rank *rank)
{
    double now = awake_clock_read(&rank->clock);
    if (now < rank->beat_at)
        return;
    rank->beat_at = now + rank->workers.setup.limits.patience / 5;
    transport_send(rank->transport, MASTER_RANK, MESSAGE_BEAT, NULL);
}

/* The CPUs that this process is bound to, or 0 if it may use all or that is not known. */
static int bound_cpus(void)
{
    cpu_set_t allowed;
    int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
    return count < sysconf(_SC_NPROCESSORS_ONLN) ? count : 0;
}

static bool is_bound_tightly(const struct worker_rank *rank)
{
    return bound_cpus() > 0 && bound_cpus() < rank->share.count;
}

/* `share` is of the CPU time that they asked for, or NaN if it is not measured yet. */
static void warn_of_cpus(struct worker_rank *rank, double share)
{
    struct bytes text = {0};
    if (!isnan(share))
        bytes_printf(&text, "the workers get only %.0f%% of the CPU time that they could use; ",
                     100 * share);
    if (is_bound_tightly(rank))
        bytes_printf(&text,
                     "a rank with %d workers is bound to %d CPU%s. Give mpirun --bind-to none, or "
                     "srun -c %d",
                     rank->share.count, bound_cpus(), bound_cpus() == 1 ? "" : "s",
                     rank->share.count);
    else
        bytes_printf(&text, "they share their CPUs with each other or with other work, or a quota "
                            "holds them back. Agents with a time limit may play worse");
    send_text(rank, MESSAGE_WARNING, bytes_text(&text));
    bytes_free(&text);
    rank->has_warned = true;
}

/* Only waiting for a CPU counts, so an agent that sleeps or waits for a GPU raises no alarm. */
static void check_cpus(struct worker_rank *rank, double now)
{
    if (rank->has_warned || now < rank->cpu_at)
        return;
    struct process_times times = process_times_of_descendants();
    double running = times.running - rank->times.running;
    double waiting = times.waiting - rank->times.waiting;
    double share = running / (running + waiting);
    if (running > 0 && waiting > 0.4 * rank->cpu_window * rank->share.count && share < 0.55)
        warn_of_cpus(rank, share);
    rank->times = times;
    rank->cpu_window = fmin(2 * rank->cpu_window, longest_cpu_window);
    rank->cpu_at = now + rank->cpu_window;
}

/* All start before any gets an order, since those that play would slow the start of the rest. */
static void set_up(struct worker_rank *rank, struct reader setup)
{
    workers_close(&rank->workers);
    workers_open(&rank->workers, rank->options.program, rank->share, setup);
    rank->has_refused = false;
    if (rank->options.is_users && !rank->has_warned && is_bound_tightly(rank))
        warn_of_cpus(rank, NAN);
    for (int i = 0; i < rank->share.count; i++) {
        workers_start(&rank->workers, i);
        beat(rank);
    }
    rank->times = (struct process_times){0};
    rank->cpu_window = first_cpu_window;
    rank->cpu_at = awake_clock_read(&rank->clock) + rank->cpu_window;
}

static void obey(struct worker_rank *rank, struct message message)
{
    int number = 0;
    struct reader order;
    if (message.kind == MESSAGE_CALL)
        say_hello(rank);
    else if (message.kind == MESSAGE_WORKERS)
        rank->share = worker_share_take(&message.body);
    else if (message.kind == MESSAGE_SETUP)
        set_up(rank, message.body);
    else if (message.kind == MESSAGE_WRAP_UP || message.kind == MESSAGE_HALT)
        workers_wish(&rank->workers, message.kind == MESSAGE_HALT ? WISH_HALT : WISH_WRAP_UP);
    else if (message.kind == MESSAGE_REST)
        workers_close(&rank->workers);
    while (message.kind == MESSAGE_ORDERS && bundle_take(&message.body, &number, &order))
        workers_give_order(&rank->workers, number, order);
}

struct worker_rank *worker_rank_open(struct transport *transport, struct rank_options options)
{
    struct worker_rank *rank = memory_alloc(1, sizeof *rank);
    *rank = (struct worker_rank){transport, options};
    return rank;
}

void worker_rank_close(struct worker_rank *rank)
{
    workers_close(&rank->workers);
    free(rank);
}

static enum rank_step step(struct worker_rank *rank, double seconds)
{
    struct workers *workers = &rank->workers;
    workers_tend(workers, seconds);
    bool is_busy = workers->replies.size > 0;
    if (is_busy)
        transport_send(rank->transport, MASTER_RANK, MESSAGE_REPLIES, &workers->replies);
    workers->replies.size = 0;
    for (struct message message; transport_receive(rank->transport, &message);) {
        if (message.kind == MESSAGE_QUIT)
            return RANK_DISMISSED;
        obey(rank, message);
        rank->heard_at = awake_clock_read(&rank->clock);
        is_busy = is_busy || message.kind != MESSAGE_BEAT;
    }
    if (!workers->items)
        return is_busy ? RANK_BUSY : RANK_IDLE;
    if (workers->has_failed && !rank->has_refused)
        send_text(rank, MESSAGE_REFUSAL, workers->error.message);
    rank->has_refused = workers->has_failed;
    double now = awake_clock_read(&rank->clock);
    beat(rank);
    check_cpus(rank, now);
    /* Longer than the supervisor waits, so that on a link that works it ends the launch first. */
    if (now - rank->heard_at > 2 * workers->setup.limits.patience)
        return RANK_ORPHANED;
    return is_busy ? RANK_BUSY : RANK_IDLE;
}

enum rank_step worker_rank_step(struct worker_rank *rank)
{
    return step(rank, 0);
}

/* A reply wakes the rank at once, but MPI must be asked, and often only while a worker waits. */
bool worker_rank_serve(struct transport *transport, struct rank_options options)
{
    struct worker_rank *rank = worker_rank_open(transport, options);
    double pause = 0;
    double busy_at = 0;
    enum rank_step news;
    signals_leave_to_master();
    while ((news = step(rank, pause)) < RANK_DISMISSED) {
        busy_at = news == RANK_BUSY ? clock_now() : busy_at;
        if (workers_are_all_busy(&rank->workers))
            pause = 0.025;
        else if (news == RANK_BUSY)
            pause = 50e-6;
        else
            pause = fmin(2 * pause + 50e-6, clock_now() - busy_at < 0.2 ? 0.001 : 0.01);
    }
    worker_rank_close(rank);
    return news == RANK_DISMISSED;
}
