#include "mpi/worker/workers.h"

#include "base/file.h"
#include "mpi/link/order.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

static const double check_interval = 0.2;
static const double seconds_to_start = 120; /* at least, whatever the move limit */
static const double seconds_to_halt = 1.5;
static const double seconds_to_close = 3;

/* Starts in a row in which a worker may be lost before it is ready. */
enum { FALSE_START_LIMIT = 5 };

struct held_worker {
    struct child child;
    struct worker_state *state;
    int orders; /* that it has not answered */
    bool is_ready;
    int false_starts;
    int64_t polls;
    double polled_at;  /* when that count last rose, or it began an order */
    double running_at; /* when it was last seen not to be stopped */
};

static size_t states_size(const struct workers *workers)
{
    return (size_t)sysconf(_SC_PAGESIZE) * (size_t)(workers->share.count + 1);
}

static bool share_states(struct workers *workers)
{
    workers->state_file = file_in_memory(NULL, 0, &workers->error);
    if (workers->state_file < 0)
        return false;
    void *states = ftruncate(workers->state_file, (off_t)states_size(workers)) != 0
                       ? MAP_FAILED
                       : mmap(NULL, states_size(workers), PROT_READ | PROT_WRITE, MAP_SHARED,
                              workers->state_file, 0);
    if (states == MAP_FAILED)
        return error_fail(&workers->error, "cannot share memory with workers: %s", strerror(errno));
    workers->states = states;
    for (int i = 0; i < workers->share.count; i++)
        workers->items[i].state = (void *)(workers->states + i * sysconf(_SC_PAGESIZE));
    return true;
}

void workers_open(struct workers *workers, const char *const *program, struct worker_share share,
                  struct reader setup)
{
    *workers = (struct workers){program, share, .state_file = -1};
    workers->items = memory_alloc(share.count + 1, sizeof *workers->items);
    workers->sockets = memory_alloc(share.count + 1, sizeof *workers->sockets);
    process_raise_file_limit();
    workers->has_failed =
        !setup_open(&workers->setup, setup, &workers->error) || !share_states(workers);
}

void workers_close(struct workers *workers)
{
    if (!workers->items)
        return;
    for (int i = 0; i < workers->share.count; i++)
        child_hang_up(&workers->items[i].child);
    double deadline = clock_now() + seconds_to_close;
    for (int i = 0; i < workers->share.count; i++)
        child_end(&workers->items[i].child, workers->items[i].orders ? 0 : deadline - clock_now());
    if (workers->states)
        munmap(workers->states, states_size(workers));
    close(workers->state_file);
    setup_close(&workers->setup);
    bytes_free(&workers->replies);
    free(workers->items);
    free(workers->sockets);
    *workers = (struct workers){0};
}

/* Slurm gives a job's memory on the node as the limit of `ulimit -m`. */
static double host_memory(void)
{
    struct rlimit limit = {RLIM_INFINITY};
    getrlimit(RLIMIT_RSS, &limit);
    return fmin((double)limit.rlim_cur,
                (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE));
}

static void note_life(struct workers *workers, struct held_worker *worker)
{
    worker->polled_at = worker->running_at = awake_clock_read(&workers->clock);
}

static bool start_program(struct workers *workers, struct child *child)
{
    char *own = path_to_run_program();
    const char *const *usual = (const char *[]){own, "rank", "--worker", NULL};
    if (workers->setup.python.count > 0)
        usual = workers->setup.python.items;
    bool has_started =
        child_start_program(child, workers->program ? workers->program : usual, &workers->error);
    free(own);
    return has_started;
}

void workers_start(struct workers *workers, int number)
{
    struct held_worker *worker = &workers->items[number];
    if (worker->child.process || workers->has_failed)
        return;
    *worker->state = (struct worker_state){.batch = -1, .wish = workers->wish};
    *worker = (struct held_worker){.state = worker->state, .false_starts = worker->false_starts};
    while (!start_program(workers, &worker->child)) {
        if ((workers->has_failed = ++worker->false_starts >= FALSE_START_LIMIT))
            return;
        clock_sleep(0.1);
    }
    struct greeting greeting = {workers->share.first + number, workers->share.on_host,
                                workers->state_file, (char *)worker->state - workers->states,
                                host_memory() / workers->share.on_host};
    struct bytes message = {0};
    bytes_put(&message, &greeting, sizeof greeting);
    bytes_put(&message, workers->setup.for_workers.data, workers->setup.for_workers.size);
    child_send(&worker->child, message.data, message.size);
    bytes_free(&message);
    note_life(workers, worker);
}

/* Hands back an order of which nothing was played. */
static void hand_back(struct workers *workers, int number)
{
    bundle_put(&workers->replies, number, (struct reader){0});
}

