/* The win table: the score of each row against each column. */
#include "results/analysis/records.h"
#include "results/report/report.h"
#include "tourney/model/people.h"

#include <stdlib.h>
#include <string.h>

struct row {
    const char *row, *column;
    int64_t matches, trials, wins, draws, losses, significant;
    double win_share, p_corrected;
    struct estimate score, elo;
};

static const struct record_field fields[] = {
    FIELD(struct row, row, "whose results these are"),
    FIELD(struct row, column, "against whom, or where"),
    FIELD(struct row, matches, "Matches"),
    FIELD(struct row, trials, "Trials"),
    FIELD(struct row, wins, "Wins"),
    FIELD(struct row, draws, "Draws"),
    FIELD(struct row, losses, "Losses"),
    FIELD(struct row, win_share, "Percentage of wins"),
    FIELD(struct row, score, "Score in percent"),
    FIELD(struct row, elo, "Lead in Elo"),
    FIELD(struct row, p_corrected, "Corrected p-value"),
    FIELD(struct row, significant, "Significance"),
};

static const struct shown listed[] = {
    {"row", "row"},
    {"column", "column"},
    {"trials", "trials"},
    {"score", "score %", STYLE_PERCENT},
    {"significant", "", STYLE_MARK},
    {"score", "95% interval", STYLE_PERCENT, SHOWN_INTERVAL},
};

struct layout {
    struct axis rows, columns;
    bool square; /* the columns are the opponents' values of the rows' key */
};

static bool are_alike(const struct key *first, const struct key *second)
{
    return first->kind == second->kind &&
           (first->kind != KEY_PARAMETER || strcmp(first->parameter, second->parameter) == 0);
}

/* Agents stand by rating, and only the first so many get a place in the grid. */
static void rank_agents(struct report *report, struct axis *axis)
{
    const struct ratings *ratings = report_ratings(report);
    const int *ranking = report_ranking(report);
    axis->count = ratings->count;
    for (int place = 0; place < ratings->count; place++) {
        int agent = ratings->items[ranking[place]].agent;
        axis->place_of_listing[agent] = place;
        axis->labels[place] = report->selection.experiment->agents[agent].label;
    }
}

static bool lay_out(struct layout *layout, struct report *report, struct error *error)
{
    const struct experiment *experiment = report->selection.experiment;
    struct pivot pivot = report->pivot;
    struct key rows;
    struct key columns;
    if (!key_parse(&rows, experiment, pivot.rows ? pivot.rows : "agent", error) ||
        !key_parse(&columns, experiment, pivot.columns ? pivot.columns : "opponent", error))
        return false;
    /* A key that the rows already fix can only be meant for the opponent. */
    if (rows.owner == OWNER_AGENT && columns.owner == OWNER_AGENT && !columns.owner_stated &&
        (rows.kind == KEY_LABEL || are_alike(&rows, &columns)))
        columns.owner = OWNER_OPPONENT;
    layout->square = !pivot.of && rows.owner == OWNER_AGENT && columns.owner == OWNER_OPPONENT &&
                     are_alike(&rows, &columns);
    layout->rows = axis_open(rows, experiment, &report->pool);
    layout->columns = axis_open(columns, experiment, &report->pool);
    if (report->most_rows && layout->square && rows.kind == KEY_LABEL) {
        rank_agents(report, &layout->rows);
        rank_agents(report, &layout->columns);
    }
    return true;
}

static struct duel_part part_for(const struct layout *layout, const struct selection *selection,
                                 int index, int entrant)
{
    const struct match *match = selection_match(selection, index);
    struct subject subject = {
        {match->variant, match->agents[entrant], match->agents[seating_rival(entrant)]}};
    return (struct duel_part){
        {axis_place(&layout->rows, subject), axis_place(&layout->columns, subject)},
        selection->rows[index],
        entrant};
}

static bool is_named(const struct selection *selection, int index, int entrant, const char *name)
{
    int agent = selection_match(selection, index)->agents[entrant];
    return listing_is_called(&selection->experiment->agents[agent], name);
}

/* A square table gets only the cells above its diagonal, so that each comparison counts once. */
static struct duels pool_cells(const struct layout *layout, struct report *report)
{
    const struct selection *selection = &report->selection;
    bool by_games =
        layout->rows.key.owner == OWNER_VARIANT && layout->columns.key.owner == OWNER_VARIANT;
    struct duel_part *parts = memory_alloc(2 * (size_t)selection->count, sizeof *parts);
    size_t count = 0;
    for (int i = 0; i < selection->count; i++) {
        if (!match_is_contest(selection_match(selection, i)))
            continue;
        struct duel_part of_a = part_for(layout, selection, i, 0);
        struct duel_part of_b = part_for(layout, selection, i, 1);
        /* Both sides in one cell would cancel out. */
        bool apart = memcmp(of_a.parties, of_b.parties, sizeof of_a.parties) != 0;
        if (report->pivot.of) {
            bool is_a = is_named(selection, i, 0, report->pivot.of);
            if (is_a != is_named(selection, i, 1, report->pivot.of))
                parts[count++] = is_a ? of_a : of_b;
        } else if (layout->square && apart) {
            parts[count++] = of_a.parties[0] < of_a.parties[1] ? of_a : of_b;
        } else if (apart) {
            parts[count++] = of_a;
            parts[count++] = of_b;
        } else if (by_games) {
            parts[count++] = of_a;
        }
    }
    struct duels duels = duels_from_parts(selection, parts, count, &report->pool);
    free(parts);
    return duels;
}

