#include "base/child.h"

#include "base/clock.h"
#include "base/process.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { READ_STEP = 1 << 16 };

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
    close(ends[1]);
    if (process < 0)
        close(ends[0]);
    else
        *child = (struct child){.process = process, .socket = ends[0]};
    return process > 0;
}

bool child_send(const struct child *child, const void *data, size_t size)
{
    struct bytes frame = {0};
    bytes_put_word(&frame, size);
    bytes_put(&frame, data, size);
    struct reader rest = reader_over(&frame);
    while (rest.left > 0) {
        ssize_t sent = send(child->socket, rest.at, rest.left, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            break;
        reader_take(&rest, sent > 0 ? (size_t)sent : 0);
    }
    bytes_free(&frame);
    return rest.left == 0;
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
        struct pollfd socket = {.fd = child->socket, .events = POLLIN};
        double left = fmax(0, fmin(deadline - clock_now(), 60));
        if (poll(&socket, 1, (int)ceil(1000 * left)) > 0) {
            if (!read_more(child))
                return CHILD_GONE;
        } else if (clock_now() >= deadline) {
            return CHILD_SILENT;
        }
    }
    return CHILD_MESSAGE;
}

int child_end(struct child *child, double seconds)
{
    int status = 0;
    if (!child->process)
        return status;
    shutdown(child->socket, SHUT_RDWR); /* a later child holds a copy of this end */
    close(child->socket);
    if (!process_wait(child->process, seconds, &status))
        status = process_kill(child->process);
    bytes_free(&child->received);
    *child = (struct child){0};
    return status;
}
