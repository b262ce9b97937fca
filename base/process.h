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

/* Like fork, but the child is killed when this process dies. For base/child.h. */
pid_t process_fork(void);

struct process_setup {
    const char *const *words;     /* followed by NULL */
    const struct words *defaults; /* NAME=VALUE, each unless the environment has it; or NULL */
    const struct words *settings; /* likewise, but whatever the environment has */
    const char *const *hidden;    /* how the variables to leave out begin, then NULL; or NULL */
    const char *folder;           /* to run in, or NULL */
    int input, output, errors;    /* descriptors; 0 for /dev/null */

    /* Both ends of a pipe that only this process keeps, or NULL. With one, the program is sealed
     * off: `words` starts with its path, it inherits no other descriptor or ignored signal, and all
     * that it starts is killed when the pipe closes. Without, it gets SIGTERM when this process
     * dies. */
    const int *lifeline;

    /* It stays in this process's group, and is killed when this process dies. Any other leads a
     * group of its own, so that Ctrl-C comes only to this process. */
    bool is_attached;
};

/* Starts a program. It copies no memory, so it is safe among threads and after MPI_Init. -1 on
 * failure, with errno set. */
pid_t process_start(struct process_setup setup, struct error *error);

/* A pipe that is closed on exec, and whose ends are not among the standard three. */
bool process_pipe(int ends[2]);

/* Waits up to `seconds`, which may be INFINITY. True once it has ended, with its wait status unless
 * that is NULL. */
bool process_wait(pid_t process, double seconds, int *status);

/* The id of `process`, or with 0 of any child, if it has ended; else 0, or -1 if there is no such
 * child. It is not waited for, so its id stays its own. */
pid_t process_peek(pid_t process, int *status);

/* As ps shows it: T if it is stopped, Z if it has ended. 0 if there is no such process. */
char process_state(pid_t process);

/* The seconds that this process's living descendants have run, and have waited for a free CPU. */
struct process_times {
    double running, waiting;
    double resident_bytes; /* the memory that they occupy */
};

struct process_times process_times_of_descendants(void);

/* The bytes of memory that this process occupies. */
double process_resident_bytes(void);

/* Allows this process, and those that it starts, as many descriptors as they may need. */
void process_raise_file_limit(void);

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