static struct row describe_cell(const struct layout *layout, const struct duel *duel, int party)
{
    struct outcomes outcomes = outcomes_seen_by(&duel->outcomes, party);
    struct sample pairs = outcomes_pairs(&outcomes);
    return (struct row){.row = layout->rows.labels[duel->parties[party]],
                        .column = layout->columns.labels[duel_rival(duel, party)],
                        .matches = duel->match_count,
                        .trials = outcomes.trials,
                        .wins = outcomes_count(&outcomes, 1),
                        .draws = outcomes_count(&outcomes, 0),
                        .losses = outcomes_count(&outcomes, -1),
                        .win_share = (double)outcomes_count(&outcomes, 1) / (double)outcomes.trials,
                        .score = outcomes_score(&outcomes),
                        .elo = sample_elo(&pairs),
                        .p_corrected = duel->corrected_p,
                        .significant = duel_verdict(duel, party) != 0};
}

static struct pivot_cell *fill_table(struct sheet *sheet, const struct layout *layout,
                                     struct duels duels, size_t most_rows)
{
    size_t kept = 0;
    for (size_t i = 0; i < duels.count; i++)
        if (!most_rows || (size_t)duels.items[i].parties[1] < most_rows)
            duels.items[kept++] = duels.items[i];
    size_t copies = layout->square ? 2 : 1;
    sheet->table.row_count = copies * kept;
    struct records records = records_open(&sheet->table, fields, COUNT_OF(fields));
    struct pivot_cell *cells = pool_alloc(&sheet->table.pool, copies * kept, sizeof *cells);
    for (size_t i = 0; i < copies * kept; i++) {
        const struct duel *duel = &duels.items[i / copies];
        int party = (int)(i % copies);
        struct row row = describe_cell(layout, duel, party);
        records_store(&records, i, &row);
        cells[i] = (struct pivot_cell){duel->parties[party], duel_rival(duel, party), 0,
                                       row.significant != 0};
    }
    return cells;
}

static enum style style_of(const char *name)
{
    if (strncmp(name, "score", strlen("score")) == 0 || strcmp(name, "win_share") == 0)
        return STYLE_PERCENT;
    return strncmp(name, "elo", strlen("elo")) == 0 ? STYLE_ELO : STYLE_PLAIN;
}

static void add_title(struct sheet *sheet, struct report *report, const struct layout *layout,
                      const struct column *values)
{
    enum key_owner rows = layout->rows.key.owner;
    enum key_owner columns = layout->columns.key.owner;
    const char *whose = "row against column";
    if (report->pivot.of)
        whose = pool_format(&report->pool, "%s against the others", report->pivot.of);
    else if (rows == OWNER_VARIANT && columns == OWNER_VARIANT)
        whose = "A, the agent listed first";
    else if (rows == OWNER_VARIANT && columns == OWNER_OPPONENT)
        whose = "the other agents against the column";
    else if (rows != OWNER_AGENT || columns != OWNER_OPPONENT)
        whose = "these agents against the others";
    int variants = selection_contested_variants(&report->selection);
    bool pooled = variants > 1 && rows != OWNER_VARIANT && columns != OWNER_VARIANT;
    const char *over = counted(variants, "variant", "variants", &report->pool);
    sheet->title = pool_format(&sheet->table.pool, "%s: %s%s%s", values->description, whose,
                               pooled ? ", over " : "", pooled ? over : "");
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    struct layout layout;
    if (!lay_out(&layout, report, error))
        return false;
    struct pivot_cell *cells =
        fill_table(sheet, &layout, pool_cells(&layout, report), report->most_rows);
    const struct column *values =
        sheet_find_value(sheet, report->pivot.value ? report->pivot.value : "score", error);
    struct interval_columns limits;
    if (!values || !sheet_find_limits(sheet, values, report->pivot, &limits, error))
        return false;
    if (sheet->table.row_count == 0 && (report->pivot.rows || report->pivot.columns))
        return error_set(error,
                         "the grid would be empty, since no played match sets an agent of one "
                         "cell against one of another; choose other keys, or --table matches");
    for (size_t i = 0; i < sheet->table.row_count; i++) {
        struct pivot_cell figures = pivot_cell_of(values, limits, i);
        cells[i].value = figures.value;
        cells[i].low = figures.low;
        cells[i].high = figures.high;
    }
    add_title(sheet, report, &layout, values);
    struct grid grid = {.rows = &layout.rows,
                        .columns = &layout.columns,
                        .cells = cells,
                        .cell_count = sheet->table.row_count,
                        .style = style_of(values->name),
                        .has_marks = true,
                        .has_intervals = report->pivot.intervals,
                        .square = layout.square};
    if (report->select || !sheet_set_grid(sheet, &grid))
        sheet_show(sheet, listed, COUNT_OF(listed), 0);
    sheet_note(sheet,
               "* marks a significant difference (5%%, Holm-corrected). A draw scores half.");
    if (experiment_has_people(report->selection.experiment))
        sheet_note(sheet, "Where people played, the two seats count alike. A score from one seat "
                          "alone is never significant.");
    if (report->pivot.intervals && !report->select)
        sheet_note(sheet, "In brackets are 95%% intervals, each for its cell alone.");
    return true;
}

const struct sheet_builder wins_builder = {"wins", NULL, build};
