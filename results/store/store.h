/* Stored results: an HDF5 file, and the journal beside it with what was finished since. */
#ifndef MARATHON_RESULTS_STORE_STORE_H
#define MARATHON_RESULTS_STORE_STORE_H

#include "results/analysis/table.h"
#include "tourney/count/count.h"
#include "tourney/model/checkpoints.h"
#include "tourney/model/host_tallies.h"
#include "tourney/model/row.h"

/* A launch that played for this file. */
struct launch_record {
    const char *started; /* UTC, as in 2026-12-25T05:44:21Z */
    const char *hosts;
    const char *version;
    int ranks;
    /* A line for each host, with tabs between its name, processor, vector path, compiler and MPI.
     * Empty if version 1.0 played. */
    const char *machines;
};

struct store {
    struct experiment experiment;
    struct inputs inputs;
    struct plugin_file *plugins;
    int plugin_count;
    struct launch_record *launches;
    int launch_count;
    struct checkpoints checkpoints;
    struct host_tallies hosts;
    struct shard shard; /* the part of the experiment that this file is for */
    bool has_journal;
    struct table tuning; /* /tuning; without columns unless a tuning made the file */
    struct row_sources *sources;
};

/* An empty store, to take a plan. */
void store_open(struct store *store);

/* Reads the file with its journal, and disturbs no run that is writing them. What had to be dropped
 * goes to `notices`, unless that is NULL. Close the store even after a failure. */
bool store_load(struct store *store, const char *path, FILE *notices, struct error *error);
void store_close(struct store *store);

/* How far the experiment is. Where it can, it reads no more than that, the shard and the launches.
 * `path` is resolved. Close the store even after a failure. */
bool store_glance(struct store *store, const char *path, struct standing *standing, FILE *notices,
                  struct error *error);

/* Reads every row. A repeatable match forgets those from a damaged one on, so that a run plays them
 * again; any other has them marked as lost. True if anything changed. */
bool store_mend_rows(struct store *store, const char *path, FILE *notices);

/* Appends to `rows` the packed rows of some trials, all below the match's
 * `kept_trials`. */
bool store_read_rows(struct store *store, int match, struct trial_range trials, struct bytes *rows,
                     struct error *error);

/* Adds the stored inputs to a registry, so that the pinned specs open. */
void store_share_inputs(const struct store *store, struct registry *registry);

/* Loads the stored plugins into a registry, and checks their hashes. That runs their code, so only
 * commands that play do it. */
bool store_load_plugins(const struct store *store, struct registry *registry, struct error *error);

/* Each copies what it is given, unless the store has it already. */
void store_add_launch(struct store *store, struct launch_record launch);
void store_add_plugin(struct store *store, struct plugin_file plugin);
void store_add_inputs(struct store *store, const struct inputs *inputs);

/* Counts the journal beside `path` into the store. store_load does that itself. */
bool store_count_journal(struct store *store, const char *path, FILE *notices, struct error *error);

/* Replaces the file at `path` whole, and then removes its journal, which the store has counted. The
 * caller holds the lock. It is safe to kill at any instant. */
bool store_save(struct store *store, const char *path, struct error *error);

/* Exports the closed part of the journal, while a master goes on writing the open one. */
bool store_refresh(const char *path, FILE *notices, struct error *error);

/* Where a symbolic link leads, or else the path itself: the journal and the lock lie beside the
 * real file, and an export replaces that. Release it with free(). */
char *store_resolve_path(const char *path);

/* Fails for a folder, a device or a read-only file, none of which an export may replace. */
bool store_check_output(const char *path, struct error *error);

/* Removes what an export that was killed has left. */
void store_remove_temporary(const char *path);

/* A launch_record as the journal holds it. */
void launch_record_put(struct bytes *out, struct launch_record launch);

#endif
