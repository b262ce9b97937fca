#include "base/child.h"

#include "base/clock.h"
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16 };

/* Keeps the parent's end if there is a child. */
static bool adopt(struct child *child, pid_t process, const int ends[2])
{
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        *child = (struct child){.process = process, .socket = ends[0]};
    return process > 0;
}

bool child_start(struct child *child, void (*serve)(struct child *parent, void *context),
                 void *context)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t process = process_fork();
    if (process == 0) {
        close(ends[0]);
        serve(&(struct child){.socket = ends[1]}, context);
        fflush(NULL);
        _exit(EXIT_SUCCESS);
    }
    return adopt(child, process, ends);
}

bool child_start_program(struct child *child, const char *const *words, struct error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_fail(error, "cannot start %s: %s", words[0], strerror(errno));
    struct process_setup setup = {words, .input = ends[1], .output = STDOUT_FILENO,
                                  .errors = STDERR_FILENO, .is_attached = true};
    return adopt(child, process_start(setup, error), ends);
}

struct child child_open_parent(void)
{
    struct child parent = {.socket = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    int nothing = open("/dev/null", O_RDONLY | O_CLOEXEC);
    dup2(nothing, STDIN_FILENO);
    close(nothing);
    return parent;
}

static bool send_unsent(struct child *child)
{
    struct bytes *unsent = &child->unsent;
    int flags = MSG_NOSIGNAL | (child->process ? MSG_DONTWAIT : 0);
    while (unsent->size > 0) {
        ssize_t sent = send(child->socket, unsent->data, unsent->size, flags);
        if (sent >= 0) {
            unsent->size -= (size_t)sent;
            memmove(unsent->data, unsent->data + sent, unsent->size);
        } else if (errno != EINTR) {
            return errno == EAGAIN;
        }
    }
    return true;
}

bool child_send(struct child *child, const void *data, size_t size)
{
    bytes_put_word(&child->unsent, size);
    bytes_put(&child->unsent, data, size);
    return send_unsent(child);
}

static bool take_message(struct child *child, struct reader *message)
{
    struct reader rest = reader_over(&child->received);
    if (child->taken > 0)
        reader_take(&rest, child->taken);
    uint64_t size = reader_word(&rest);
    if (rest.failed || rest.left < size)
        return false;
    *message = (struct reader){.at = rest.at, .left = size};
    child->taken += sizeof size + size;
    return true;
}

/* False at the end of the stream. */
static bool read_more(struct child *child)
{
    struct bytes *received = &child->received;
    received->size -= child->taken;
    if (child->taken > 0)
        memmove(received->data, received->data + child->taken, received->size);
    child->taken = 0;
    ssize_t got = read(child->socket, bytes_extend(received, READ_STEP), READ_STEP);
    received->size -= READ_STEP - (got > 0 ? (size_t)got : 0);
    return got > 0 || (got < 0 && errno == EINTR);
}

enum child_news child_receive(struct child *child, double seconds, struct reader *message)
{
    for (double deadline = clock_now() + seconds; !take_message(child, message);) {
        send_unsent(child);
        struct pollfd socket = {.fd = child->socket, .events = POLLIN};
        double left = fmax(0, fmin(deadline - clock_now(), child->unsent.size ? 0.001 : 60));
        if (poll(&socket, 1, (int)ceil(1000 * left)) > 0) {
            if (!read_more(child))
                return CHILD_GONE;
        } else if (clock_now() >= deadline) {
            return CHILD_SILENT;
        }
    }
    return CHILD_MESSAGE;
}

void child_hang_up(const struct child *child)
{
    if (child->process)
        shutdown(child->socket, SHUT_RDWR); /* since a later child may hold a copy of this end */
}

int child_end(struct child *child, double seconds)
{
    int status = 0;
    if (!child->process)
        return status;
    child_hang_up(child);
    close(child->socket);
    if (!process_wait(child->process, seconds, &status))
        status = process_kill(child->process);
    bytes_free(&child->received);
    bytes_free(&child->unsent);
    *child = (struct child){0};
    return status;
}
