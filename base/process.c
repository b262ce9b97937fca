#include "base/process.h"

#include "base/awake_clock.h"
#include "base/bytes.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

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

pid_t process_fork(int parting_signal)
{
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        signal(SIGTERM, SIG_DFL);
        prctl(PR_SET_PDEATHSIG, parting_signal);
        if (getppid() != parent)
            _exit(EXIT_FAILURE);
    }
    return child;
}

static void set_variables(const struct words *assignments, bool overrides)
{
    for (int i = 0; assignments && i < assignments->count; i++) {
        char *name = memory_text(assignments->items[i]);
        char *value = name + strcspn(name, "=");
        *value++ = '\0';
        setenv(name, value, overrides);
        free(name);
    }
}

static void become(struct process_setup setup)
{
    setsid();
    set_variables(setup.defaults, false);
    set_variables(setup.settings, true);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(setup.output, STDOUT_FILENO);
    dup2(setup.output, STDERR_FILENO);
    execvp(setup.words->items[0], (char *const *)setup.words->items);
}

pid_t process_start(struct process_setup setup, struct error *error)
{
    /* The pipe closes on a successful exec, and otherwise carries errno. */
    int report[2] = {-1, -1};
    pid_t child = pipe2(report, O_CLOEXEC) == 0 ? process_fork(SIGTERM) : -1;
    int cause = errno;
    if (child == 0) {
        become(setup);
        cause = errno;
        _exit(write(report[1], &cause, sizeof cause) > 0 ? 127 : 126);
    }
    close(report[1]);
    if (child > 0 && read(report[0], &cause, sizeof cause) > 0) {
        waitpid(child, NULL, 0);
        child = -1;
    }
    close(report[0]);
    if (child < 0)
        error_fail(error, "cannot start %s: %s", setup.words->items[0], strerror(cause));
    return child;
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
    waitpid(process, &status, 0);
    return status;
}

char *process_describe_end(int status)
{
    if (WIFSIGNALED(status))
        return memory_format("was killed by signal %d (%s)", WTERMSIG(status),
                             strsignal(WTERMSIG(status)));
    return memory_format("exited with code %d", WEXITSTATUS(status));
}

static pid_t parent_of(pid_t process)
{
    char text[512];
    snprintf(text, sizeof text, "/proc/%d/stat", (int)process);
    FILE *file = fopen(text, "re");
    if (!file)
        return 0;
    /* "PID (NAME) STATE PARENT ...", where the name may hold anything. */
    const char *name_end = fgets(text, sizeof text, file) ? strrchr(text, ')') : NULL;
    fclose(file);
    return name_end && strlen(name_end) > 4 ? (pid_t)strtol(name_end + 4, NULL, 10) : 0;
}

static int list_children(pid_t **children)
{
    int count = 0;
    DIR *folder = opendir("/proc");
    *children = NULL;
    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        pid_t process = (pid_t)strtol(entry->d_name, NULL, 10);
        if (process <= 0 || parent_of(process) != getpid())
            continue;
        *children = memory_extend(*children, count, sizeof **children);
        (*children)[count++] = process;
    }
    if (folder)
        closedir(folder);
    return count;
}

void descendants_open(struct descendants *descendants)
{
    descendants->spared_count = list_children(&descendants->spared);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

static bool is_spared(const struct descendants *descendants, pid_t child)
{
    for (int i = 0; i < descendants->spared_count; i++)
        if (descendants->spared[i] == child)
            return true;
    return false;
}

void descendants_close(struct descendants *descendants)
{
    /* Each child that dies hands its own children up. */
    for (bool found = true; found;) {
        pid_t *children = NULL;
        int count = list_children(&children);
        found = false;
        for (int i = 0; i < count; i++) {
            if (!is_spared(descendants, children[i])) {
                process_kill(children[i]);
                found = true;
            }
        }
        free(children);
    }
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    free(descendants->spared);
    *descendants = (struct descendants){0};
}
