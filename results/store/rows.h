/* Where the rows of each match's trials lie: in a results file, in a journal, or in memory. They
 * are never all read at once, so memory does not grow with the trials. */
#ifndef MARATHON_RESULTS_STORE_ROWS_H
#define MARATHON_RESULTS_STORE_ROWS_H

#include "results/store/hdf.h"
#include "tourney/model/batch_result.h"
#include "tourney/model/row.h"

struct row_sources *row_sources_open(void);
void row_sources_close(struct row_sources *sources);

/* Each takes over what it is given, and returns its number. The first is a results file. */
int row_sources_add_file(struct row_sources *sources, struct hdf hdf);
int row_sources_add_journal(struct row_sources *sources, int descriptor);

/* Copies to a new file what users added to each of those files. */
void row_sources_carry_additions(struct row_sources *sources, struct hdf *fresh, FILE *notices);

/* Notes that a match's first trials stand in /trials of a file, from `row` on. Call it for
 * each of the file's matches in turn. */
void row_sources_add_stored(struct row_sources *sources, int file, const struct match *match,
                            int match_row, int64_t row);

/* Notes a counted result's rows, which replace any of the same trials. */
void row_sources_add_batch_result(struct row_sources *sources, int match,
                                  const struct batch_result *result);

/* Takes over `other`, and closes it. Its match `row` becomes `new_rows[row]`, unless that is -1.
 * The places of waiting results do not carry over: see row_sources_fetch. */
void row_sources_absorb(struct row_sources *sources, struct row_sources *other, const int *new_rows,
                        int count);

/* Reads a result's rows from its place into the result. */
bool row_sources_fetch(struct row_sources *sources, struct batch_result *result);

/* Walks some of a match's trials, in order. */
struct row_walk {
    struct row_sources *sources;
    const struct segment *segment, *end;
    int64_t trial, limit;
    struct bytes buffer;
    struct reader packed;
    bool is_loaded;
};

struct row_walk row_walk_open(struct row_sources *sources, int match, struct trial_range trials);

/* False if the row cannot be read. Its texts are valid until the next call. */
bool row_walk_next(struct row_walk *walk, struct trial_row *row);
void row_walk_close(struct row_walk *walk);

/* Writes /trials and /payoffs, if any match keeps rows. False if a stored row cannot be read. */
bool trials_write(struct hdf *hdf, const struct experiment *experiment,
                  struct row_sources *sources);

/* The columns of /trials. The last three exist only where some trial needs them. */
enum trial_field {
    FIELD_RESULT,
    FIELD_END,
    FIELD_LENGTH,
    FIELD_SWINGS,
    FIELD_POINTS_A,
    FIELD_POINTS_B,
    FIELD_MATCH,
    FIELD_TRIAL,
    FIELD_FIRST,
    FIELD_MOVES,
    FIELD_REASON,
    FIELD_SEARCHES,
    TRIAL_FIELDS
};

extern const struct hdf_field trial_fields[TRIAL_FIELDS];

/* The one column of /run/trials, which exists beside FIELD_SEARCHES. */
extern const struct hdf_field trial_times_field;

/* The columns of /payoffs. Those before PAYOFF_MATCH are read back. */
enum payoff_field {
    PAYOFF_PAYOFF,
    PAYOFF_POINTS,
    PAYOFF_QUIT,
    PAYOFF_MATCH,
    PAYOFF_TRIAL,
    PAYOFF_ENTRANT,
    PAYOFF_SEAT,
    PAYOFF_FIELDS
};

extern const struct hdf_field payoff_fields[PAYOFF_FIELDS];

/* Writes a row for each entrant of a trial. */
void trial_payoffs_put(struct hdf_writer *writer, const struct match *match, int match_row,
                       int64_t trial, const struct trial_row *row);

/* Reads them from row `first` into a trial's row that has its `seats`. `block` is a cache. */
bool trial_payoffs_read(struct hdf *hdf, struct hdf_block *block, size_t first,
                        const struct side_order *order, struct trial_row *row);

#endif
