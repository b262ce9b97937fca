/* Keeps the results file fresh while a master plays. A child process exports, so the master's loop
 * never waits for it. */
#ifndef MARATHON_MPI_MASTER_EXPORTER_H
#define MARATHON_MPI_MASTER_EXPORTER_H

#include "base/child.h"
#include "results/store/journal.h"

struct exporter {
    const char *path;
    double interval;
    double due_at, started_at;
    struct child child; /* its one message is its error */
};

/* The interval is a minute, unless MARATHON_REFRESH gives another in seconds. */
struct exporter exporter_open(const char *path);

/* Begins an export when one is due, and sees to one that has ended. Fails if that failed. */
bool exporter_tend(struct exporter *exporter, struct journal *journal, struct error *error);

/* Abandons an export that is under way, which loses nothing. */
void exporter_close(struct exporter *exporter);

#endif
