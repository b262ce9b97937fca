/* Finds the rows of /trials that can no longer be read, before an export needs them. */
#include "results/store/rows.h"
#include "results/store/store.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* The first trial from `first` on whose row is as `readable` says, or else `limit`. Counts
 * the rows before it whose searches have lost their times. */
static int64_t find_row(struct store *store, int match, struct trial_range trials, bool readable,
                        int64_t *untimed)
{
    struct row_walk walk = row_walk_open(store->sources, match, trials);
    struct trial_row row;
    int64_t trial = trials.first;
    for (; trial < trials.limit && row_walk_next(&walk, &row) != readable; trial++) {
        walk.trial = trial + 1;
        *untimed += !readable && row.notes.searches && !row.notes.times;
    }
    row_walk_close(&walk);
    return trial;
}

/* Rows cover a prefix of the trials, so those after the damage are played again too. Playing a
 * measured trial again measures it, so then all of those are. */
static void forget_rows(struct progress *progress, int64_t first)
{
    progress->kept_trials = first;
    if (first >= progress->measured_trials)
        return;
    progress->kept_trials = progress->measured_trials = 0;
    tally_free(&progress->measured);
}

static void mark_lost(struct store *store, int match, struct trial_range lost)
{
    struct batch_result result = {
        .first = lost.first, .count = lost.limit - lost.first, .keep = KEEP_MOVES};
    struct trial_row row;
    trial_row_clear(&row);
    row.end = END_UNAVAILABLE;
    row.moves = "?";
    row.seats = match_payoff_seats(&store->experiment.matches[match]);
    for (int side = 0; side < row.seats; side++)
        row.payoffs[side] = NAN;
    for (int64_t i = 0; i < result.count; i++)
        trial_row_put(&result.rows, &row);
    row_sources_add_batch_result(store->sources, match, &result);
    bytes_free(&result.rows);
}

static void name_loss(const struct store *store, int match, struct trial_range lost,
                      const char *path, FILE *notices)
{
    char *name = match_describe(&store->experiment, &store->experiment.matches[match]);
    fprintf(notices,
            "%s: the rows of trials %" PRId64 " to %" PRId64 " of %s are damaged, and cannot be "
            "played again. The match keeps its tallies, and those rows get the end 7.\n",
            path, lost.first, lost.limit - 1, name);
    free(name);
}

bool store_mend_rows(struct store *store, const char *path, FILE *notices)
{
    int forgotten = 0;
    int64_t untimed = 0;
    bool has_lost = false;
    for (int row = 0; row < store->experiment.match_count; row++) {
        struct match *match = &store->experiment.matches[row];
        struct trial_range rest = {0, match->progress.kept_trials};
        while ((rest.first = find_row(store, row, rest, false, &untimed)) < rest.limit) {
            if (match->reproducible) {
                forget_rows(&match->progress, rest.first);
                forgotten++;
                break;
            }
            struct trial_range lost = {rest.first, find_row(store, row, rest, true, &untimed)};
            mark_lost(store, row, lost);
            if (notices)
                name_loss(store, row, lost, path, notices);
            has_lost = true;
            rest.first = lost.limit;
        }
    }
    if (forgotten && notices)
        fprintf(notices,
                "%s: rows of %d match%s are damaged. The tallies are kept, and a run plays those "
                "trials again.\n",
                path, forgotten, forgotten == 1 ? "" : "es");
    if (untimed && notices)
        fprintf(notices,
                "%s: /run/trials/times is damaged or missing for %" PRId64 " trial%s. Only the "
                "times of the moves are lost.\n",
                path, untimed, untimed == 1 ? "" : "s");
    return forgotten || has_lost || untimed;
}
