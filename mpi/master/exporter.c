#include "mpi/master/exporter.h"

#include "base/clock.h"
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "results/store/store.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

static const double usual_interval = 60;
static const double share_of_time = 0.02;

struct exporter exporter_open(const char *path)
{
    const char *wanted = getenv("MARATHON_REFRESH");
    struct exporter exporter = {.path = path};
    if (!wanted || !text_to_seconds(wanted, &exporter.interval))
        exporter.interval = usual_interval;
    exporter.due_at = clock_now() + exporter.interval;
    return exporter;
}

static void export_as_child(const char *path, int pipe)
{
    struct error error;
    if (!store_refresh(path, stderr, &error))
        file_write_all(pipe, &error, sizeof error);
    _exit(EXIT_SUCCESS);
}

static bool begin_export(struct exporter *exporter, struct journal *journal, struct error *error)
{
    exporter->started_at = clock_now();
    exporter->due_at = exporter->started_at + exporter->interval;
    if (!journal_exists(exporter->path, JOURNAL_CLOSED)) {
        if (!journal->has_results)
            return true;
        if (!journal_rotate(journal, error))
            return false;
    }
    int ends[2];
    if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return true; /* the journal keeps the work until a later export */
    pid_t child = process_fork(SIGKILL);
    if (child == 0)
        export_as_child(exporter->path, ends[1]);
    close(ends[1]);
    if (child < 0)
        close(ends[0]);
    exporter->child = child > 0 ? child : 0;
    exporter->pipe = ends[0];
    return true;
}

static void forget_child(struct exporter *exporter)
{
    close(exporter->pipe);
    exporter->child = 0;
    store_remove_temporary(exporter->path);
}

bool exporter_tend(struct exporter *exporter, struct journal *journal, struct error *error)
{
    double now = clock_now();
    if (!exporter->child)
        return now < exporter->due_at || begin_export(exporter, journal, error);
    if (!process_wait(exporter->child, 0, NULL))
        return true;
    bool failed = read(exporter->pipe, error, sizeof *error) == sizeof *error;
    forget_child(exporter);
    exporter->due_at = exporter->started_at +
                       fmax(exporter->interval, (now - exporter->started_at) / share_of_time);
    return !failed;
}

void exporter_close(struct exporter *exporter)
{
    if (!exporter->child)
        return;
    process_kill(exporter->child);
    forget_child(exporter);
}
