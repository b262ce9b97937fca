/* A line for each variant: fairness, length and swings, over all its matches. */
#include "results/analysis/records.h"
#include "results/report/report.h"

#include <math.h>

struct row {
    int64_t variant, matches, trials, measured;
    double draw_share, capped_share, length_mean, length_sd, swing_mean, branching_mean;
    struct estimate score_first, solved_share, gr_swing, gr_board;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, matches, "its matches"),
    FIELD(struct row, trials, "trials in all its matches"),
    FIELD(struct row, score_first, "the first player's share of the points"),
    FIELD(struct row, solved_share, "share of a one-player game's trials that were solved"),
    FIELD(struct row, draw_share, "share of the trials that were drawn"),
    FIELD(struct row, capped_share, "share of the trials that reached max_plies"),
    FIELD(struct row, length_mean, "mean moves in a trial"),
    FIELD(struct row, length_sd, "standard deviation of the moves in a trial"),
    FIELD(struct row, measured, "trials that gave the swings and branching"),
    FIELD(struct row, swing_mean, "mean times that the lead changed hands"),
    FIELD(struct row, branching_mean, "mean number of legal moves"),
    FIELD(struct row, gr_swing, "game refinement, from the swings"),
    FIELD(struct row, gr_board, "game refinement, from the branching"),
};

/* The summary has room for the first BRIEF of these. */
enum { BRIEF = 8 };
static const struct shown shown[] = {
    {"variant", "variant"},
    {"score_first", "first %", STYLE_PERCENT},
    {"score_first", "95% interval", STYLE_PERCENT, SHOWN_INTERVAL},
    {"solved_share", "solved %", STYLE_PERCENT},
    {"draw_share", "draws %", STYLE_PERCENT},
    {"length_mean", "length"},
    {"swing_mean", "swings"},
    {"gr_swing", "gr_swing"},
    {"gr_board", "gr_board"},
    {"branching_mean", "branching"},
    {"capped_share", "capped %", STYLE_PERCENT, SHOWN_UNLESS_ZERO},
    {"trials", "trials"},
};

static void describe_variant(struct row *row, const struct selection *matches)
{
    struct outcomes outcomes = {0};
    struct shape shape = {0};
    row->measured = 0;
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        outcomes_pool(&outcomes, &match->progress.outcomes);
        shape_add(&shape, match);
        row->measured += match->progress.measured_trials;
    }
    double trials = (double)outcomes.trials;
    row->variant = selection_match(matches, 0)->variant;
    row->matches = matches->count;
    row->trials = outcomes.trials;
    if (selection_match(matches, 0)->seats == 2) {
        row->score_first = outcomes_first_score(&outcomes);
        row->draw_share = (double)outcomes_count(&outcomes, 0) / trials;
    } else if (trials > 0) {
        row->solved_share = outcomes_solved_share(&outcomes);
    }
    row->capped_share = (double)outcomes.capped / trials;
    row->length_mean = sums_mean(shape.length);
    row->length_sd = sqrt(sums_variance(shape.length));
    row->swing_mean = sums_mean(shape.swings);
    row->branching_mean = sums_mean(shape.branching);
    row->gr_swing = shape_gr_swing(&shape);
    row->gr_board = shape_gr_board(&shape);
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, &report->pool, &count);
    sheet->table.row_count = (size_t)count;
    struct records records = records_open(&sheet->table, fields, COUNT_OF(fields));
    for (int i = 0; i < count; i++) {
        struct row row = {0};
        records_blank(&records, &row);
        describe_variant(&row, &parts[i]);
        records_store(&records, (size_t)i, &row);
    }
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, report->most_rows ? BRIEF : COUNT_OF(shown), report->most_rows);
    sheet->title = table_column(&sheet->view, "first %")
                       ? "Variants: the first player's score, length and swings of the lead"
                       : "Variants";
    if (selection_contested_variants(&report->selection) > 0)
        sheet_note(sheet, "Unequal agents pull first %% toward 50: judge fairness by self-play.");
    return true;
}

const struct sheet_builder variants_builder = {"variants", "score_first", build};
