#include "results/store/groups.h"
#include "tourney/model/playtest.h"

#include <stdlib.h>
#include <string.h>

enum { MATCH, MEASURED, MEASURE, SIDE, BIN, COUNT, SUM_HIGH, SUM_LOW, SQUARES_HIGH, SQUARES_LOW };

static const struct hdf_field fields[] = {
    [MATCH] = {"match", HDF_INT32, "row of /matches"},
    [MEASURED] = {"measured", HDF_INT8, "1 if it covers the measured trials, 0 if all"},
    [MEASURE] = {"measure", HDF_INT32, "row of /measures"},
    [SIDE] = {"side", HDF_INT8, "of a measure per seat; /progress/side_a is A's"},
    [BIN] = {"bin", HDF_INT32, "the value that a histogram's row counts"},
    [COUNT] = {"count", HDF_INT64, "trials that gave a value"},
    [SUM_HIGH] = {"sum_high", HDF_INT64, "the sum is (sum_high * 2^64 + sum_low) / 2^30"},
    [SUM_LOW] = {"sum_low", HDF_UINT64, "see sum_high"},
    [SQUARES_HIGH] = {"squares_high", HDF_INT64, "the sum of squares, in the form of the sum"},
    [SQUARES_LOW] = {"squares_low", HDF_UINT64, "see squares_high"},
};

/* Playtesting has rows of the same form in a group of its own, which 1.0 does not know. */
#define PLAYTEST_TALLIES PLAYTEST_GROUP "/tallies"
#define PLAYTEST_MEASURE                                                                          \
    "0: trials; 1: first move; 2: site; 3: moves to a site; 4: ending; 5: move kind. The bin is " \
    "a site, or that of a name"

/* A match's outcomes are stored as histograms, under the first rows of /measures. */
enum { RESULTS, PAIRS, CAPPED, FORFEITS, OUTCOME_MEASURES };

static const struct {
    struct measure measure;
    int bins;
} outcome_measures[OUTCOME_MEASURES] = {
    {{"results",
      "trials by bin: 3 if side 1 moved first, plus 0, 1 or 2 as side 0 lost, drew or won"},
     6},
    {{"pairs", "pairs by bin: 3 times side 0's result in the even trial, plus that in the odd"}, 9},
    {{"capped", "trials that reached the ply cap, in bin 0"}, 1},
    {{"forfeits", "trials forfeited, by the side as the bin"}, MAX_SEATS},
};

static int64_t *outcome_count(struct outcomes *outcomes, int measure, int bin)
{
    switch (measure) {
    case RESULTS:
        return &outcomes->results[bin / 3][bin % 3];
    case PAIRS:
        return &outcomes->pairs[bin / 3][bin % 3];
    case CAPPED:
        return &outcomes->capped;
    default:
        return &outcomes->forfeits[bin];
    }
}

static void write_measures(struct hdf *hdf, const struct experiment *experiment)
{
    struct table table = {.row_count = OUTCOME_MEASURES + (size_t)experiment->measure_count};
    const char **name = table_add_texts(&table, "name", "name of the measure");
    const char **help = table_add_texts(&table, "description", "what it counts");
    int64_t *per_seat = table_add_integers(&table, "per_seat", "1 if each side has a value");
    int64_t *own = table_add_integers(&table, "own", "1 if a game or an algorithm declares it");
    for (size_t row = 0; row < table.row_count; row++) {
        struct known_measure known = row < OUTCOME_MEASURES
                                         ? (struct known_measure){outcome_measures[row].measure}
                                         : experiment->measures[row - OUTCOME_MEASURES];
        name[row] = known.measure.name;
        help[row] = known.measure.help;
        per_seat[row] = known.measure.per_seat;
        own[row] = known.own;
    }
    hdf_write_table(hdf, "/measures", &table);
    table_free(&table);
}

struct measure_row {
    uint64_t key;
    int row;
};

static int compare_rows(const void *a, const void *b)
{
    uint64_t first = ((const struct measure_row *)a)->key;
    uint64_t second = ((const struct measure_row *)b)->key;
    return (first > second) - (first < second);
}

/* Goes through the rows of /tallies twice: to count them without a writer, then to write them. */
struct tally_pass {
    struct hdf_writer *writer;
    size_t total;
    struct measure_row *measures; /* sorted by key */
    int measure_count;
    int match;
    bool is_playtest;
};

