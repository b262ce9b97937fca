/* Why trials were forfeited. Only their rows say, so this needs the store. */
#include "results/report/printers.h"
#include "results/report/summary.h"
#include "results/store/store.h"

#include <inttypes.h>

enum { MOST_REASONS = 3, MOST_ROWS_SEARCHED = 10000 };

static bool print_first_reason(struct store *store, int match, FILE *out)
{
    int64_t kept = store->experiment.matches[match].progress.kept_trials;
    struct trial_range trials = {0, kept < MOST_ROWS_SEARCHED ? kept : MOST_ROWS_SEARCHED};
    struct bytes rows = {0};
    struct error unused;
    struct trial_row row = {0};
    store_read_rows(store, match, trials, &rows, &unused);
    int64_t trial = -1;
    for (struct reader reader = reader_over(&rows); reader.left > 0 && !row.reason; trial++)
        trial_row_take(&reader, &row);
    struct pool pool = {0};
    bool found = row.reason;
    if (found)
        fprintf(out, "  Trial %" PRId64 " of match %d was forfeited: %s\n", trial, match,
                escape_for(FORMAT_TEXT, row.reason, &pool));
    pool_free(&pool);
    bytes_free(&rows);
    return found;
}

void report_forfeit_reasons(struct store *store, FILE *out)
{
    for (int row = 0, shown = 0; row < store->experiment.match_count && shown < MOST_REASONS;
         row++) {
        const struct match *match = &store->experiment.matches[row];
        if (match->active && outcomes_forfeits(&match->progress.outcomes) > 0)
            shown += print_first_reason(store, row, out);
    }
}
