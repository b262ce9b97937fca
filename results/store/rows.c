#include "results/store/rows.h"

#include "results/store/additions.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CACHED_BLOCKS = 4 };

struct source {
    int descriptor; /* of a journal, or -1 */
    struct hdf hdf;
    int text_fields;
    struct cached_block {
        struct hdf_block numbers, texts, times;
    } cache[CACHED_BLOCKS];
    int newest;
    size_t damaged_until;     /* the end of the last block that could not be read, or 0 */
    struct hdf_block payoffs; /* the last that was read */
    int64_t payoff_rows;      /* of the matches that were noted so far */
};

/* Consecutive trials of a match in one source. */
struct segment {
    struct source *source; /* NULL: `packed` holds them */
    uint8_t *packed;
    int64_t first, limit;
    int64_t origin;          /* the trial at `offset`, which may lie before `first` */
    int64_t offset, size;    /* bytes of a journal, or a row of a file */
    struct side_order order; /* in a file, whose rows go by entrant */
    int payoff_seats;
    int64_t payoff_offset; /* a row of its /payoffs */
};

struct segment_list {
    struct segment *items;
    int count;
};

struct row_sources {
    struct source **sources;
    int source_count;
    struct segment_list *matches;
    int match_count;
    struct pool pool;
};

struct row_sources *row_sources_open(void)
{
    return memory_alloc(1, sizeof(struct row_sources));
}

void row_sources_close(struct row_sources *sources)
{
    if (!sources)
        return;
    for (int i = 0; i < sources->source_count; i++) {
        struct source *source = sources->sources[i];
        if (source->descriptor >= 0)
            close(source->descriptor);
        hdf_close(&source->hdf);
        pool_free(&source->payoffs.pool);
        for (int block = 0; block < CACHED_BLOCKS; block++) {
            pool_free(&source->cache[block].numbers.pool);
            pool_free(&source->cache[block].texts.pool);
            pool_free(&source->cache[block].times.pool);
        }
    }
    for (int i = 0; i < sources->match_count; i++)
        free(sources->matches[i].items);
    free(sources->sources);
    free(sources->matches);
    pool_free(&sources->pool);
    free(sources);
}

static int list_source(struct row_sources *sources, struct source *source)
{
    sources->sources = memory_extend(sources->sources, sources->source_count, sizeof source);
    sources->sources[sources->source_count] = source;
    return sources->source_count++;
}

int row_sources_add_journal(struct row_sources *sources, int descriptor)
{
    struct source *source = pool_alloc(&sources->pool, 1, sizeof *source);
    source->descriptor = descriptor;
    return list_source(sources, source);
}

int row_sources_add_file(struct row_sources *sources, struct hdf hdf)
{
    int number = row_sources_add_journal(sources, -1);
    struct source *source = sources->sources[number];
    source->hdf = hdf;
    source->text_fields = hdf_has(&source->hdf, "/trials/moves") +
                          hdf_has(&source->hdf, "/trials/reason") +
                          hdf_has(&source->hdf, "/trials/searches");
    return number;
}

void row_sources_carry_additions(struct row_sources *sources, struct hdf *fresh, FILE *notices)
{
    for (int i = 0; i < sources->source_count; i++)
        if (sources->sources[i]->hdf.file > 0)
            additions_carry_over(&sources->sources[i]->hdf, fresh, notices);
}

static struct segment_list *segments_of(struct row_sources *sources, int match)
{
    for (; sources->match_count <= match; sources->match_count++)
        sources->matches =
            memory_extend(sources->matches, sources->match_count, sizeof *sources->matches);
    return &sources->matches[match];
}

static void append(struct segment_list *list, struct segment segment)
{
    if (segment.first >= segment.limit)
        return;
    list->items = memory_extend(list->items, list->count, sizeof segment);
    list->items[list->count++] = segment;
}

static void overlay(struct segment_list *list, struct segment fresh)
{
    if (list->count == 0 || list->items[list->count - 1].limit <= fresh.first) {
        append(list, fresh);
        return;
    }
    struct segment_list result = {0};
    for (int i = 0; i < list->count; i++) {
        struct segment before = list->items[i];
        before.limit = before.limit < fresh.first ? before.limit : fresh.first;
        append(&result, before);
    }
    append(&result, fresh);
    for (int i = 0; i < list->count; i++) {
        struct segment after = list->items[i];
        after.first = after.first > fresh.limit ? after.first : fresh.limit;
        append(&result, after);
    }
    free(list->items);
    *list = result;
}

void row_sources_add_stored(struct row_sources *sources, int file, const struct match *match,
                            int match_row, int64_t row)
{
    struct source *source = sources->sources[file];
    append(segments_of(sources, match_row),
           (struct segment){.source = source,
                            .limit = match->progress.kept_trials,
                            .offset = row,
                            .order = match->order,
                            .payoff_seats = match_payoff_seats(match),
                            .payoff_offset = source->payoff_rows});
    source->payoff_rows += match->progress.kept_trials * match_payoff_seats(match);
}

void row_sources_add_batch_result(struct row_sources *sources, int match,
                                  const struct batch_result *result)
{
    if (result->keep == KEEP_SUMMARY)
        return;
    struct segment segment = {.first = result->first,
                              .limit = result->first + result->count,
                              .origin = result->first,
                              .offset = result->place.offset,
                              .size = result->place.size};
    if (result->rows.size > 0) {
        segment.size = (int64_t)result->rows.size;
        segment.packed =
            (uint8_t *)pool_span(&sources->pool, (char *)result->rows.data, result->rows.size);
    } else {
        segment.source = sources->sources[result->place.file];
    }
    overlay(segments_of(sources, match), segment);
}

