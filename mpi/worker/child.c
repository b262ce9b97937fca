#include "mpi/worker/child.h"

#include "base/awake_clock.h"
#include "base/child.h"
#include "base/process.h"

#include <math.h>
#include <stdlib.h>
#include <sys/mman.h>

static const double poll_interval = 0.02;
static const double seconds_to_halt = 1.5;
static const double seconds_to_close = 3;

/* What both processes see. */
struct shared {
    struct order_position position;
    volatile int64_t beats;
    volatile bool halt;
};

struct worker_child {
    struct batch_runner *runner;
    double patience;
    struct shared *shared;
    struct child child;
};

static bool child_pulse(void *context)
{
    struct shared *shared = context;
    shared->beats++;
    return !shared->halt;
}

static void serve_as_child(struct child *parent, void *context)
{
    struct worker_child *worker_child = context;
    struct bytes reply = {0};
    struct reader order;
    while (child_receive(parent, INFINITY, &order) == CHILD_MESSAGE) {
        struct budget budget = {.pulse = child_pulse, .context = worker_child->shared};
        order_play(worker_child->runner, order, &budget, &worker_child->shared->position, &reply);
        child_send(parent, reply.data, reply.size);
        reply.size = 0;
    }
    batch_runner_rest(worker_child->runner);
}

struct worker_child *worker_child_open(struct batch_runner *runner, double patience)
{
    void *shared = mmap(NULL, sizeof(struct shared), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return NULL;
    struct worker_child *worker_child = memory_alloc(1, sizeof *worker_child);
    *worker_child = (struct worker_child){.runner = runner, .patience = patience, .shared = shared};
    return worker_child;
}

void worker_child_close(struct worker_child *worker_child)
{
    if (!worker_child)
        return;
    child_end(&worker_child->child, seconds_to_close);
    munmap(worker_child->shared, sizeof *worker_child->shared);
    free(worker_child);
}

enum wait_end { WAIT_ANSWERED, WAIT_DIED, WAIT_SILENT, WAIT_HALTED };

static enum wait_end wait_for_reply(struct worker_child *worker_child, struct budget *budget,
                                    struct reader *body)
{
    struct awake_clock watch = {0};
    double heard_at = 0;
    double running_at = 0;
    int64_t beats = worker_child->shared->beats;
    for (enum child_news news;
         (news = child_receive(&worker_child->child, poll_interval, body)) != CHILD_MESSAGE;) {
        if (news == CHILD_GONE)
            return WAIT_DIED;
        double now = awake_clock_read(&watch);
        worker_child->shared->halt = !budget_poll(budget);
        running_at = worker_child->shared->halt ? running_at : now;
        heard_at = beats == worker_child->shared->beats ? heard_at : now;
        beats = worker_child->shared->beats;
        if (now - running_at > seconds_to_halt)
            return WAIT_HALTED;
        if (now - heard_at > worker_child->patience)
            return WAIT_SILENT;
    }
    return WAIT_ANSWERED;
}

static void report_loss(struct worker_child *worker_child, enum wait_end end, struct bytes *reply)
{
    char *ending = process_describe_end(child_end(&worker_child->child, end == WAIT_DIED ? 1 : 0));
    char *cause =
        end == WAIT_DIED
            ? memory_format("its worker %s", ending)
            : memory_format("its worker showed no sign of life for %g seconds (--patience)",
                            worker_child->patience);
    const struct order_position *position = &worker_child->shared->position;
    if (end == WAIT_HALTED)
        bytes_put_integer(reply, REPLY_RESULTS);
    else
        reply_put_crash(reply, (struct crash){position->batch, position->trial, cause});
    free(cause);
    free(ending);
}

void worker_child_play(struct worker_child *worker_child, struct reader order,
                       struct budget *budget, struct bytes *reply)
{
    *worker_child->shared = (struct shared){.position.batch = -1, .halt = budget->stopped};
    if (!worker_child->child.process &&
        !child_start(&worker_child->child, serve_as_child, worker_child)) {
        order_play(worker_child->runner, order, budget, &worker_child->shared->position, reply);
        return;
    }
    struct reader body = {0};
    enum wait_end end = child_send(&worker_child->child, order.at, order.left)
                            ? wait_for_reply(worker_child, budget, &body)
                            : WAIT_DIED;
    if (end == WAIT_ANSWERED)
        bytes_put(reply, body.at, body.left);
    else
        report_loss(worker_child, end, reply);
}
