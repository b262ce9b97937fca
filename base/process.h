/* Child processes: started without a shell, and never left behind. */
#ifndef MARATHON_BASE_PROCESS_H
#define MARATHON_BASE_PROCESS_H

#include "base/memory.h"

#include <sys/types.h>

/* An argument list. A zeroed one is empty. */
struct words {
    const char **items; /* followed by NULL */
    int count;
    struct pool pool;
};

void words_add(struct words *words, const char *format, ...) PRINTF_LIKE(2);

/* Adds the text as a shell must be given it to see one word. */
void words_add_quoted(struct words *words, const char *text);

/* Adds each word of a text with spaces between them. */
void words_split(struct words *words, const char *text);
void words_free(struct words *words);

/* Like fork, but the child gets `parting_signal` when this process dies. */
pid_t process_fork(int parting_signal);

struct process_setup {
    const struct words *words;
    const struct words *defaults; /* NAME=VALUE, each unless the environment has it; or NULL */
    const struct words *settings; /* likewise, but whatever the environment has */
    int output;                   /* the descriptor for both its output and its errors */
};

/* Starts a program out of the terminal's reach, so that Ctrl-C comes only to this process. It gets
 * SIGTERM when this process dies. -1 on failure. */
pid_t process_start(struct process_setup setup, struct error *error);

/* Waits up to `seconds`. True once it has ended, with its wait status unless that is NULL. */
bool process_wait(pid_t process, double seconds, int *status);

/* Kills it and waits for it. Returns its wait status. */
int process_kill(pid_t process);

/* "was killed by signal 11 (Segmentation fault)" or "exited with code 3". Release it with free().
 */
char *process_describe_end(int status);

/* The children that this process had before it started a launch, which are not the launch's. */
struct descendants {
    pid_t *spared;
    int spared_count;
};

/* From now on, orphans among this process's descendants become its children. */
void descendants_open(struct descendants *descendants);

/* Kills every descendant that has been started since, and waits for them. */
void descendants_close(struct descendants *descendants);

#endif
