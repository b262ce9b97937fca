#include "tourney/model/batch.h"

/* Raised when a concept is added or its definition changes: stored trials are measured again. */
enum { MEASURES_REVISION = 1 };

uint64_t referee_key(const struct referee *referee)
{
    uint64_t key = hash_join(MEASURES_REVISION, (uint64_t)referee->playouts);
    key = hash_bytes(key, &referee->margin, sizeof referee->margin);
    key = hash_join(key, referee->clarity);
    return *referee->agent ? hash_join(key, (uint64_t)referee->agent_key) : key;
}

uint64_t match_terms(const struct experiment *experiment, const struct match *match)
{
    const struct settings *settings = &experiment->settings;
    if (match->has_people)
        return hash_join(match->id, match->progress.referee_key);
    uint64_t terms = hash_join(match->id, (uint64_t)settings->seed);
    terms = hash_join(terms, (uint64_t)settings->opening_plies);
    terms = hash_join(terms, (uint64_t)settings->max_plies);
    terms = hash_text(terms, settings->openings);
    if (settings_change_book(settings))
        terms =
            hash_join(hash_join(terms, settings->book.is_random), (uint64_t)settings->book.plies);
    if (settings_adjudicate(settings))
        terms = hash_join(terms, settings_adjudication_key(settings));
    terms = hash_join(terms, (uint64_t)experiment->variants[match->variant].recipe->revision);
    for (int side = 0; side < match->seats; side++)
        terms = hash_join(terms, (uint64_t)match_side(match, side)->revision);
    return hash_join(terms, match->progress.referee_key);
}

struct batch batch_for(const struct experiment *experiment, const struct match *match,
                       int64_t first, int64_t count)
{
    const struct recipe *variant = experiment->variants[match->variant].recipe;
    uint64_t seed = match->has_people ? 0 : hash_mix((uint64_t)experiment->settings.seed);
    uint64_t instances = hash_text(hash_text(seed, variant->identity), match->stream);
    struct batch batch = {
        .id = match->id,
        .terms = match_terms(experiment, match),
        .variant = variant->pinned,
        .seats = match->seats,
        .stream = hash_join(seed, match->id),
        .chance_stream = match->seats == 1 ? instances : hash_join(instances, match->id),
        .first = first,
        .count = count,
        .redo = first < match->progress.outcomes.trials,
        .measured = first < match_measured(experiment, match),
        .keep = match_keep(experiment, match),
        .has_people = match->has_people,
        .fixed_sides = match_fixed_sides(match),
    };
    for (int side = 0; side < match->seats; side++)
        batch.agents[side] = match_side(match, side)->pinned;
    return batch;
}

void batch_put(struct bytes *out, const struct batch *batch)
{
    bytes_put_word(out, batch->id);
    bytes_put_word(out, batch->terms);
    bytes_put_text(out, batch->variant);
    bytes_put_integer(out, batch->seats);
    for (int side = 0; side < batch->seats; side++)
        bytes_put_text(out, batch->agents[side]);
    bytes_put_word(out, batch->stream);
    bytes_put_word(out, batch->chance_stream);
    bytes_put_integer(out, batch->first);
    bytes_put_integer(out, batch->count);
    bytes_put_integer(out, batch->redo);
    bytes_put_integer(out, batch->measured);
    bytes_put_integer(out, batch->keep);
    bytes_put_block(out, batch->stored_rows.at, batch->stored_rows.left);
}

bool batch_take(struct reader *in, struct batch *batch)
{
    batch->id = reader_word(in);
    batch->terms = reader_word(in);
    batch->variant = reader_text(in);
    batch->seats = (int)((uint64_t)reader_integer(in) % (MAX_SEATS + 1));
    for (int side = 0; side < batch->seats; side++)
        batch->agents[side] = reader_text(in);
    batch->stream = reader_word(in);
    batch->chance_stream = reader_word(in);
    batch->first = reader_integer(in);
    batch->count = reader_integer(in);
    batch->redo = reader_integer(in);
    batch->measured = reader_integer(in);
    batch->keep = (enum keep)reader_integer(in);
    batch->stored_rows = reader_block(in);
    batch->has_people = false;
    batch->fixed_sides = 0;
    return !in->failed;
}
