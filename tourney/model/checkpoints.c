#include "tourney/model/checkpoints.h"

#include "tourney/model/batch.h"

#include <stdlib.h>
#include <string.h>

void checkpoint_put(struct bytes *out, struct checkpoint checkpoint)
{
    size_t start = out->size;
    bytes_put_word(out, checkpoint.id);
    bytes_put_word(out, checkpoint.terms);
    bytes_put_integer(out, checkpoint.trial);
    bytes_put_integer(out, checkpoint.moves);
    bytes_put_block(out, checkpoint.state.at, checkpoint.state.left);
    bytes_put_word(out, hash_bytes(0, out->data + start, out->size - start));
}

bool checkpoint_take(struct reader *in, struct checkpoint *checkpoint)
{
    struct reader start = *in;
    checkpoint->id = reader_word(in);
    checkpoint->terms = reader_word(in);
    checkpoint->trial = reader_integer(in);
    checkpoint->moves = reader_integer(in);
    checkpoint->state = reader_block(in);
    size_t size = start.left - in->left;
    return !in->failed && reader_word(in) == hash_bytes(0, start.at, size);
}

/* The place of the first that is not before this trial. */
static int place_of(const struct checkpoints *checkpoints, uint64_t id, int64_t trial)
{
    int low = 0;
    for (int high = checkpoints->count; low < high;) {
        int middle = low + (high - low) / 2;
        const struct checkpoint *item = checkpoints->items[middle];
        if (item->id < id || (item->id == id && item->trial < trial))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool checkpoints_add(struct checkpoints *checkpoints, struct checkpoint checkpoint)
{
    struct checkpoint *copy = memory_alloc(1, sizeof *copy + checkpoint.state.left);
    *copy = checkpoint;
    copy->state.at = memcpy(copy + 1, checkpoint.state.at, checkpoint.state.left);
    int place = place_of(checkpoints, checkpoint.id, checkpoint.trial);
    bool is_further = true;
    if (place < place_of(checkpoints, checkpoint.id, checkpoint.trial + 1)) {
        is_further = checkpoint.moves > checkpoints->items[place]->moves;
        free(checkpoints->items[place]);
    } else {
        size_t size = sizeof(struct checkpoint *);
        checkpoints->items = memory_extend(checkpoints->items, checkpoints->count, size);
        memmove(checkpoints->items + place + 1, checkpoints->items + place,
                (size_t)(checkpoints->count++ - place) * size);
    }
    checkpoints->items[place] = copy;
    return is_further;
}

void checkpoints_put(struct bytes *out, const struct checkpoints *checkpoints, uint64_t id,
                     struct trial_range trials)
{
    int limit = place_of(checkpoints, id, trials.limit);
    for (int i = place_of(checkpoints, id, trials.first); i < limit; i++)
        checkpoint_put(out, *checkpoints->items[i]);
}

void checkpoints_drop(struct checkpoints *checkpoints, uint64_t id, struct trial_range trials)
{
    int first = place_of(checkpoints, id, trials.first);
    int limit = place_of(checkpoints, id, trials.limit);
    if (first == limit)
        return;
    for (int i = first; i < limit; i++)
        free(checkpoints->items[i]);
    memmove(checkpoints->items + first, checkpoints->items + limit,
            (size_t)(checkpoints->count - limit) * sizeof(struct checkpoint *));
    checkpoints->count -= limit - first;
}

static bool is_of_use(const struct checkpoint *checkpoint, const struct experiment *experiment)
{
    int row = experiment_find_match(experiment, checkpoint->id);
    if (row < 0)
        return false;
    const struct match *match = &experiment->matches[row];
    return checkpoint->terms == match_terms(experiment, match) &&
           match_status(experiment, match) != MATCH_DONE &&
           checkpoint->trial >= match_redo_range(experiment, match).first;
}

void checkpoints_prune(struct checkpoints *checkpoints, const struct experiment *experiment)
{
    int kept = 0;
    for (int i = 0; i < checkpoints->count; i++) {
        if (is_of_use(checkpoints->items[i], experiment))
            checkpoints->items[kept++] = checkpoints->items[i];
        else
            free(checkpoints->items[i]);
    }
    checkpoints->count = kept;
}

int64_t checkpoints_moves(const struct checkpoints *checkpoints)
{
    int64_t moves = 0;
    for (int i = 0; i < checkpoints->count; i++)
        moves += checkpoints->items[i]->moves;
    return moves;
}

void checkpoints_free(struct checkpoints *checkpoints)
{
    for (int i = 0; i < checkpoints->count; i++)
        free(checkpoints->items[i]);
    free(checkpoints->items);
    *checkpoints = (struct checkpoints){0};
}
