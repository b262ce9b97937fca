/* Chooses the few trials that the page shows. */
#ifndef MARATHON_RESULTS_HTML_PICKS_H
#define MARATHON_RESULTS_HTML_PICKS_H

#include "results/html/html.h"

enum { MOST_PICKS = 12 };

/* The CPU time for replaying all of them. */
#define PICKS_SECONDS 1.0

struct picks {
    struct pick {
        int match; /* a row */
        int64_t trial;
        const char *why; /* "the most swings" */
    } items[MOST_PICKS];
    int count;
    bool some_too_slow; /* some variant has trials, but none that replays in time */
};

/* From the strongest match of each variant, different games first. */
struct picks picks_choose(struct html_source source);

#endif
