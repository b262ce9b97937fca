#include "mpi/worker/child.h"

#include "base/awake_clock.h"
#include "base/file.h"
#include "base/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 20, READ_STEP = 1 << 16 };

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
    pid_t child; /* 0 if there is none */
    int socket;
};

/* A frame is its size as a word, then its bytes. */
static bool send_frame(int socket, const void *data, size_t size)
{
    uint64_t word = size;
    return file_write_all(socket, &word, sizeof word) && file_write_all(socket, data, size);
}

/* Reads some more of a frame. False at the end of the stream. */
static bool read_more(int socket, struct bytes *frame)
{
    ssize_t got = read(socket, bytes_extend(frame, READ_STEP), READ_STEP);
    frame->size -= READ_STEP - (got > 0 ? (size_t)got : 0);
    return got > 0 || (got < 0 && errno == EINTR);
}

static bool frame_is_whole(const struct bytes *frame, struct reader *body)
{
    *body = reader_over(frame);
    uint64_t size = reader_word(body);
    return !body->failed && body->left >= size;
}

static bool child_pulse(void *context)
{
    struct shared *shared = context;
    shared->beats++;
    return !shared->halt;
}

static void serve_as_child(struct worker_child *worker_child, int socket)
{
    struct bytes frame = {0};
    struct bytes reply = {0};
    struct reader order;
    while (read_more(socket, &frame)) {
        if (!frame_is_whole(&frame, &order))
            continue;
        struct budget budget = {.pulse = child_pulse, .context = worker_child->shared};
        order_play(worker_child->runner, order, &budget, &worker_child->shared->position, &reply);
        send_frame(socket, reply.data, reply.size);
        frame.size = reply.size = 0;
    }
    batch_runner_rest(worker_child->runner);
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}

static bool start_child(struct worker_child *worker_child)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t child = process_fork(SIGKILL);
    if (child == 0) {
        close(ends[0]);
        serve_as_child(worker_child, ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    worker_child->child = child;
    worker_child->socket = ends[0];
    return true;
}

/* Gives the child `seconds` to end by itself. Returns its wait status. */
static int end_child(struct worker_child *worker_child, double seconds)
{
    int status = 0;
    close(worker_child->socket);
    if (!process_wait(worker_child->child, seconds, &status))
        status = process_kill(worker_child->child);
    worker_child->child = 0;
    return status;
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
    if (worker_child->child)
        end_child(worker_child, seconds_to_close);
    munmap(worker_child->shared, sizeof *worker_child->shared);
    free(worker_child);
}

enum wait_end { WAIT_ANSWERED, WAIT_DIED, WAIT_SILENT, WAIT_HALTED };

static enum wait_end wait_for_reply(struct worker_child *worker_child, struct budget *budget,
                                    struct bytes *frame, struct reader *body)
{
    struct awake_clock watch = {0};
    double heard_at = 0;
    double running_at = 0;
    int64_t beats = worker_child->shared->beats;
    while (!frame_is_whole(frame, body)) {
        struct pollfd socket = {.fd = worker_child->socket, .events = POLLIN};
        if (poll(&socket, 1, POLL_MILLISECONDS) > 0 && !read_more(worker_child->socket, frame))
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
    char *ending = process_describe_end(end_child(worker_child, end == WAIT_DIED ? 1 : 0));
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
    if (!worker_child->child && !start_child(worker_child)) {
        order_play(worker_child->runner, order, budget, &worker_child->shared->position, reply);
        return;
    }
    struct bytes frame = {0};
    struct reader body = {0};
    enum wait_end end = send_frame(worker_child->socket, order.at, order.left)
                            ? wait_for_reply(worker_child, budget, &frame, &body)
                            : WAIT_DIED;
    if (end == WAIT_ANSWERED)
        bytes_put(reply, body.at, body.left);
    else
        report_loss(worker_child, end, reply);
    bytes_free(&frame);
}
