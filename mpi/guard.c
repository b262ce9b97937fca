#include "mpi/guard.h"

#include "base/file.h"
#include "mpi/process.h"
#include "mpi/watch.h"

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

struct guard {
    struct player *player;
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

static void serve_as_child(struct guard *guard, int socket)
{
    struct bytes frame = {0};
    struct bytes report = {0};
    struct reader order;
    while (read_more(socket, &frame)) {
        if (!frame_is_whole(&frame, &order))
            continue;
        struct budget budget = {.pulse = child_pulse, .context = guard->shared};
        order_play(guard->player, order, &budget, &guard->shared->position, &report);
        send_frame(socket, report.data, report.size);
        frame.size = report.size = 0;
    }
    player_rest(guard->player);
    fflush(NULL);
    _exit(EXIT_SUCCESS);
}

static bool start_child(struct guard *guard)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t child = process_fork(SIGKILL);
    if (child == 0) {
        close(ends[0]);
        serve_as_child(guard, ends[1]);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    guard->child = child;
    guard->socket = ends[0];
    return true;
}

/* Gives the child `seconds` to end by itself. Returns its wait status. */
static int end_child(struct guard *guard, double seconds)
{
    int status = 0;
    close(guard->socket);
    if (!process_wait(guard->child, seconds, &status))
        status = process_kill(guard->child);
    guard->child = 0;
    return status;
}

struct guard *guard_open(struct player *player, double patience)
{
    void *shared = mmap(NULL, sizeof(struct shared), PROT_READ | PROT_WRITE,
                        MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return NULL;
    struct guard *guard = memory_alloc(1, sizeof *guard);
    *guard = (struct guard){.player = player, .patience = patience, .shared = shared};
    return guard;
}

void guard_close(struct guard *guard)
{
    if (!guard)
        return;
    if (guard->child)
        end_child(guard, seconds_to_close);
    munmap(guard->shared, sizeof *guard->shared);
    free(guard);
}

enum wait_end { WAIT_ANSWERED, WAIT_DIED, WAIT_SILENT, WAIT_HALTED };

static enum wait_end wait_for_report(struct guard *guard, struct budget *budget,
                                     struct bytes *frame, struct reader *body)
{
    struct watch watch = {0};
    double heard_at = 0;
    double running_at = 0;
    int64_t beats = guard->shared->beats;
    while (!frame_is_whole(frame, body)) {
        struct pollfd socket = {.fd = guard->socket, .events = POLLIN};
        if (poll(&socket, 1, POLL_MILLISECONDS) > 0 && !read_more(guard->socket, frame))
            return WAIT_DIED;
        double now = watch_read(&watch);
        guard->shared->halt = !budget_poll(budget);
        running_at = guard->shared->halt ? running_at : now;
        heard_at = beats == guard->shared->beats ? heard_at : now;
        beats = guard->shared->beats;
        if (now - running_at > seconds_to_halt)
            return WAIT_HALTED;
        if (now - heard_at > guard->patience)
            return WAIT_SILENT;
    }
    return WAIT_ANSWERED;
}

static void report_loss(struct guard *guard, enum wait_end end, struct bytes *report)
{
    char *ending = process_describe_end(end_child(guard, end == WAIT_DIED ? 1 : 0));
    char *cause =
        end == WAIT_DIED
            ? memory_format("its worker %s", ending)
            : memory_format("its worker showed no sign of life for %g seconds (--patience)",
                            guard->patience);
    const struct order_position *position = &guard->shared->position;
    if (end == WAIT_HALTED)
        bytes_put_integer(report, REPORT_HARVESTS);
    else
        report_put_crash(report, (struct crash){position->task, position->trial, cause});
    free(cause);
    free(ending);
}

void guard_play(struct guard *guard, struct reader order, struct budget *budget,
                struct bytes *report)
{
    *guard->shared = (struct shared){.position.task = -1, .halt = budget->stopped};
    if (!guard->child && !start_child(guard)) {
        order_play(guard->player, order, budget, &guard->shared->position, report);
        return;
    }
    struct bytes frame = {0};
    struct reader body = {0};
    enum wait_end end = send_frame(guard->socket, order.at, order.left)
                            ? wait_for_report(guard, budget, &frame, &body)
                            : WAIT_DIED;
    if (end == WAIT_ANSWERED)
        bytes_put(report, body.at, body.left);
    else
        report_loss(guard, end, report);
    bytes_free(&frame);
}
