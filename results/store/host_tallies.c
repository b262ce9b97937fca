/* /run/host_tallies. */
#include "results/store/groups.h"

static const struct {
    const char *name, *description;
} counts[HOST_COUNTS] = {
    {"losses_first", "trials that side 0 lost, moving first"},
    {"draws_first", "those that it drew"},
    {"wins_first", "those that it won"},
    {"losses_second", "trials that side 0 lost, moving second"},
    {"draws_second", "those that it drew"},
    {"wins_second", "those that it won"},
    [HOST_TRIALS] = {"trials", "trials that the host played"},
    [HOST_LOST_ON_TIME] = {"lost_on_time", "those that were lost on time"},
    [HOST_FORFEITS] = {"forfeits", "those that were forfeited"},
    [HOST_MOVES] = {"moves", "moves that agents chose"},
    [HOST_NODES] = {"nodes", "nodes that they searched, or playouts where they made any"},
    [HOST_MICROSECONDS] = {"microseconds", "of those moves: on the clock, or else CPU time"},
};

void host_tallies_write(struct hdf *hdf, const struct host_tallies *tallies)
{
    if (tallies->count == 0)
        return;
    struct table table = {.row_count = (size_t)tallies->count};
    const char **host = table_add_texts(&table, "host", "its name");
    int64_t *match = table_add_integers(&table, "match_key",
                                        "the match's id as a number, or a small one for many");
    for (int row = 0; row < tallies->count; row++) {
        host[row] = tallies->items[row].host;
        match[row] = (int64_t)tallies->items[row].match;
    }
    for (int i = 0; i < HOST_COUNTS; i++) {
        int64_t *values = table_add_integers(&table, counts[i].name, counts[i].description);
        for (int row = 0; row < tallies->count; row++)
            values[row] = tallies->items[row].counts[i];
    }
    hdf_write_table(hdf, "/run/host_tallies", &table);
    table_free(&table);
}

void host_tallies_read(struct hdf *hdf, struct host_tallies *tallies)
{
    if (!hdf_has(hdf, "/run/host_tallies"))
        return;
    struct table table = hdf_read_table(hdf, "/run/host_tallies", NULL);
    const char *const *host = hdf_texts(hdf, &table, "host");
    const int64_t *match = hdf_integers(hdf, &table, "match_key");
    const int64_t *values[HOST_COUNTS];
    for (int i = 0; i < HOST_COUNTS; i++)
        values[i] = hdf_integers(hdf, &table, counts[i].name);
    for (size_t row = 0; row < table.row_count && !hdf->failed; row++) {
        struct host_tally tally = {host[row], (uint64_t)match[row]};
        for (int i = 0; i < HOST_COUNTS; i++)
            tally.counts[i] = values[i][row];
        host_tallies_add(tallies, tally);
    }
    table_free(&table);
}
