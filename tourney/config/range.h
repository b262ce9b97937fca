/* A range of numbers: { from = 100; to = 6400; times = 2; } or { from = 0.5; to = 1; step = 0.1; }.
 */
#ifndef MARATHON_TOURNEY_CONFIG_RANGE_H
#define MARATHON_TOURNEY_CONFIG_RANGE_H

#include "base/text.h"
#include "tourney/config/node.h"

struct range {
    int64_t count;

    /* A range with a step is counted in whole units of its last decimal, so that it cannot drift.
     */
    int64_t first, step;
    double units_in_one;

    double from, times; /* `times` is 0 in a range with a step */
    bool whole;         /* round the values of a range with a factor */
};

/* Takes no longer for a long range than for a short one. */
bool range_read(struct range *range, const struct node *node, struct error *error);

/* Returns `out`. */
const char *range_text(const struct range *range, int64_t index, char out[NUMBER_TEXT_SIZE]);

#endif
