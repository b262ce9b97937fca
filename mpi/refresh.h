/* Keeps the results file fresh while a master plays. A child process exports, so the master's loop
 * never waits for it. */
#ifndef MARATHON_MPI_REFRESH_H
#define MARATHON_MPI_REFRESH_H

#include "results/store/journal.h"

#include <sys/types.h>

struct refresh {
    const char *path;
    double interval;
    double due_at, started_at;
    pid_t child; /* 0 if none is at work */
    int pipe;    /* carries its error */
};

/* The interval is a minute, unless MARATHON_REFRESH gives another in seconds. */
struct refresh refresh_open(const char *path);

/* Begins an export when one is due, and sees to one that has ended. Fails if that failed. */
bool refresh_tend(struct refresh *refresh, struct journal *journal, struct error *error);

/* Abandons an export that is under way, which loses nothing. */
void refresh_close(struct refresh *refresh);

#endif
