#include "tourney/harvest.h"

#include <stdlib.h>

struct harvest harvest_for(const struct task *task)
{
    return (struct harvest){.id = task->id,
                            .terms = task->terms,
                            .first = task->first,
                            .redo = task->redo,
                            .is_measured = task->measured,
                            .keep = task->keep};
}

void harvest_free(struct harvest *harvest)
{
    tally_free(&harvest->played);
    tally_free(&harvest->measured);
    bytes_free(&harvest->rows);
    free(harvest->failure);
    harvest->failure = NULL;
}

void harvest_free_list(struct harvest **list)
{
    while (*list) {
        struct harvest *harvest = *list;
        *list = harvest->next;
        harvest_free(harvest);
        free(harvest);
    }
}

static void put_counts(struct bytes *out, const int64_t *counts, int count)
{
    for (int i = 0; i < count; i++)
        bytes_put_integer(out, counts[i]);
}

static void take_counts(struct reader *in, int64_t *counts, int count)
{
    for (int i = 0; i < count; i++)
        counts[i] = reader_integer(in);
}

static void outcomes_put(struct bytes *out, const struct outcomes *outcomes)
{
    bytes_put_integer(out, outcomes->trials);
    for (int side = 0; side < 2; side++)
        put_counts(out, outcomes->results[side], 3);
    for (int even = 0; even < 3; even++)
        put_counts(out, outcomes->pairs[even], 3);
    bytes_put_integer(out, outcomes->capped);
    put_counts(out, outcomes->forfeits, 2);
    bytes_put_integer(out, 3 * outcomes->head + outcomes->tail);
}

static void outcomes_take(struct reader *in, struct outcomes *outcomes)
{
    outcomes->trials = reader_integer(in);
    for (int side = 0; side < 2; side++)
        take_counts(in, outcomes->results[side], 3);
    for (int even = 0; even < 3; even++)
        take_counts(in, outcomes->pairs[even], 3);
    outcomes->capped = reader_integer(in);
    take_counts(in, outcomes->forfeits, 2);
    int ends = (int)((uint64_t)reader_integer(in) % 9);
    outcomes->head = ends / 3;
    outcomes->tail = ends % 3;
}

void harvest_put(struct bytes *out, const struct harvest *harvest)
{
    bytes_put_word(out, harvest->id);
    bytes_put_word(out, harvest->terms);
    bytes_put_integer(out, harvest->first);
    bytes_put_integer(out, harvest->count);
    bytes_put_integer(out, harvest->redo);
    bytes_put_integer(out, harvest->is_measured);
    bytes_put_integer(out, harvest->keep);
    outcomes_put(out, &harvest->outcomes);
    bytes_put_block(out, harvest->played.packed.data, harvest->played.packed.size);
    bytes_put_block(out, harvest->measured.packed.data, harvest->measured.packed.size);
    bytes_put_real(out, harvest->cpu[0]);
    bytes_put_real(out, harvest->cpu[1]);
    bytes_put_real(out, harvest->cpu_seconds);
    bytes_put_text(out, harvest->failure ? harvest->failure : "");
    bytes_put_block(out, harvest->rows.data, harvest->rows.size);
}

static void tally_take(struct reader *in, struct tally *tally)
{
    struct reader block = reader_block(in);
    bytes_put(&tally->packed, block.at, block.left);
}

bool harvest_take(struct reader *in, struct harvest *harvest, struct reader *rows)
{
    *harvest = (struct harvest){.id = reader_word(in)};
    harvest->terms = reader_word(in);
    harvest->first = reader_integer(in);
    harvest->count = reader_integer(in);
    harvest->redo = reader_integer(in);
    harvest->is_measured = reader_integer(in);
    harvest->keep = (enum keep)reader_integer(in);
    outcomes_take(in, &harvest->outcomes);
    tally_take(in, &harvest->played);
    tally_take(in, &harvest->measured);
    harvest->cpu[0] = reader_real(in);
    harvest->cpu[1] = reader_real(in);
    harvest->cpu_seconds = reader_real(in);
    const char *failure = reader_text(in);
    harvest->failure = *failure ? memory_text(failure) : NULL;
    *rows = reader_block(in);
    if (!in->failed && harvest->first >= 0 && harvest->count >= 0)
        return true;
    harvest_free(harvest);
    return false;
}
