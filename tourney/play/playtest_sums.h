/* Counts what model/playtest.h describes, over the measured trials of a batch. */
#ifndef MARATHON_TOURNEY_PLAY_PLAYTEST_SUMS_H
#define MARATHON_TOURNEY_PLAY_PLAYTEST_SUMS_H

#include "base/map.h"
#include "tourney/concepts/trace.h"
#include "tourney/model/tally.h"

/* A zeroed one is empty. */
struct playtest_sums {
    struct tally_entry *entries;
    int64_t *last_trials; /* for each entry: `trials` when it was last added to */
    int count;
    struct map places; /* by key: an entry, plus one */
    int64_t trials;
};

void playtest_sums_add(struct playtest_sums *sums, const struct trace *trace);

/* Adds them to the tally, and leaves them empty. */
void playtest_sums_settle(struct playtest_sums *sums, struct tally *tally);

#endif
