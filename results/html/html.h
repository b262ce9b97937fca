/* The report page: one HTML file with its figures, styles and scripts, which needs no network. */
#ifndef MARATHON_RESULTS_HTML_HTML_H
#define MARATHON_RESULTS_HTML_HTML_H

#include "results/report/report.h"
#include "results/store/store.h"

struct html_source {
    struct report *report; /* on the store's experiment */
    struct store *store;
    const struct registry *registry; /* after store_share_inputs; for the trials that are shown */
    const char *path;                /* of the results file, for the commands that the page names */
};

/* Appends the page to `out`. A trial that cannot be replayed in time is left out, with the reason.
 */
void html_write(struct html_source source, struct bytes *out);

#endif
