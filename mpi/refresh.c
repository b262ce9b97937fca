#include "mpi/refresh.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/text.h"
#include "mpi/process.h"
#include "results/store/store.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const double usual_interval = 60;
static const double share_of_time = 0.02;

struct refresh refresh_open(const char *path)
{
    const char *wanted = getenv("MARATHON_REFRESH");
    struct refresh refresh = {.path = path};
    if (!wanted || !text_to_seconds(wanted, &refresh.interval))
        refresh.interval = usual_interval;
    refresh.due_at = clock_now() + refresh.interval;
    return refresh;
}

static void export_as_child(const char *path, int pipe)
{
    struct error error;
    if (!store_refresh(path, stderr, &error))
        file_write_all(pipe, &error, sizeof error);
    _exit(EXIT_SUCCESS);
}

static bool begin_export(struct refresh *refresh, struct journal *journal, struct error *error)
{
    refresh->started_at = clock_now();
    refresh->due_at = refresh->started_at + refresh->interval;
    if (!journal_exists(refresh->path, JOURNAL_CLOSED)) {
        if (!journal->has_harvests)
            return true;
        if (!journal_rotate(journal, error))
            return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return true; /* the journal keeps the work until a later export */
    pid_t child = process_fork(SIGKILL);
    if (child == 0)
        export_as_child(refresh->path, ends[1]);
    close(ends[1]);
    if (child < 0)
        close(ends[0]);
    refresh->child = child > 0 ? child : 0;
    refresh->pipe = ends[0];
    return true;
}

static void forget_child(struct refresh *refresh)
{
    close(refresh->pipe);
    refresh->child = 0;
    store_remove_temporary(refresh->path);
}

bool refresh_tend(struct refresh *refresh, struct journal *journal, struct error *error)
{
    double now = clock_now();
    if (!refresh->child)
        return now < refresh->due_at || begin_export(refresh, journal, error);
    if (!process_wait(refresh->child, 0, NULL))
        return true;
    bool failed = read(refresh->pipe, error, sizeof *error) == sizeof *error;
    forget_child(refresh);
    refresh->due_at =
        refresh->started_at + fmax(refresh->interval, (now - refresh->started_at) / share_of_time);
    return !failed;
}

void refresh_close(struct refresh *refresh)
{
    if (!refresh->child)
        return;
    process_kill(refresh->child);
    forget_child(refresh);
}
