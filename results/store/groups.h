/* The groups of a results file that hold an experiment itself, each written and read back in one
 * source file. They are read in the order below. Failures are noted in the struct hdf. */
#ifndef MARATHON_RESULTS_STORE_GROUPS_H
#define MARATHON_RESULTS_STORE_GROUPS_H

#include "results/store/hdf.h"
#include "results/store/store.h"

/* The newest that is read. A file is written in its experiment_format. */
enum { FILE_FORMAT = 2 };

/* /variants and /agents. */
void listings_write(struct hdf *hdf, const struct experiment *experiment);
void listings_read(struct hdf *hdf, struct experiment *experiment);

/* /static_concepts. */
void static_concepts_write(struct hdf *hdf, const struct experiment *experiment);
void static_concepts_read(struct hdf *hdf, struct experiment *experiment);

/* /progress and /run/matches, which with a few columns of /matches give back each match. */
void progress_write(struct hdf *hdf, const struct experiment *experiment);
void progress_read(struct hdf *hdf, struct experiment *experiment);

/* /measures and /tallies, and /playtest with all below it. */
void tallies_write(struct hdf *hdf, const struct experiment *experiment);
void tallies_read(struct hdf *hdf, struct experiment *experiment);

/* /playtest, with the variants' legends. False, and no group, if none has one. */
#define PLAYTEST_GROUP "/playtest"
bool legends_write(struct hdf *hdf, const struct experiment *experiment);
bool legends_read(struct hdf *hdf, struct experiment *experiment);

/* /inputs, and /run with its plugins and waiting batches. Those hold their rows when written. */
void attachments_write(struct hdf *hdf, const struct store *store);
void attachments_read(struct hdf *hdf, struct store *store);

/* Only the launches, and how far the experiment was when it was written. */
void attachments_read_standing(struct hdf *hdf, struct store *store, struct standing *standing);

/* /run/host_tallies. */
void host_tallies_write(struct hdf *hdf, const struct host_tallies *tallies);
void host_tallies_read(struct hdf *hdf, struct host_tallies *tallies);

/* /opening_tallies. Reading also judges each match's repeats, so it needs the inputs. */
void repeats_write(struct hdf *hdf, const struct experiment *experiment);
void repeats_read(struct hdf *hdf, struct store *store);

/* Counts into the store's experiment, and notes where the rows lie. */
struct counter store_counter(struct store *store);

/* Like store_load, with only the oldest `part_count` parts of the journal. */
bool store_load_parts(struct store *store, const char *path, int part_count, FILE *notices,
                      struct error *error);

/* Reads the rows of all waiting results into them. */
bool store_fetch_waiting(struct store *store, struct error *error);

#endif
