#include "base/process.h"

#include "base/awake_clock.h"
#include "base/bytes.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_FREE_DESCRIPTOR = 3 };

void words_add(struct words *words, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *word = pool_alloc(&words->pool, size, 1);
    va_start(arguments, format);
    vsnprintf(word, size, format, arguments);
    va_end(arguments);
    words->items = memory_resize(words->items, (size_t)words->count + 2, sizeof *words->items);
    words->items[words->count++] = word;
    words->items[words->count] = NULL;
}

void words_split(struct words *words, const char *text)
{
    for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        words_add(words, "%.*s", (int)length, text);
        text += length;
    }
}

void words_add_quoted(struct words *words, const char *text)
{
    struct bytes quoted = {0};
    bytes_put_quoted(&quoted, text);
    words_add(words, "%s", bytes_text(&quoted));
    bytes_free(&quoted);
}

void words_free(struct words *words)
{
    free(words->items);
    pool_free(&words->pool);
    *words = (struct words){0};
}

static void die_with(pid_t parent, int parting_signal)
{
    signal(SIGTERM, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, parting_signal);
    if (getppid() != parent)
        _exit(EXIT_FAILURE);
}

pid_t process_fork(void)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0)
        die_with(parent, SIGKILL);
    return child;
}

bool process_pipe(int ends[2])
{
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    for (int end = 0; end < 2; end++) {
        int low = ends[end];
        if (low >= FIRST_FREE_DESCRIPTOR)
            continue;
        ends[end] = fcntl(low, F_DUPFD_CLOEXEC, FIRST_FREE_DESCRIPTOR);
        close(low);
    }
    return ends[0] >= 0 && ends[1] >= 0;
}

/* Adds each NAME=VALUE of `list` whose name is neither there yet nor hidden. */
static void add_variables(struct words *environment, const char *const *list,
                          const char *const *hidden)
{
    for (; list && *list; list++) {
        bool is_wanted = true;
        for (int i = 0; i < environment->count; i++)
            is_wanted &= strncmp(environment->items[i], *list, strcspn(*list, "=") + 1) != 0;
        for (const char *const *start = hidden; start && *start; start++)
            is_wanted &= strncmp(*list, *start, strlen(*start)) != 0;
        if (is_wanted)
            words_add(environment, "%s", *list);
    }
}

/* When this process dies, one end of the lifeline closes first, and the kernel sends the signal
 * that the other asked for. Unlike a parent-death signal, that reaches the whole group: the engine
 * behind a wrapper script too. */
static bool seal(const int lifeline[2])
{
    struct sigaction usual = {.sa_handler = SIG_DFL};
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &usual, NULL);
    sigemptyset(&usual.sa_mask);
    sigprocmask(SIG_SETMASK, &usual.sa_mask, NULL);
    for (int end = 0; end < 2; end++)
        if (fcntl(lifeline[end], F_SETOWN, -getpid()) != 0 ||
            fcntl(lifeline[end], F_SETSIG, SIGKILL) != 0 ||
            fcntl(lifeline[end], F_SETFL, O_ASYNC) != 0)
            return false;
#ifdef SYS_close_range
    enum { ON_EXEC = 4 }; /* CLOSE_RANGE_CLOEXEC, which older headers lack */
    if (syscall(SYS_close_range, FIRST_FREE_DESCRIPTOR, ~0U, ON_EXEC) == 0)
        return true;
#endif
    for (long descriptor = sysconf(_SC_OPEN_MAX); descriptor >= FIRST_FREE_DESCRIPTOR; descriptor--)
        fcntl((int)descriptor, F_SETFD, FD_CLOEXEC);
    return true;
}

/* Runs in its parent's memory, so it makes system calls only. Returns only on failure. */
static void become(struct process_setup setup, char *const *environment, pid_t parent)
{
    char *const *words = (char *const *)setup.words;
    const int streams[] = {setup.input, setup.output, setup.errors};
    if (!setup.is_attached)
        setsid();
    for (int i = 0; i < COUNT_OF(streams); i++) {
        dup2(streams[i] ? streams[i] : open("/dev/null", O_RDWR | O_CLOEXEC), i);
        fcntl(i, F_SETFD, 0);
    }
    if (setup.folder && chdir(setup.folder) != 0)
        return;
    if (!setup.lifeline) {
        die_with(parent, setup.is_attached ? SIGKILL : SIGTERM);
        execvpe(words[0], words, environment);
    } else if (seal(setup.lifeline)) {
        execve(words[0], words, environment);
    }
}

/* Unlike posix_spawn, this can tie the child's life to ours. Sets `cause` to errno on failure. */
static pid_t spawn(struct process_setup setup, char *const *environment, volatile int *cause)
{
    pid_t parent = getpid();
    /* NOLINTBEGIN(*vfork,*Vfork) */
    pid_t child = vfork();
    if (child == 0) {
        become(setup, environment, parent);
        *cause = errno;
        _exit(EXIT_FAILURE);
    }
    /* NOLINTEND(*vfork,*Vfork) */
    if (child < 0)
        *cause = errno;
    return child;
}

pid_t process_start(struct process_setup setup, struct error *error)
{
    struct words environment = {0};
    add_variables(&environment, setup.settings ? setup.settings->items : NULL, NULL);
    add_variables(&environment, (const char *const *)environ, setup.hidden);
    add_variables(&environment, setup.defaults ? setup.defaults->items : NULL, NULL);
    volatile int cause = 0;
    fflush(NULL);
    pid_t child = spawn(setup, (char *const *)environment.items, &cause);
    words_free(&environment);
    if (!cause)
        return child;
    if (child > 0)
        process_kill(child);
    error_fail(error, "cannot start %s: %s", setup.words[0], strerror(cause));
    errno = cause;
    return -1;
}

pid_t process_peek(pid_t process, int *status)
{
    siginfo_t end = {0};
    if (waitid(process ? P_PID : P_ALL, (id_t)process, &end, WEXITED | WNOHANG | WNOWAIT) != 0)
        return -1;
    *status = end.si_code == CLD_EXITED ? W_EXITCODE(end.si_status, 0) : end.si_status;
    return end.si_pid;
}

bool process_wait(pid_t process, double seconds, int *status)
{
    double pause = 0.0005;
    for (double deadline = clock_now() + seconds;; back_off(&pause, 0.02)) {
        if (waitpid(process, status, WNOHANG) != 0)
            return true;
        if (clock_now() >= deadline)
            return false;
    }
}

int process_kill(pid_t process)
{
    int status = 0;
    kill(process, SIGKILL);
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

char *process_describe_end(int status)
{
    if (WIFSIGNALED(status))
        return memory_format("was killed by signal %d (%s)", WTERMSIG(status),
                             strsignal(WTERMSIG(status)));
    return memory_format("exited with code %d", WEXITSTATUS(status));
}

void process_raise_file_limit(void)
{
    const rlim_t enough = 65536;
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < enough) {
        files.rlim_cur = files.rlim_max < enough ? files.rlim_max : enough;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}