static void put(struct tally_pass *pass, bool measured, int measure, struct tally_key_parts key,
                struct sums sums)
{
    pass->total++;
    if (!pass->writer)
        return;
    const union hdf_values *values = pass->writer->values;
    size_t at = pass->writer->used;
    values[MATCH].int32[at] = pass->match;
    values[MEASURED].int8[at] = (int8_t)measured;
    values[MEASURE].int32[at] = measure;
    values[SIDE].int8[at] = (int8_t)key.side;
    values[BIN].int32[at] = key.bin;
    values[COUNT].int64[at] = sums.count;
    values[SUM_HIGH].int64[at] = (int64_t)(sums.sum >> 64);
    values[SUM_LOW].uint64[at] = (uint64_t)sums.sum;
    values[SQUARES_HIGH].int64[at] = (int64_t)(sums.squares >> 64);
    values[SQUARES_LOW].uint64[at] = (uint64_t)sums.squares;
    hdf_writer_next(pass->writer);
}

static void put_tally(struct tally_pass *pass, const struct tally *tally, bool measured)
{
    const struct measure_row *known = pass->measures;
    const struct measure_row *end = known + pass->measure_count;
    for (struct tally_walk walk = tally_walk(tally); tally_next(&walk);) {
        struct tally_key_parts key = tally_key_split(walk.entry.key);
        while (known < end && known->key < key.name)
            known++;
        if (known < end && known->key == key.name)
            put(pass, measured, known->row, key, walk.entry.sums);
    }
}

static void put_matches(struct tally_pass *pass, const struct experiment *experiment)
{
    for (pass->match = 0; pass->match < experiment->match_count; pass->match++) {
        const struct progress *progress = &experiment->matches[pass->match].progress;
        if (pass->is_playtest) {
            put_tally(pass, &progress->measured, true);
            continue;
        }
        struct outcomes outcomes = progress->outcomes;
        for (int measure = 0; measure < OUTCOME_MEASURES; measure++) {
            for (int bin = 0; bin < outcome_measures[measure].bins; bin++) {
                struct sums sums = {.count = *outcome_count(&outcomes, measure, bin)};
                if (sums.count)
                    put(pass, false, measure, (struct tally_key_parts){0, SIDE_NONE, bin}, sums);
            }
        }
        put_tally(pass, &progress->played, false);
        put_tally(pass, &progress->measured, true);
    }
}

static void write_rows(struct hdf *hdf, struct tally_pass pass, const struct experiment *experiment)
{
    struct hdf_field own[COUNT_OF(fields)];
    memcpy(own, fields, sizeof own);
    if (pass.is_playtest)
        own[MEASURE].description = PLAYTEST_MEASURE;
    put_matches(&pass, experiment);
    struct hdf_writer writer;
    hdf_writer_open(&writer, hdf, pass.is_playtest ? PLAYTEST_TALLIES : "/tallies", own,
                    COUNT_OF(own), pass.total);
    pass.writer = &writer;
    put_matches(&pass, experiment);
    hdf_writer_close(&writer);
}

static void write_playtest(struct hdf *hdf, const struct experiment *experiment)
{
    struct measure_row topics[PLAYTEST_TOPICS];
    for (int topic = 0; topic < PLAYTEST_TOPICS; topic++)
        topics[topic] = (struct measure_row){playtest_topic_key(topic), topic};
    struct tally_pass pass = {
        .measures = topics, .measure_count = PLAYTEST_TOPICS, .is_playtest = true};
    if (legends_write(hdf, experiment))
        write_rows(hdf, pass, experiment);
}

void tallies_write(struct hdf *hdf, const struct experiment *experiment)
{
    write_measures(hdf, experiment);
    struct tally_pass pass = {.measure_count = experiment->measure_count};
    pass.measures = memory_alloc(pass.measure_count, sizeof *pass.measures);
    for (int i = 0; i < pass.measure_count; i++)
        pass.measures[i] = (struct measure_row){
            tally_key(experiment->measures[i].measure.name, SIDE_NONE), OUTCOME_MEASURES + i};
    qsort(pass.measures, pass.measure_count, sizeof *pass.measures, compare_rows);
    write_rows(hdf, pass, experiment);
    free(pass.measures);
    write_playtest(hdf, experiment);
}

/* Gathers the consecutive rows of one tally. */
struct tally_gatherer {
    struct experiment *experiment;
    uint64_t (*keys)[MAX_SEATS + 1]; /* by row of /measures, and side + 1 */
    int measure_count;
    struct tally *tally;
    struct bytes entries;
    bool is_playtest;
};

