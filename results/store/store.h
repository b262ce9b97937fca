/* Stored results: an HDF5 file, and the journal beside it with what was finished since. */
#ifndef MARATHON_RESULTS_STORE_STORE_H
#define MARATHON_RESULTS_STORE_STORE_H

#include "results/table.h"
#include "tourney/experiment.h"
#include "tourney/row.h"

/* A launch that played for this file. */
struct run_record {
    const char *started; /* UTC, as in 2026-12-25T05:44:21Z */
    const char *hosts;
    const char *version;
    int ranks;
};

struct store {
    struct experiment experiment;
    struct inputs inputs;
    struct plugin_file *plugins;
    int plugin_count;
    struct run_record *runs;
    int run_count;
    struct table tuning; /* /tuning; without columns unless a tuning made the file */
    struct row_sources *sources;
};

/* Reads the file with its journal, and disturbs no run that is writing them. What had to be dropped
 * goes to `notices`, unless that is NULL. Close the store even after a failure. */
bool store_load(struct store *store, const char *path, FILE *notices, struct error *error);
void store_close(struct store *store);

/* Appends to `rows` the packed rows of some trials, all below the match's
 * `kept_trials`. */
bool store_read_rows(struct store *store, int match, struct trial_range trials, struct bytes *rows,
                     struct error *error);

/* Adds the stored inputs to a registry, so that the pinned specs open. */
void store_share_inputs(const struct store *store, struct registry *registry);

/* Loads the stored plugins into a registry, and checks their hashes. That runs their code, so only
 * commands that play do it. */
bool store_load_plugins(const struct store *store, struct registry *registry, struct error *error);

#endif
