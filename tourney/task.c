#include "tourney/task.h"

/* Raised when a concept is added or its definition changes: stored trials are measured again. */
enum { MEASURES_REVISION = 1 };

uint64_t referee_key(const struct referee *referee)
{
    uint64_t key = hash_join(MEASURES_REVISION, (uint64_t)referee->playouts);
    key = hash_bytes(key, &referee->margin, sizeof referee->margin);
    return hash_join(key, referee->clarity);
}

uint64_t match_terms(const struct experiment *experiment, const struct match *match)
{
    const struct settings *settings = &experiment->settings;
    uint64_t terms = hash_join(match->id, (uint64_t)settings->seed);
    terms = hash_join(terms, (uint64_t)settings->opening_plies);
    terms = hash_join(terms, (uint64_t)settings->max_plies);
    terms = hash_text(terms, settings->openings);
    terms = hash_join(terms, (uint64_t)experiment->variants[match->variant].recipe->revision);
    for (int side = 0; side < match_players(match); side++)
        terms = hash_join(terms, (uint64_t)match_side(match, side)->revision);
    return hash_join(terms, match->progress.referee_key);
}

struct task task_for(const struct experiment *experiment, const struct match *match, int64_t first,
                     int64_t count)
{
    const struct recipe *variant = experiment->variants[match->variant].recipe;
    uint64_t seed = hash_mix((uint64_t)experiment->settings.seed);
    bool alone = match_players(match) == 1;
    uint64_t instances = hash_text(hash_text(seed, variant->identity), match->stream);
    return (struct task){
        .id = match->id,
        .terms = match_terms(experiment, match),
        .variant = variant->pinned,
        .agents = {match_side(match, 0)->pinned, alone ? "" : match_side(match, 1)->pinned},
        .stream = hash_join(seed, match->id),
        .chance_stream = alone ? instances : hash_join(instances, match->id),
        .first = first,
        .count = count,
        .redo = first < match->progress.outcomes.trials,
        .measured = first < experiment->settings.measured,
        .keep = match_keep(experiment, match),
    };
}

void task_put(struct bytes *out, const struct task *task)
{
    bytes_put_word(out, task->id);
    bytes_put_word(out, task->terms);
    bytes_put_text(out, task->variant);
    bytes_put_text(out, task->agents[0]);
    bytes_put_text(out, task->agents[1]);
    bytes_put_word(out, task->stream);
    bytes_put_word(out, task->chance_stream);
    bytes_put_integer(out, task->first);
    bytes_put_integer(out, task->count);
    bytes_put_integer(out, task->redo);
    bytes_put_integer(out, task->measured);
    bytes_put_integer(out, task->keep);
    bytes_put_block(out, task->stored_rows.at, task->stored_rows.left);
}

bool task_take(struct reader *in, struct task *task)
{
    task->id = reader_word(in);
    task->terms = reader_word(in);
    task->variant = reader_text(in);
    task->agents[0] = reader_text(in);
    task->agents[1] = reader_text(in);
    task->stream = reader_word(in);
    task->chance_stream = reader_word(in);
    task->first = reader_integer(in);
    task->count = reader_integer(in);
    task->redo = reader_integer(in);
    task->measured = reader_integer(in);
    task->keep = (enum keep)reader_integer(in);
    task->stored_rows = reader_block(in);
    return !in->failed;
}
