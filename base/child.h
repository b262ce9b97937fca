/* A function that runs in a child process, where it may crash or freeze, and the messages between
 * the two. A message is its size as a word, then its bytes. */
#ifndef MARATHON_BASE_CHILD_H
#define MARATHON_BASE_CHILD_H

#include "base/bytes.h"

#include <sys/types.h>

/* Either end. A zeroed one has no child. */
struct child {
    pid_t process; /* 0 in the child itself */
    int socket;
    struct bytes received;
    size_t taken; /* of those bytes */
};

/* The child exits when `serve` returns, and is killed when this process dies. */
bool child_start(struct child *child, void (*serve)(struct child *parent, void *context),
                 void *context);

/* False if the other end has gone. */
bool child_send(const struct child *child, const void *data, size_t size);

enum child_news { CHILD_MESSAGE, CHILD_SILENT, CHILD_GONE };

/* Waits up to `seconds`, which may be INFINITY. The message is valid until the next call. */
enum child_news child_receive(struct child *child, double seconds, struct reader *message);

/* Hangs up, gives it `seconds` to exit, and then kills it. Returns its wait status, or 0 if there
 * was no child. */
int child_end(struct child *child, double seconds);

#endif
