/* A line for each variant: fairness, and length and swings over all its matches. */
#include "results/analysis/records.h"
#include "results/report/report.h"

#include <math.h>

struct row {
    int64_t variant, matches, trials, measured;
    double draw_share, capped_share, length_mean, length_sd, swing_mean, branching_mean;
    struct estimate score_first, solved_share, gr_swing, gr_board;
    struct estimate self_play_first, advantage;
    const char *self_play_agent, *fair;
};

static const struct record_field fields[] = {
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, matches, "its matches"),
    FIELD(struct row, trials, "trials in all its matches"),
    FIELD(struct row, score_first,
          "the first player's share of all its points, whichever agents played"),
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
    FIELD(struct row, self_play_first, "score_first in its least fair match of self-play"),
    FIELD(struct row, self_play_agent, "the agent of that match"),
    FIELD(struct row, fair, "yes if every match of self-play is, no if one is not, or unsure"),
    FIELD(struct row, advantage, "what moving first is worth between different agents, in Elo"),
};

/* The summary has room for the first BRIEF of these. */
enum { BRIEF = 10 };
static const struct shown shown[] = {
    {"variant", "variant"},
    {"self_play_first", "first %", STYLE_PERCENT},
    {"self_play_first", "95% interval", STYLE_PERCENT, SHOWN_INTERVAL},
    {"fair", "fair"},
    {"advantage", "first move", STYLE_ELO},
    {"solved_share", "solved %", STYLE_PERCENT},
    {"draw_share", "draws %", STYLE_PERCENT},
    {"length_mean", "length"},
    {"swing_mean", "swings"},
    {"gr_swing", "gr_swing"},
    {"self_play_agent", "first % of"},
    {"advantage", "first move's interval", STYLE_ELO, SHOWN_INTERVAL},
    {"gr_board", "gr_board"},
    {"branching_mean", "branching"},
    {"capped_share", "capped %", STYLE_PERCENT, SHOWN_UNLESS_ZERO},
    {"trials", "trials"},
};

static void describe_variant(struct row *row, const struct selection *matches)
{
    struct outcomes outcomes = {0};
    struct outcomes rotated = {0};
    struct shape shape = {0};
    row->measured = 0;
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        struct outcomes distinct = repeats_left_out(&match->progress);
        outcomes_pool(&outcomes, &distinct);
        if (!match->has_people)
            outcomes_pool(&rotated, &distinct);
        shape_add(&shape, match);
        row->measured += match->progress.measured_trials;
    }
    double trials = (double)outcomes.trials;
    row->variant = selection_match(matches, 0)->variant;
    row->matches = matches->count;
    row->trials = outcomes.trials;
    const struct match *first = selection_match(matches, 0);
    if (first->seats > 1)
        row->draw_share = (double)outcomes_count(&outcomes, 0) / trials;
    if (first->seats == 2 && !first->has_stakes)
        row->score_first = outcomes_first_score(&rotated);
    if (first->seats == 1 && !first->has_stakes && trials > 0)
        row->solved_share = outcomes_solved_share(&outcomes);
    row->capped_share = (double)outcomes.capped / trials;
    row->length_mean = sums_mean(shape.length);
    row->length_sd = sqrt(sums_variance(shape.length));
    row->swing_mean = sums_mean(shape.swings);
    row->branching_mean = sums_mean(shape.branching);
    row->gr_swing = shape_gr_swing(&shape);
    row->gr_board = shape_gr_board(&shape);
}

static void describe_fairness(struct row *row, const struct fairness *fairness,
                              const struct experiment *experiment)
{
    const struct band_fit *fit = &fairness->self_play;
    row->advantage = fairness->advantage;
    if (!fit->match)
        return;
    row->self_play_first = fit->estimate;
    row->self_play_agent = match_label(experiment, fit->match, 0);
    row->fair = fit->verdict == VERDICT_INSIDE    ? "yes"
                : fit->verdict == VERDICT_OUTSIDE ? "no"
                                                  : "unsure";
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
        describe_fairness(&row, &report_fairness(report).items[i], report->selection.experiment);
        records_store(&records, (size_t)i, &row);
    }
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, report->most_rows ? BRIEF : COUNT_OF(shown), report->most_rows);
    sheet->title = "Variants";
    if (table_column(&sheet->view, "first %"))
        sheet_note(sheet, "First %% is the first player's score in the least fair match of "
                          "self-play. Its interval allows for looking again as trials grow.");
    if (table_column(&sheet->view, "first move"))
        sheet_note(sheet, "The first move is in Elo, fitted to the matches of different agents.");
    return true;
}

const struct sheet_builder variants_builder = {"variants", "score_first", build};