void row_sources_absorb(struct row_sources *sources, struct row_sources *other, const int *new_rows,
                        int count)
{
    for (int row = 0; row < count; row++) {
        if (new_rows[row] < 0)
            continue;
        struct segment_list *from = segments_of(other, row);
        struct segment_list *to = segments_of(sources, new_rows[row]);
        free(to->items);
        *to = *from;
        *from = (struct segment_list){0};
    }
    for (int i = 0; i < other->source_count; i++)
        list_source(sources, other->sources[i]);
    other->source_count = 0;
    pool_absorb(&sources->pool, &other->pool);
    row_sources_close(other);
}

static bool read_packed(const struct source *source, int64_t offset, int64_t size,
                        struct bytes *out)
{
    out->size = 0;
    return pread(source->descriptor, bytes_extend(out, (size_t)size), (size_t)size, offset) == size;
}

bool row_sources_fetch(struct row_sources *sources, struct batch_result *result)
{
    struct rows_place place = result->place;
    result->place = (struct rows_place){0};
    return place.size == 0 ||
           read_packed(sources->sources[place.file], place.offset, place.size, &result->rows);
}

static const struct cached_block *find_block(struct source *source, size_t row)
{
    for (int age = 0; age < CACHED_BLOCKS; age++) {
        const struct cached_block *block =
            &source->cache[(source->newest + CACHED_BLOCKS - age) % CACHED_BLOCKS];
        if (hdf_block_holds(&block->numbers, row))
            return block;
    }
    if (row < source->damaged_until && row + HDF_BLOCK_ROWS >= source->damaged_until)
        return NULL;
    source->hdf.failed = false;
    source->newest = (source->newest + 1) % CACHED_BLOCKS;
    struct cached_block *block = &source->cache[source->newest];
    hdf_read_block(&source->hdf, "/trials", trial_fields, FIELD_MATCH, row, &block->numbers);
    hdf_read_block(&source->hdf, "/trials", trial_fields + FIELD_MOVES, source->text_fields, row,
                   &block->texts);
    if (source->text_fields > FIELD_SEARCHES - FIELD_MOVES)
        hdf_read_block(&source->hdf, "/run/trials", &trial_times_field, 1, row, &block->times);
    bool is_whole = hdf_block_holds(&block->numbers, row) &&
                    (source->text_fields == 0 || block->texts.count == block->numbers.count);
    if (is_whole)
        return block;
    block->numbers.count = 0;
    source->damaged_until = block->numbers.first + HDF_BLOCK_ROWS;
    return NULL;
}

static bool read_stored(const struct segment *segment, int64_t trial, struct trial_row *row)
{
    size_t index = (size_t)(segment->offset + trial - segment->origin);
    const struct cached_block *block = find_block(segment->source, index);
    if (!block)
        return false;
    const union hdf_values *values = block->numbers.values;
    const uint8_t *side_of = segment->order.side_of;
    int text_fields = segment->source->text_fields;
    size_t at = index - block->numbers.first;
    trial_row_clear(row);
    row->result = seating_result(values[FIELD_RESULT].int8[at], side_of[0]);
    row->end = (enum trial_end)values[FIELD_END].int8[at];
    row->length = values[FIELD_LENGTH].int32[at];
    row->swings = values[FIELD_SWINGS].int32[at];
    row->moves = text_fields > 0 ? block->texts.values[0].text[at] : NULL;
    row->points[side_of[0]] = values[FIELD_POINTS_A].real[at];
    row->points[side_of[1]] = values[FIELD_POINTS_B].real[at];
    if (text_fields > 1 && *block->texts.values[1].text[at])
        row->reason = block->texts.values[1].text[at];
    if (text_fields > 2 && *block->texts.values[2].text[at])
        row->notes = (struct note_texts){
            block->texts.values[2].text[at],
            hdf_block_holds(&block->times, index) ? block->times.values[0].text[at] : NULL};
    row->seats = segment->payoff_seats;
    segment->source->hdf.failed = false;
    return !row->seats || trial_payoffs_read(&segment->source->hdf, &segment->source->payoffs,
                                             (size_t)(segment->payoff_offset + trial * row->seats),
                                             &segment->order, row);
}

struct row_walk row_walk_open(struct row_sources *sources, int match, struct trial_range trials)
{
    const struct segment_list *list = segments_of(sources, match);
    return (struct row_walk){.sources = sources,
                             .segment = list->items,
                             .end = list->items ? list->items + list->count : NULL,
                             .trial = trials.first,
                             .limit = trials.limit};
}

static bool load_segment(struct row_walk *walk)
{
    const struct segment *segment = walk->segment;
    if (segment->source &&
        !read_packed(segment->source, segment->offset, segment->size, &walk->buffer))
        return false;
    walk->packed = (struct reader){.at = segment->source ? walk->buffer.data : segment->packed,
                                   .left = (size_t)segment->size};
    struct trial_row skipped;
    for (int64_t trial = segment->origin; trial < walk->trial; trial++)
        trial_row_take(&walk->packed, &skipped);
    return walk->is_loaded = true;
}

bool row_walk_next(struct row_walk *walk, struct trial_row *row)
{
    for (; walk->segment != walk->end && walk->segment->limit <= walk->trial; walk->segment++)
        walk->is_loaded = false;
    const struct segment *segment = walk->segment;
    if (segment == walk->end || segment->first > walk->trial || walk->trial >= walk->limit)
        return false;
    if (segment->source && segment->source->descriptor < 0)
        return read_stored(segment, walk->trial++, row);
    if (!walk->is_loaded && !load_segment(walk))
        return false;
    walk->trial++;
    trial_row_take(&walk->packed, row);
    return !walk->packed.failed;
}

void row_walk_close(struct row_walk *walk)
{
    bytes_free(&walk->buffer);
}
