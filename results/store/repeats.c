/* What model/repeats.h counts has a group of its own, which 1.0 does not know. */
#include "tourney/model/repeats.h"

#include "results/store/groups.h"
#include "tourney/play/openings.h"

#define GROUP "/opening_tallies"

/* Returns the number of rows, and fills the columns unless they are NULL. */
static size_t list_bins(const struct experiment *experiment, int64_t *const *columns)
{
    size_t count = 0;
    uint64_t first_key = repeats_key(0);
    for (int row = 0; row < experiment->match_count; row++) {
        struct tally_walk walk = tally_walk(&experiment->matches[row].progress.played);
        while (tally_next(&walk)) {
            if (walk.entry.key - first_key > TALLY_LAST_BIN)
                continue;
            int64_t values[] = {row, (int64_t)(walk.entry.key - first_key), walk.entry.sums.count};
            for (int i = 0; columns && i < COUNT_OF(values); i++)
                columns[i][count] = values[i];
            count++;
        }
    }
    return count;
}

void repeats_write(struct hdf *hdf, const struct experiment *experiment)
{
    if (!settings_have_openings(&experiment->settings))
        return;
    struct table table = {.row_count = list_bins(experiment, NULL)};
    int64_t *columns[3];
    columns[0] = table_add_integers(&table, "match", "row of /matches");
    columns[1] = table_add_integers(&table, "bin",
                                    "0: trials; 1, 2: even and odd ones with a new opening; 3 to "
                                    "11: their pairs; above: the first openings' games, by a hash");
    columns[2] = table_add_integers(&table, "count", "trials or pairs in that bin");
    list_bins(experiment, columns);
    hdf_write_table(hdf, GROUP, &table);
    table_free(&table);
}

static void read_bins(struct hdf *hdf, struct experiment *experiment)
{
    struct table table = hdf_read_table(hdf, GROUP, NULL);
    const int64_t *match = hdf_integers(hdf, &table, "match");
    const int64_t *bin = hdf_integers(hdf, &table, "bin");
    const int64_t *count = hdf_integers(hdf, &table, "count");
    struct tally_entry *entries = pool_alloc(&table.pool, table.row_count, sizeof *entries);
    for (size_t row = 0, first = 0; row < table.row_count && !hdf->failed; row++) {
        if (match[row] < 0 || match[row] >= experiment->match_count || bin[row] < 0 ||
            bin[row] > TALLY_LAST_BIN || count[row] < 0 || count[row] > MAX_TRIALS) {
            hdf_reject(hdf, GROUP);
            break;
        }
        entries[row] = (struct tally_entry){repeats_key((int)bin[row]), {.count = count[row]}};
        if (row + 1 < table.row_count && match[row + 1] == match[row])
            continue;
        tally_add(&experiment->matches[match[row]].progress.played, entries + first,
                  row + 1 - first);
        first = row + 1;
    }
    table_free(&table);
}

void repeats_read(struct hdf *hdf, struct store *store)
{
    struct experiment *experiment = &store->experiment;
    const struct settings *settings = &experiment->settings;
    if (hdf_has(hdf, GROUP))
        read_bins(hdf, experiment);
    bool some_unknown = false;
    for (int row = 0; row < experiment->match_count; row++) {
        repeats_judge(settings, &experiment->matches[row]);
        some_unknown = some_unknown || repeats_are_unknown(settings, &experiment->matches[row]);
    }
    if (some_unknown)
        experiment->book_size = openings_count(settings, &store->inputs);
}
