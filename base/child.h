/* A function or a program that runs in a child process, where it may crash or freeze, and the
 * messages between the two. A message is its size as a word, then its bytes. */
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
    struct bytes unsent;
};

/* The child exits when `serve` returns, and is killed when this process dies. */
bool child_start(struct child *child, void (*serve)(struct child *parent, void *context),
                 void *context);

/* Likewise a program, which calls child_open_parent. `words` ends with NULL. */
bool child_start_program(struct child *child, const char *const *words, struct error *error);

/* The child's end, which is its standard input. That is left reading /dev/null. */
struct child child_open_parent(void);

/* A parent never waits: what does not fit is sent by later calls of child_receive. False if the
 * other end has gone. */
bool child_send(struct child *child, const void *data, size_t size);

enum child_news { CHILD_MESSAGE, CHILD_SILENT, CHILD_GONE };

/* Waits up to `seconds`, which may be INFINITY. The message is valid until the next call. */
enum child_news child_receive(struct child *child, double seconds, struct reader *message);

/* Tells it that no more will come. */
void child_hang_up(const struct child *child);

/* Hangs up, gives it `seconds` to exit, and then kills it. Returns its wait status, or 0 if there
 * was no child. */
int child_end(struct child *child, double seconds);

#endif
