#include "mpi/worker/rank.h"
#include "base/awake_clock.h"
#include "base/signals.h"
#include "mpi/link/setup.h"
#include "mpi/worker/child.h"
#include "results/store/lock.h"

#include <stdlib.h>
#include <unistd.h>

static const double listen_interval = 0.025; /* while playing */

/* A message that waits until the order being played is over. */
struct queued {
    struct queued *next;
    enum message_kind kind;
    struct bytes body;
};

struct worker_rank {
    struct transport *transport;
    struct registry *registry;
    struct batch_runner *runner; /* NULL between plays */
    struct worker_child *worker_child;
    double patience;
    struct queued *queue;
    bool is_halted, is_orphaned;
    struct awake_clock watch;
    double heard_at, listen_at, beat_at;
};

static void enqueue(struct worker_rank *worker, const struct message *message)
{
    struct queued **end = &worker->queue;
    while (*end)
        end = &(*end)->next;
    *end = memory_alloc(1, sizeof **end);
    (*end)->kind = message->kind;
    bytes_put(&(*end)->body, message->body.at, message->body.left);
}

static void listen_to_master(struct worker_rank *worker)
{
    double now = awake_clock_read(&worker->watch);
    struct message message;
    while (transport_receive(worker->transport, &message)) {
        worker->heard_at = now;
        if (message.kind == MESSAGE_HALT)
            worker->is_halted = true;
        else if (message.kind != MESSAGE_BEAT)
            enqueue(worker, &message);
        if (message.kind == MESSAGE_SETUP)
            worker->is_halted = false;
    }
    worker->listen_at = now + listen_interval;
    if (!worker->runner)
        return;
    /* Longer than the supervisor waits, so that on a link that works it is the one to end the
     * launch. */
    worker->is_orphaned = now - worker->heard_at > 2 * worker->patience;
    if (now >= worker->beat_at) {
        worker->beat_at = now + worker->patience / 5;
        transport_send(worker->transport, MASTER_RANK, MESSAGE_BEAT, NULL);
    }
}

static bool pulse(void *context)
{
    struct worker_rank *worker = context;
    if (awake_clock_read(&worker->watch) >= worker->listen_at)
        listen_to_master(worker);
    return !worker->is_halted && !worker->is_orphaned;
}

static void say_hello(struct worker_rank *worker, struct bytes *answer)
{
    char host[LOCK_HOST_SIZE] = "";
    char *build = build_describe(worker->registry);
    gethostname(host, sizeof host - 1);
    bytes_put_text(answer, host);
    bytes_put_text(answer, build);
    transport_send(worker->transport, MASTER_RANK, MESSAGE_HELLO, answer);
    free(build);
}

static void set_up(struct worker_rank *worker, struct reader body, struct bytes *answer)
{
    struct setup setup;
    struct error error;
    if (!setup_take(&body, &setup, worker->registry, &error)) {
        bytes_put_text(answer, error.message);
        transport_send(worker->transport, MASTER_RANK, MESSAGE_REFUSAL, answer);
        return;
    }
    worker->patience = setup.patience;
    worker->runner = batch_runner_open(worker->registry, &setup.settings);
    worker->worker_child =
        setup.is_guarded ? worker_child_open(worker->runner, setup.patience) : NULL;
}

static void play(struct worker_rank *worker, struct reader order, struct bytes *reply)
{
    struct budget budget = {.pulse = pulse, .context = worker, .stopped = worker->is_halted};
    struct order_position position;
    if (worker->worker_child)
        worker_child_play(worker->worker_child, order, &budget, reply);
    else if (worker->runner)
        order_play(worker->runner, order, &budget, &position, reply);
    transport_send(worker->transport, MASTER_RANK, MESSAGE_REPLY, reply);
}

static void rest(struct worker_rank *worker)
{
    worker_child_close(worker->worker_child);
    if (worker->runner)
        batch_runner_close(worker->runner);
    worker->worker_child = NULL;
    worker->runner = NULL;
}

static enum message_kind obey(struct worker_rank *worker)
{
    struct queued *message = worker->queue;
    enum message_kind kind = message->kind;
    struct bytes answer = {0};
    worker->queue = message->next;
    if (kind == MESSAGE_CALL)
        say_hello(worker, &answer);
    else if (kind == MESSAGE_SETUP)
        set_up(worker, reader_over(&message->body), &answer);
    else if (kind == MESSAGE_ORDER)
        play(worker, reader_over(&message->body), &answer);
    else
        rest(worker);
    bytes_free(&answer);
    bytes_free(&message->body);
    free(message);
    return kind;
}

struct worker_rank *worker_rank_open(struct transport *transport, struct registry *registry)
{
    struct worker_rank *worker = memory_alloc(1, sizeof *worker);
    *worker = (struct worker_rank){.transport = transport, .registry = registry};
    return worker;
}

void worker_rank_close(struct worker_rank *worker)
{
    rest(worker);
    free(worker);
}

enum rank_step worker_rank_step(struct worker_rank *worker)
{
    listen_to_master(worker);
    if (worker->is_orphaned)
        return RANK_ORPHANED;
    if (!worker->queue)
        return RANK_IDLE;
    return obey(worker) == MESSAGE_QUIT ? RANK_DISMISSED : RANK_BUSY;
}

bool worker_serve(struct transport *transport, struct registry *registry)
{
    struct worker_rank *worker = worker_rank_open(transport, registry);
    double pause = 0;
    double busy_at = 0;
    enum rank_step step;
    signals_leave_to_master();
    while ((step = worker_rank_step(worker)) < RANK_DISMISSED) {
        if (step == RANK_IDLE) {
            back_off(&pause, clock_now() - busy_at < 0.2 ? 0.001 : 0.01);
        } else {
            pause = 0;
            busy_at = clock_now();
        }
    }
    worker_rank_close(worker);
    return step == RANK_DISMISSED;
}
