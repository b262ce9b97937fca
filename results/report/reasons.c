/* The warnings that need the store: why trials were forfeited, and hosts that play differently. */
#include "results/analysis/hosts.h"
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
    for (struct reader reader = reader_over(&rows);
         reader.left > 0 && !trial_end_is_forfeit(row.end); trial++)
        trial_row_take(&reader, &row);
    struct pool pool = {0};
    bool found = row.reason && trial_end_is_forfeit(row.end);
    if (found)
        fprintf(out, "  Trial %" PRId64 " of match %d was forfeited: %s\n", trial, match,
                escape_for(FORMAT_TEXT, row.reason, &pool));
    pool_free(&pool);
    bytes_free(&rows);
    return found;
}

void report_odd_hosts(const struct store *store, FILE *out)
{
    if (store->hosts.count < 2)
        return;
    struct pool pool = {0};
    struct selection selection = selection_of_active(&store->experiment, &pool);
    struct host_summaries hosts = hosts_compare(&selection, &store->hosts, &pool);
    for (int i = 0, shown = 0; i < hosts.count && shown < MOST_REASONS; i++) {
        if (!hosts.items[i].differs)
            continue;
        fprintf(out, "warning: the host %s differs from the rest in its %s; see --table hosts\n",
                escape_for(FORMAT_TEXT, hosts.items[i].host, &pool), hosts.items[i].difference);
        shown++;
    }
    pool_free(&pool);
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
