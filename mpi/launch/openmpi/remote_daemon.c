#include "mpi/launch/openmpi/remote_daemon.h"

#include "base/awake_clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/signals.h"
#include "mpi/launch/scratch.h"
#include "mpi/link/network.h"

#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REMOTE_DAEMON_VARIABLE "MARATHON_REMOTE_DAEMON"

enum { POLL_MILLISECONDS = 100 };

/* mpirun puts its own folders first in these, and conda's libraries break the system's ssh. */
static void put_restored(struct bytes *script, const char *variable)
{
    const char *value = getenv(variable);
    bytes_printf(script, "export %s=", variable);
    bytes_put_quoted(script, value ? value : "");
    bytes_printf(script, "\n");
}

static void put_host(struct bytes *script, const struct host *host, double patience)
{
    struct words command = {0};
    words_split(&command, hosts_agent());
    words_add(&command, "%s", host->name);
    words_split(&command, "env " REMOTE_DAEMON_VARIABLE "=1");
    words_add_quoted(&command, host->program);
    words_split(&command, "rank --output=-");
    words_add(&command, "--patience=%g", patience);
    bytes_printf(script, REMOTE_DAEMON_ALIAS_FORMAT ") exec", host->line);
    for (int i = 0; i < command.count; i++) {
        bytes_printf(script, " ");
        bytes_put_quoted(script, command.items[i]);
    }
    bytes_printf(script, " ;;\n");
    words_free(&command);
}

bool remote_daemon_write_script(const char *path, const struct hosts *hosts, double patience,
                                struct error *error)
{
    struct bytes script = {0};
    put_restored(&script, "PATH");
    put_restored(&script, "LD_LIBRARY_PATH");
    bytes_printf(&script,
                 "host=$1; shift\n"
                 "({ printf '%%s\\n' \"$*\"; while echo; do sleep %g; done; } 2>/dev/null &) |\n"
                 "case $host in\n",
                 patience / 4);
    for (int i = 0; i < hosts->count; i++)
        put_host(&script, &hosts->items[i], patience);
    bytes_printf(&script, "esac\n");
    bool written = file_replace(path, script.data, script.size, error);
    bytes_free(&script);
    return written;
}

bool remote_daemon_is_wanted(void)
{
    return getenv(REMOTE_DAEMON_VARIABLE);
}

/* The line to the supervisor's host. */
struct lifeline {
    double patience;
    struct awake_clock watch;
    double heard_at;
    struct bytes heard;
};

/* Waits a moment for more. False once it has closed or gone quiet. */
static bool lifeline_holds(struct lifeline *line)
{
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    if (poll(&input, 1, POLL_MILLISECONDS) > 0) {
        char buffer[4096];
        ssize_t got = read(STDIN_FILENO, buffer, sizeof buffer);
        if (got <= 0)
            return false;
        bytes_put(&line->heard, buffer, (size_t)got);
        line->heard_at = awake_clock_read(&line->watch);
    }
    return !signals_caught() &&
           awake_clock_read(&line->watch) - line->heard_at < 2 * line->patience;
}

/* Open MPI writes the command for the login shell. */
static pid_t start_daemon(const char *command, const char *scratch, struct error *error)
{
    const char *shell = getenv("SHELL");
    struct words words = {0};
    struct words settings = {0};
    struct bytes interfaces = {0};
    struct ssh_ends ends = network_ssh_ends();
    network_add_interface(&interfaces, ends.server);
    words_add(&words, "%s", shell && *shell ? shell : "/bin/sh");
    words_add(&words, "-c");
    words_add(&words, "%.*s", (int)strcspn(command, "\n"), command);
    words_add(&settings, "TMPDIR=%s", scratch);
    words_add(&settings, INTERFACES_VARIABLE "=%s", bytes_text(&interfaces));
    pid_t daemon = process_start((struct process_setup){.words = words.items,
                                                        .settings = &settings,
                                                        .output = STDERR_FILENO,
                                                        .errors = STDERR_FILENO},
                                 error);
    bytes_free(&interfaces);
    words_free(&settings);
    words_free(&words);
    return daemon;
}

/* The daemon may detach itself, so this waits for all descendants. False if the command failed. */
static bool await_daemon(struct lifeline *line, pid_t command)
{
    while (lifeline_holds(line)) {
        int status = 0;
        pid_t ended = process_peek(0, &status);
        if (ended > 0)
            process_wait(ended, 0, NULL);
        if (ended < 0 || (ended == command && status != 0))
            return ended < 0;
        line->heard.size = 0;
    }
    return true;
}

bool remote_daemon_serve(double patience, struct error *error)
{
    struct lifeline line = {.patience = patience};
    struct descendants descendants;
    unsetenv(REMOTE_DAEMON_VARIABLE);
    bool is_called = true;
    while (is_called && !strchr(bytes_text(&line.heard), '\n'))
        is_called = lifeline_holds(&line);
    descendants_open(&descendants);
    char *scratch = is_called ? scratch_open(NULL, error) : NULL;
    pid_t command = scratch ? start_daemon(bytes_text(&line.heard), scratch, error) : -1;
    bool served = !is_called || (command > 0 && await_daemon(&line, command));
    if (command > 0 && !served) {
        char host[HOST_NAME_MAX + 1] = "";
        gethostname(host, sizeof host - 1);
        error_fail(error, "Open MPI's daemon failed on %s", host);
    }
    descendants_close(&descendants);
    scratch_close(scratch);
    bytes_free(&line.heard);
    return served;
}
