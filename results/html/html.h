/* The report page: one HTML file with its figures, styles and scripts, which needs no network. */
#ifndef MARATHON_RESULTS_HTML_HTML_H
#define MARATHON_RESULTS_HTML_HTML_H

#include "results/report/report.h"
#include "results/store/store.h"

/* What only a running master knows. */
struct live_run {
    double trials_per_second, seconds_left; /* NaN until they are known */
    const char *hosts;                      /* "NAME WORKERS" on each line */
    double interval;                        /* seconds until the page is written again */
};

struct html_source {
    struct report *report; /* on the store's experiment */
    struct store *store;
    const struct registry *registry; /* after store_share_inputs; for the trials that are shown */
    const char *path;                /* of the results file, for the commands that the page names */
    const struct live_run *live;     /* NULL unless a run keeps the page fresh */
};

/* Appends the page to `out`. A trial that cannot be replayed in time is left out, with the reason.
 */
void html_write(struct html_source source, struct bytes *out);

#endif
