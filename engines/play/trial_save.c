#include "engines/play/trial_save.h"

#include <string.h>

bool trial_can_be_saved(const struct trial_terms *terms, int seats)
{
    bool are_stateless = true;
    for (int side = 0; side < seats; side++) {
        if (terms->agents[side]->unrepeatable)
            return true;
        are_stateless = are_stateless && terms->agents[side]->stateless;
    }
    return are_stateless;
}

void trial_save(const struct trial *trial, struct bytes *out)
{
    size_t seats = (size_t)trial->seating.seats;
    bytes_put_block(out, trial->efforts, seats * sizeof *trial->efforts);
    bytes_put(out, &trial->chance, sizeof trial->chance);
    bytes_put(out, trial->rngs, seats * sizeof *trial->rngs);
    bytes_put_text(out, trial->moves.position);
    size_t noted = trial->terms.keeps_notes ? (size_t)trial->moves.count : 0;
    bytes_put_block(out, trial->notes, noted * sizeof *trial->notes);
    bytes_put_integer(out, trial->moves.count);
    for (int i = 0; i < trial->moves.count; i++)
        bytes_put_integer(out, trial->moves.items[i]);
    bytes_put(out, trial->visits.data, trial->visits.size);
}

bool trial_restore(struct trial *trial, struct reader saved)
{
    size_t seats = (size_t)trial->seating.seats;
    struct reader efforts = reader_block(&saved);
    const void *chance = reader_take(&saved, sizeof trial->chance);
    const void *rngs = reader_take(&saved, seats * sizeof *trial->rngs);
    const char *position = reader_text(&saved);
    struct reader notes = reader_block(&saved);
    int64_t count = reader_integer(&saved);
    size_t notes_size = trial->terms.keeps_notes ? (size_t)count * sizeof *trial->notes : 0;
    struct error unused;
    if (saved.failed || efforts.left != seats * sizeof *trial->efforts ||
        notes.left != notes_size || (*position && !trial_set_position(trial, position, &unused)))
        return false;
    for (int64_t left = count; left > 0; left--)
        trial_apply(trial, (move_t)reader_integer(&saved));
    if (notes_size)
        memcpy(trial->notes, notes.at, notes_size);
    bytes_put(&trial->visits, saved.at, saved.left);
    memcpy(trial->efforts, efforts.at, efforts.left);
    memcpy(&trial->chance, chance, sizeof trial->chance);
    memcpy(trial->rngs, rngs, seats * sizeof *trial->rngs);
    return true;
}