void workers_give_order(struct workers *workers, int number, struct reader order)
{
    struct held_worker *worker = &workers->items[number];
    workers_start(workers, number);
    if (!worker->child.process) {
        hand_back(workers, number);
        return;
    }
    if (worker->orders++ == 0)
        note_life(workers, worker);
    child_send(&worker->child, order.at, order.left);
}

void workers_wish(struct workers *workers, enum wish wish)
{
    workers->wish = wish;
    workers->halted_at = awake_clock_read(&workers->clock);
    for (int i = 0; workers->states && i < workers->share.count; i++)
        workers->items[i].state->wish = wish;
}

/* Ends a worker, and answers its orders. Without a `cause`, it has ended by itself. */
static void lose(struct workers *workers, int number, const char *cause)
{
    struct held_worker *worker = &workers->items[number];
    int status = child_end(&worker->child, cause ? 0 : seconds_to_halt);
    char *ending = cause ? memory_text(cause) : process_describe_end(status);
    bool has_retired = status == 0 && worker->state->batch < 0;
    if (worker->orders > 0 && !has_retired && workers->wish != WISH_HALT) {
        struct bytes reply = {0};
        reply_put_crash(&reply, (struct crash){worker->state->batch, worker->state->trial, ending});
        bundle_put(&workers->replies, number, reader_over(&reply));
        bytes_free(&reply);
        worker->orders--;
    }
    for (; worker->orders > 0; worker->orders--)
        hand_back(workers, number);
    if (!worker->is_ready && !workers->has_failed && ++worker->false_starts >= FALSE_START_LIMIT) {
        error_fail(&workers->error, "a worker %s before it was ready, in each of %d tries", ending,
                   FALSE_START_LIMIT);
        workers->has_failed = true;
    }
    free(ending);
}

static void take_message(struct workers *workers, int number, struct reader message)
{
    struct held_worker *worker = &workers->items[number];
    note_life(workers, worker);
    if (worker->is_ready) {
        bundle_put(&workers->replies, number, message);
        worker->orders -= reply_begin(&message, &(struct crash){0}) != REPLY_CHECKPOINT;
    } else if (message.left > 0) {
        error_set(&workers->error, "%.*s", (int)message.left, (const char *)message.at);
        workers->has_failed = true;
    } else {
        worker->is_ready = true;
        worker->false_starts = 0;
    }
}

static void listen_to(struct workers *workers, int number)
{
    struct reader message;
    enum child_news news;
    while ((news = child_receive(&workers->items[number].child, 0, &message)) == CHILD_MESSAGE)
        take_message(workers, number, message);
    if (news == CHILD_GONE)
        lose(workers, number, NULL);
}

static void check_on(struct workers *workers, int number, double now)
{
    struct held_worker *worker = &workers->items[number];
    struct limits limits = workers->setup.limits;
    if (!worker->is_ready)
        limits.move_limit = fmax(limits.move_limit, seconds_to_start);
    if (worker->polls != worker->state->polls)
        note_life(workers, worker);
    worker->polls = worker->state->polls;
    /* A process that it started may hold its socket open after it has gone. */
    int state = now > worker->polled_at ? process_state(worker->child.process) : 'R';
    if (state != 'T')
        worker->running_at = now;
    char cause[80];
    if (now - worker->running_at > limits.patience)
        snprintf(cause, sizeof cause, "was stopped for %g seconds (--patience)", limits.patience);
    else if (now - worker->polled_at > limits.move_limit)
        snprintf(cause, sizeof cause, "showed no sign of life for %g seconds (--move-limit)",
                 limits.move_limit);
    else if (workers->wish == WISH_HALT && now - workers->halted_at > seconds_to_halt)
        cause[0] = '\0';
    else if (state != 'Z')
        return;
    lose(workers, number, state == 'Z' ? NULL : cause);
}

void workers_tend(struct workers *workers, double seconds)
{
    int count = workers->share.count;
    for (int i = 0; i < count; i++) {
        const struct child *child = &workers->items[i].child;
        workers->sockets[i] = (struct pollfd){child->process ? child->socket : -1,
                                              child->unsent.size ? POLLIN | POLLOUT : POLLIN};
    }
    struct timespec wait = {.tv_nsec = (long)(1e9 * seconds)};
    if (ppoll(workers->sockets, (nfds_t)count, &wait, NULL) > 0)
        for (int i = 0; i < count; i++)
            if (workers->sockets[i].revents)
                listen_to(workers, i);
    double now = awake_clock_read(&workers->clock);
    if (now < workers->check_at)
        return;
    workers->check_at = now + check_interval;
    for (int i = 0; i < count; i++)
        if (workers->items[i].orders > 0)
            check_on(workers, i, now);
}

bool workers_are_all_busy(const struct workers *workers)
{
    for (int i = 0; i < workers->share.count; i++)
        if (workers->items[i].orders == 0)
            return false;
    return workers->share.count > 0;
}
