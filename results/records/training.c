#include "results/records/training.h"

#include "base/file.h"
#include "base/output.h"
#include "engines/play/encoding.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { OBSERVATIONS, POLICIES, LEGAL, PAYOFFS, VALUES, MOVES, SEATS, MATCHES, TRIALS };

static const struct npz_array columns[TRAINING_ARRAYS] = {
    {"observations", "<f4"}, {"policies", "<f4"}, {"legal", "|b1"},
    {"payoffs", "<f4"},      {"values", "<f4"},   {"moves", "<i4"},
    {"seats", "|i1"},        {"matches", "<i4"},  {"trials", "<i8"},
};

static const struct output_kind npz_kind = {"npz export", "PK\3\4", ""};

struct match_reader {
    struct training *training;
    int32_t match;
    struct encoding encoding; /* opened at the first trial */
    int32_t *numbers, *visits;
    struct pool pool;
};

static char *next_path(const struct training *training)
{
    const char *path = training->path, *dot = strrchr(path, '.');
    if (!training->piece_rows)
        return memory_text(path);
    size_t stem = dot && strcmp(dot, ".npz") == 0 ? (size_t)(dot - path) : strlen(path);
    return memory_format("%.*s-%d.npz", (int)stem, path, training->pieces);
}

static bool write_piece(struct training *training, struct error *error)
{
    char *path = next_path(training);
    struct bytes archive = {0};
    npz_pack(training->arrays, TRAINING_ARRAYS, training->rows, &archive);
    training->rows = 0;
    training->pieces++;
    bool done = output_check(path, npz_kind, training->is_fresh, error) &&
                file_replace(path, archive.data, archive.size, error);
    bytes_free(&archive);
    free(path);
    return done;
}

static bool open_match(struct match_reader *reader, const struct variant *variant,
                       struct error *error)
{
    struct encoding *encoding = &reader->encoding;
    struct npz_array *arrays = reader->training->arrays;
    encoding_open(encoding, variant, &reader->pool);
    reader->numbers = pool_alloc(&reader->pool, (size_t)variant->max_moves, sizeof(int32_t));
    reader->visits = pool_alloc(&reader->pool, (size_t)variant->max_moves, sizeof(int32_t));
    if (!arrays->name) {
        memcpy(arrays, columns, sizeof columns);
        memcpy(arrays[OBSERVATIONS].shape, encoding->shape, sizeof encoding->shape);
        arrays[POLICIES].shape[0] = arrays[LEGAL].shape[0] = encoding->move_numbers;
    }
    return (memcmp(arrays[OBSERVATIONS].shape, encoding->shape, sizeof encoding->shape) == 0 &&
            arrays[LEGAL].shape[0] == encoding->move_numbers) ||
           error_set(error,
                     "the arrays of %s differ in shape from an earlier variant's; choose one with "
                     "--where",
                     variant->spec);
}

static void *extend(struct training *training, int column, size_t size)
{
    return memset(bytes_extend(&training->arrays[column].data, size), 0, size);
}

/* Of the trial's move at `index`, which is made in its scratch state. */
static bool add_policy(struct match_reader *reader, struct trial *trial, int index,
                       struct error *error)
{
    const struct variant *variant = trial->variant;
    size_t width = (size_t)reader->encoding.move_numbers;
    int count = variant->steps.legal(variant->rules, trial->scratch, trial->legal);
    encoding_number_moves(&reader->encoding, trial->scratch, trial->legal, count, reader->numbers);
    int64_t visits_at = trial->terms.keeps_notes ? trial->notes[index].visits_at : 0;
    if (visits_at &&
        !move_visits_parse(bytes_text(&trial->visits) + visits_at, count, reader->visits))
        return error_set(error, "the stored visits of a trial do not fit its legal moves");
    double total = 0;
    for (int i = 0; visits_at && i < count; i++)
        total += reader->visits[i];
    float *policy = extend(reader->training, POLICIES, width * sizeof *policy);
    bool *legal = extend(reader->training, LEGAL, width);
    int32_t *made = extend(reader->training, MOVES, sizeof *made);
    for (int i = 0; i < count; i++) {
        bool is_made = trial->legal[i] == trial->moves.items[index];
        legal[reader->numbers[i]] = true;
        policy[reader->numbers[i]] = (float)(total > 0 ? reader->visits[i] / total : is_made);
        *made = is_made ? reader->numbers[i] : *made;
    }
    return true;
}

static bool add_row(struct match_reader *reader, struct trial *trial, int index,
                    struct error *error)
{
    struct training *training = reader->training;
    int seat = trial->variant->steps.player(trial->variant->rules, trial->scratch);
    if (seat < 0 || (trial->terms.keeps_notes && !trial->notes[index].is_chosen))
        return true;
    if (!add_policy(reader, trial, index, error))
        return false;
    encoding_tensor(&reader->encoding, trial->scratch, seat,
                    extend(training, OBSERVATIONS, reader->encoding.size * sizeof(float)));
    *(float *)extend(training, PAYOFFS, sizeof(float)) = (float)trial->payoffs[seat];
    *(float *)extend(training, VALUES, sizeof(float)) =
        trial->terms.keeps_notes ? (float)engine_score_value(trial->notes[index].score) : NAN;
    *(int8_t *)extend(training, SEATS, 1) = (int8_t)seat;
    *(int32_t *)extend(training, MATCHES, sizeof(int32_t)) = reader->match;
    *(int64_t *)extend(training, TRIALS, sizeof(int64_t)) = trial->seating.trial;
    training->total_rows++;
    size_t size = 0;
    for (int column = 0; column < TRAINING_ARRAYS; column++)
        size += training->arrays[column].data.size;
    if (size > NPZ_MOST_BYTES)
        return error_set(error, "one npz file holds at most 4 GB; write pieces, with --rows");
    return ++training->rows != training->piece_rows || write_piece(training, error);
}

static bool add_trial(void *context, struct trial *trial, struct error *error)
{
    struct match_reader *reader = context;
    const struct variant *variant = trial->variant;
    if (!reader->numbers && !open_match(reader, variant, error))
        return false;
    move_list_rewind(&trial->moves, variant, trial->scratch);
    for (int i = 0; i < trial->moves.count && !trial_end_is_forfeit(trial->end); i++) {
        if (!add_row(reader, trial, i, error))
            return false;
        variant->steps.apply(variant->rules, trial->scratch, trial->moves.items[i]);
    }
    return true;
}

bool training_add(struct training *training, struct replay_request request, int64_t limit,
                  struct error *error)
{
    struct match_reader reader = {training, request.match};
    bool done = replay_each(request, limit, (struct trial_visitor){add_trial, &reader}, error);
    pool_free(&reader.pool);
    return done;
}

bool training_finish(struct training *training, struct error *error)
{
    if (training->total_rows == 0)
        return error_set(error, "no trial holds a move to learn from; forfeits are left out");
    return training->rows == 0 || write_piece(training, error);
}

void training_close(struct training *training)
{
    for (int column = 0; column < TRAINING_ARRAYS; column++)
        bytes_free(&training->arrays[column].data);
}
