/* Joins stored results with a new plan, or with each other. Nothing here writes a file. */
#ifndef MARATHON_RESULTS_STORE_COMBINE_H
#define MARATHON_RESULTS_STORE_COMBINE_H

#include "results/store/store.h"

struct resumption {
    const char *path; /* NULL to begin afresh */
    FILE *notices;
    bool is_current; /* set: the file holds exactly what the store now does */
};

/* `store` holds a plan and its shard. Adds what the registry has for it, and all that is stored at
 * the path. Refuses a file of another experiment, one whose results are unlike the plan's, and a
 * tuning's unless the plan is one too. */
bool store_resume(struct store *store, const struct registry *registry,
                  struct resumption *resumption, struct error *error);

/* Moves `other` into `merged`, counting shared trials once. Close `other` afterwards. */
bool store_merge(struct store *merged, struct store *other, struct error *error);

/* Before `store` replaces the file at `path`: takes over the games of people that it holds, since
 * they cannot be played again, and says so. Returns whether there were any. */
bool store_rescue_people(struct store *store, const char *path, FILE *notices);

/* After the last merge: the store stands for a whole experiment, with its active matches first. */
void store_finish_merging(struct store *merged);

#endif
