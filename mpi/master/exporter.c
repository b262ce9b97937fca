#include "mpi/master/exporter.h"

#include "base/clock.h"
#include "base/text.h"
#include "results/store/store.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

static void export_as_child(struct child *parent, void *context)
{
    const struct exporter *exporter = context;
    struct error error;
    if (!store_refresh(exporter->path, stderr, &error))
        child_send(parent, &error, sizeof error);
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
    /* If it does not start, the journal keeps the work until a later export. */
    child_start(&exporter->child, export_as_child, exporter);
    return true;
}

bool exporter_tend(struct exporter *exporter, struct journal *journal, struct error *error)
{
    double now = clock_now();
    if (!exporter->child.process)
        return now < exporter->due_at || begin_export(exporter, journal, error);
    struct reader failure;
    enum child_news news = child_receive(&exporter->child, 0, &failure);
    if (news == CHILD_SILENT)
        return true;
    if (news == CHILD_MESSAGE)
        memcpy(error, failure.at, sizeof *error);
    exporter_close(exporter);
    exporter->due_at = exporter->started_at +
                       fmax(exporter->interval, (now - exporter->started_at) / share_of_time);
    return news == CHILD_GONE;
}

void exporter_close(struct exporter *exporter)
{
    if (!exporter->child.process)
        return;
    child_end(&exporter->child, 0);
    store_remove_temporary(exporter->path);
}
