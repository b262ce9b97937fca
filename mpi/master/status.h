/* The state of a running experiment, as its master publishes it in the lock file, and the progress
 * bar that shows it. */
#ifndef MARATHON_MPI_MASTER_STATUS_H
#define MARATHON_MPI_MASTER_STATUS_H

#include "results/store/lock.h"

#include <stdio.h>

enum phase {
    PHASE_STARTING,
    PHASE_PLAYING,
    PHASE_DONE,    /* this and those below end a launch */
    PHASE_STOPPED, /* on request */
    PHASE_BROKEN, /* a worker fell silent, or the launch is being killed: another launch may help */
    PHASE_FAILED, /* no launch can help, as on a full disk */
};

/* Flat, since it is stored as it is. */
struct run_status {
    enum phase phase;
    int64_t beats; /* rises while the master lives */
    int64_t trials_done, trials_total;
    int matches_done, match_count;
    double trials_per_second, seconds_left; /* NaN until they are known */
    double llr, llr_low, llr_high;          /* of the first match that the SPRT has not settled */
    int worker_count;
    char silent_host[LOCK_HOST_SIZE];
    struct error error;
    char hosts[8192]; /* "NAME WORKERS" on each line, as far as they fit */
};

_Static_assert(sizeof(struct run_status) <= LOCK_MAX_STATE, "the status fits in the lock file");

/* On a terminal, one line that is redrawn. In a log, a line now and then, ever more rarely. */
struct progress_bar {
    FILE *out; /* NULL for none */
    bool is_terminal, is_drawn;
    double started_at, next_at;
};

struct progress_bar progress_bar_open(FILE *out);
void progress_bar_show(struct progress_bar *bar, const struct run_status *status);

/* Call it before printing anything else. */
void progress_bar_clear(struct progress_bar *bar);

/* "1.2M" or "0.25", in `out`, which it returns. */
const char *rate_text(double rate, char out[32]);

#endif