static void read_measures(struct hdf *hdf, struct tally_gatherer *gatherer)
{
    struct table table = hdf_read_table(hdf, "/measures", NULL);
    const char *const *name = hdf_texts(hdf, &table, "name");
    const char *const *help = hdf_texts(hdf, &table, "description");
    const int64_t *per_seat = hdf_integers(hdf, &table, "per_seat");
    const int64_t *own = hdf_integers(hdf, &table, "own");
    gatherer->measure_count = (int)table.row_count;
    gatherer->keys = memory_alloc(table.row_count, sizeof *gatherer->keys);
    for (size_t row = OUTCOME_MEASURES; row < table.row_count; row++) {
        experiment_add_measure(gatherer->experiment,
                               (struct measure){name[row], help[row], per_seat[row]}, own[row]);
        for (int side = SIDE_NONE; side < MAX_SEATS; side++)
            gatherer->keys[row][side + 1] = tally_key(name[row], side);
    }
    table_free(&table);
}

static void gather_into(struct tally_gatherer *gatherer, struct tally *tally)
{
    if (tally == gatherer->tally)
        return;
    if (gatherer->tally)
        tally_add(gatherer->tally, (struct tally_entry *)gatherer->entries.data,
                  gatherer->entries.size / sizeof(struct tally_entry));
    gatherer->entries.size = 0;
    gatherer->tally = tally;
}

static __int128 wide(int64_t high, uint64_t low)
{
    return (__int128)((unsigned __int128)high << 64 | low);
}

static bool gather(struct tally_gatherer *gatherer, const union hdf_values *values, size_t at)
{
    int match = values[MATCH].int32[at];
    int measure = values[MEASURE].int32[at];
    int side = (int)values[SIDE].int8[at];
    int bin = values[BIN].int32[at];
    int64_t count = values[COUNT].int64[at];
    if (match < 0 || match >= gatherer->experiment->match_count || measure < 0 ||
        measure >= gatherer->measure_count || side < SIDE_NONE || side >= MAX_SEATS || count < 0)
        return false;
    struct progress *progress = &gatherer->experiment->matches[match].progress;
    if (!gatherer->is_playtest && measure < OUTCOME_MEASURES) {
        if (bin < 0 || bin >= outcome_measures[measure].bins)
            return false;
        *outcome_count(&progress->outcomes, measure, bin) = count;
        progress->outcomes.trials += measure == RESULTS ? count : 0;
        return true;
    }
    gather_into(gatherer, values[MEASURED].int8[at] ? &progress->measured : &progress->played);
    uint64_t key = 0;
    if (gatherer->is_playtest) {
        key = playtest_key(measure, bin);
    } else {
        key = gatherer->keys[measure][side + 1];
        key = bin < 0 ? key : tally_bin_key(key, bin);
    }
    struct tally_entry entry = {
        key,
        {count, wide(values[SUM_HIGH].int64[at], values[SUM_LOW].uint64[at]),
         wide(values[SQUARES_HIGH].int64[at], values[SQUARES_LOW].uint64[at])}};
    bytes_put(&gatherer->entries, &entry, sizeof entry);
    return true;
}

static void read_rows(struct hdf *hdf, struct tally_gatherer gatherer)
{
    const char *group = gatherer.is_playtest ? PLAYTEST_TALLIES : "/tallies";
    struct hdf_block block = {0};
    do {
        hdf_read_block(hdf, group, fields, COUNT_OF(fields), block.first + block.count, &block);
        for (size_t at = 0; at < block.count; at++)
            if (!gather(&gatherer, block.values, at))
                hdf_reject(hdf, group);
    } while (block.count == HDF_BLOCK_ROWS);
    gather_into(&gatherer, NULL);
    pool_free(&block.pool);
    bytes_free(&gatherer.entries);
}

void tallies_read(struct hdf *hdf, struct experiment *experiment)
{
    struct tally_gatherer gatherer = {.experiment = experiment};
    read_measures(hdf, &gatherer);
    read_rows(hdf, gatherer);
    free(gatherer.keys);
    if (legends_read(hdf, experiment))
        read_rows(hdf, (struct tally_gatherer){.experiment = experiment,
                                               .measure_count = PLAYTEST_TOPICS,
                                               .is_playtest = true});
}
