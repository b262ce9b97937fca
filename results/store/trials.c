#include "results/store/rows.h"

#define FIRST_ENDS                                                                    \
    "0: by the rules; 1: capped; 2: resigned; a forfeit by 3: an illegal move, 4: a " \
    "timeout, 5: a crash, 6: a protocol error"

const struct hdf_field trial_fields[TRIAL_FIELDS] = {
    [FIELD_MATCH] = {"match", HDF_INT32, "row of /matches"},
    [FIELD_TRIAL] = {"trial", HDF_INT64, "number in its match, from 0; 2k and 2k + 1 are a pair"},
    [FIELD_FIRST] = {"first", HDF_INT8, "who moved first: 0 is A, 1 is B"},
    [FIELD_RESULT] = {"result", HDF_INT8, "1: A won, or solved the puzzle; 0: a draw; -1: B won"},
    [FIELD_END] = {"end", HDF_INT8, FIRST_ENDS},
    [FIELD_LENGTH] = {"length", HDF_INT32, "moves, without those of chance"},
    [FIELD_SWINGS] = {"swings", HDF_INT32, "times that the lead changed hands; -1 if not measured"},
    [FIELD_POINTS_A] = {"points_a", HDF_REAL, "A's final score, in a game that keeps one"},
    [FIELD_POINTS_B] = {"points_b", HDF_REAL, "B's final score, in a game that keeps one"},
    [FIELD_MOVES] = {"moves", HDF_TEXT, "the moves, chance's included, where they are kept"},
    [FIELD_REASON] = {"reason", HDF_TEXT, "why the trial was forfeited"},
    [FIELD_SEARCHES] = {"searches", HDF_TEXT,
                        "for each move, the mover's score/depth/nodes, or - if no agent chose it"},
};

const struct hdf_field trial_times_field = {
    "times", HDF_TEXT, "for each move of that row of /trials, its milliseconds, or -"};

/* Those with no rows to write are not open. */
struct trial_writers {
    struct hdf_writer trials, payoffs, times;
};

static const char *block_text(struct hdf_writer *writer, const char *text)
{
    return text && *text ? pool_text(&writer->texts, text) : "";
}

static void put_row(struct hdf_writer *writer, const struct match *match, int match_row,
                    int64_t trial, const struct trial_row *row)
{
    const struct progress *progress = &match->progress;
    const union hdf_values *values = writer->values;
    size_t at = writer->used;
    const uint8_t *side_of = match->order.side_of;
    values[FIELD_MATCH].int32[at] = match_row;
    values[FIELD_TRIAL].int64[at] = trial;
    values[FIELD_FIRST].int8[at] =
        (int8_t)seating_entrant(match_seating(match, trial), &match->order, 0);
    values[FIELD_RESULT].int8[at] = (int8_t)trial_row_result(row, side_of[0]);
    values[FIELD_END].int8[at] = (int8_t)row->end;
    values[FIELD_LENGTH].int32[at] = row->length;
    values[FIELD_SWINGS].int32[at] = trial < progress->measured_trials ? row->swings : -1;
    values[FIELD_POINTS_A].real[at] = row->points[side_of[0]];
    values[FIELD_POINTS_B].real[at] = row->points[side_of[1]];
    if (writer->field_count > FIELD_MOVES)
        values[FIELD_MOVES].text[at] =
            block_text(writer, progress->keep >= KEEP_MOVES ? row->moves : NULL);
    if (writer->field_count > FIELD_REASON)
        values[FIELD_REASON].text[at] = block_text(writer, row->reason);
    if (writer->field_count > FIELD_SEARCHES)
        values[FIELD_SEARCHES].text[at] = block_text(writer, row->notes.searches);
    hdf_writer_next(writer);
}

static void put_times(struct hdf_writer *writer, const struct trial_row *row)
{
    writer->values[0].text[writer->used] = block_text(writer, row->notes.times);
    hdf_writer_next(writer);
}

static bool put_match(struct trial_writers *writers, const struct match *match, int match_row,
                      struct row_sources *sources)
{
    struct hdf_writer *writer = &writers->trials;
    int64_t count = match->progress.kept_trials;
    struct row_walk walk = row_walk_open(sources, match_row, (struct trial_range){0, count});
    struct trial_row row;
    int64_t trial = 0;
    for (; trial < count && !writer->hdf->failed && row_walk_next(&walk, &row); trial++) {
        if (row.seats != match_payoff_seats(match))
            break;
        if (match->progress.keep != KEEP_SEARCH)
            row.notes = (struct note_texts){0};
        put_row(writer, match, match_row, trial, &row);
        if (writer->field_count > FIELD_SEARCHES)
            put_times(&writers->times, &row);
        if (row.seats)
            trial_payoffs_put(&writers->payoffs, match, match_row, trial, &row);
    }
    row_walk_close(&walk);
    return trial == count || writer->hdf->failed;
}

bool trials_write(struct hdf *hdf, const struct experiment *experiment, struct row_sources *sources)
{
    size_t total = 0;
    size_t payoff_total = 0;
    int field_count = 0;
    for (int row = 0; row < experiment->match_count; row++) {
        const struct progress *progress = &experiment->matches[row].progress;
        int needed = progress->keep >= KEEP_MOVES ? FIELD_MOVES + 1 : FIELD_MOVES;
        if (outcomes_forfeits(&progress->outcomes) > 0 ||
            settings_adjudicate(&experiment->settings))
            needed = FIELD_REASON + 1;
        if (progress->keep == KEEP_SEARCH)
            needed = FIELD_SEARCHES + 1;
        if (progress->keep != KEEP_SUMMARY && needed > field_count)
            field_count = needed;
        total += (size_t)progress->kept_trials;
        payoff_total +=
            (size_t)(progress->kept_trials * match_payoff_seats(&experiment->matches[row]));
    }
    if (field_count == 0)
        return true;
    struct hdf_field fields[TRIAL_FIELDS];
    memcpy(fields, trial_fields, sizeof fields);
    if (experiment_format(experiment) > 1) {
        fields[FIELD_END].description = FIRST_ENDS "; 8: adjudicated; 9: lost on time";
        fields[FIELD_REASON].description = "why it was forfeited, adjudicated or lost on time";
    }
    struct trial_writers writers;
    hdf_writer_open(&writers.trials, hdf, "/trials", fields, field_count, total);
    if (payoff_total)
        hdf_writer_open(&writers.payoffs, hdf, "/payoffs", payoff_fields, PAYOFF_FIELDS,
                        payoff_total);
    if (field_count > FIELD_SEARCHES)
        hdf_writer_open(&writers.times, hdf, "/run/trials", &trial_times_field, 1, total);
    bool readable = true;
    for (int row = 0; row < experiment->match_count && readable; row++)
        readable = put_match(&writers, &experiment->matches[row], row, sources);
    hdf_writer_close(&writers.trials);
    if (payoff_total)
        hdf_writer_close(&writers.payoffs);
    if (field_count > FIELD_SEARCHES)
        hdf_writer_close(&writers.times);
    return readable;
}
