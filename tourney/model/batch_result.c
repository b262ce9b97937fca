#include "tourney/model/batch_result.h"

#include <stdlib.h>

/* The number that holds `keep` also holds `payoff_seats`, which format 1 does not have. */
enum { PAYOFF_SEATS_SHIFT = 8 };

struct batch_result batch_result_for(const struct batch *batch)
{
    return (struct batch_result){.id = batch->id,
                                 .terms = batch->terms,
                                 .first = batch->first,
                                 .redo = batch->redo,
                                 .is_measured = batch->measured,
                                 .keep = batch->keep};
}

void batch_result_free(struct batch_result *result)
{
    tally_free(&result->played);
    tally_free(&result->measured);
    bytes_free(&result->loose);
    bytes_free(&result->rows);
    free(result->failure);
    result->failure = NULL;
}

void batch_result_free_list(struct batch_result **list)
{
    while (*list) {
        struct batch_result *result = *list;
        *list = result->next;
        batch_result_free(result);
        free(result);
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

void batch_result_put(struct bytes *out, const struct batch_result *result)
{
    bytes_put_word(out, result->id);
    bytes_put_word(out, result->terms);
    bytes_put_integer(out, result->first);
    bytes_put_integer(out, result->count);
    bytes_put_integer(out, result->redo);
    bytes_put_integer(out, result->is_measured);
    bytes_put_integer(out, result->payoff_seats << PAYOFF_SEATS_SHIFT | result->keep);
    outcomes_put(out, &result->outcomes);
    bytes_put_block(out, result->played.packed.data, result->played.packed.size);
    bytes_put_block(out, result->measured.packed.data, result->measured.packed.size);
    bytes_put_real(out, result->cpu[0]);
    bytes_put_real(out, result->cpu[1]);
    for (int side = 2; side < result->payoff_seats; side++) {
        bytes_put_real(out, result->cpu[side]);
        bytes_put_integer(out, result->outcomes.forfeits[side]);
    }
    if (result->payoff_seats)
        bytes_put_block(out, result->loose.data, result->loose.size);
    bytes_put_real(out, result->cpu_seconds);
    bytes_put_text(out, result->failure ? result->failure : "");
    bytes_put_block(out, result->rows.data, result->rows.size);
}

static void block_take(struct reader *in, struct bytes *out)
{
    struct reader block = reader_block(in);
    bytes_put(out, block.at, block.left);
}

bool batch_result_take(struct reader *in, struct batch_result *result, struct reader *rows)
{
    *result = (struct batch_result){.id = reader_word(in)};
    result->terms = reader_word(in);
    result->first = reader_integer(in);
    result->count = reader_integer(in);
    result->redo = reader_integer(in);
    result->is_measured = reader_integer(in);
    uint64_t kinds = (uint64_t)reader_integer(in);
    result->keep = (enum keep)(kinds % (1 << PAYOFF_SEATS_SHIFT));
    result->payoff_seats = (int)((kinds >> PAYOFF_SEATS_SHIFT) % (MAX_SEATS + 1));
    outcomes_take(in, &result->outcomes);
    block_take(in, &result->played.packed);
    block_take(in, &result->measured.packed);
    result->cpu[0] = reader_real(in);
    result->cpu[1] = reader_real(in);
    for (int side = 2; side < result->payoff_seats; side++) {
        result->cpu[side] = reader_real(in);
        result->outcomes.forfeits[side] = reader_integer(in);
    }
    if (result->payoff_seats)
        block_take(in, &result->loose);
    result->cpu_seconds = reader_real(in);
    const char *failure = reader_text(in);
    result->failure = *failure ? memory_text(failure) : NULL;
    *rows = reader_block(in);
    if (!in->failed && result->first >= 0 && result->count >= 0)
        return true;
    batch_result_free(result);
    return false;
}
