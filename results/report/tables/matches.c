/* The tables with a row for each match: matches and concepts. */
#include "results/analysis/matches.h"

#include "results/report/report.h"

#include <math.h>

enum { MOST_VARIANTS_ACROSS = 10000 };

static const struct shown shown[] = {
    {"match", "match"},
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"agent_a", "A"},
    {"agent_b", "B"},
    {"agent_c", "C"},
    {"agent_d", "D"},
    {"agent_e", "E"},
    {"agent_f", "F"},
    {"agent_g", "G"},
    {"agent_h", "H"},
    {"trials", "trials"},
    {"wins_a", "wins"},
    {"draws", "draws"},
    {"wins_b", "losses"},
    {"score_a", "score %", STYLE_PERCENT},
    {"score_a", "95% interval", STYLE_PERCENT, SHOWN_INTERVAL},
    {"payoff_a", "payoff"},
    {"payoff_a", "its interval", STYLE_PLAIN, SHOWN_INTERVAL},
    {"elo", "Elo", STYLE_ELO},
    {"elo", "Elo interval", STYLE_ELO, SHOWN_INTERVAL},
    {"los", "LOS %", STYLE_PERCENT},
    {"p_corrected", "p", STYLE_P_VALUE},
    {"length_mean", "length"},
    {"points_a", "points of A"},
    {"points_b", "points of B"},
    {"llr", "LLR"},
    {"verdict", "verdict"},
    {"status", "status", STYLE_PLAIN, SHOWN_IF_VARIED},
};

/* A perfect score has only one real limit, and people are shown no other. */
static void open_perfect_intervals(struct sheet *sheet)
{
    const struct column *intervals = table_column(&sheet->view, "Elo interval");
    const double *scores = table_column(&sheet->table, "score_a")->reals;
    const double *lows = table_column(&sheet->table, "elo_low")->reals;
    const double *highs = table_column(&sheet->table, "elo_high")->reals;
    struct pool *pool = &sheet->view.pool;
    for (size_t row = 0; intervals && row < sheet->view.row_count; row++) {
        bool won = scores[row] == 1;
        if (!isnan(lows[row]) && (won || scores[row] == 0))
            intervals->texts[row] =
                pool_format(pool, "%c %s", won ? '>' : '<',
                            style_number(STYLE_ELO, won ? lows[row] : highs[row], pool));
    }
}

static bool build_matches(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    const struct selection *selection = &report->selection;
    sheet->table = matches_table(selection);
    struct pool *pool = &sheet->table.pool;
    int64_t *rows = table_add_integers(&sheet->table, "match", "row of /matches");
    const char **names = pool_alloc(pool, (size_t)selection->count, sizeof *names);
    for (int i = 0; i < selection->count; i++) {
        rows[i] = selection->rows[i];
        names[i] = pool_format(pool, "match %d", selection->rows[i]);
    }
    table_lead_with_last(&sheet->table);
    sheet_label_listings(sheet, selection->experiment);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    open_perfect_intervals(sheet);
    sheet->title = "Matches, as A saw them";
    if (table_column(&sheet->view, "p"))
        sheet_note(sheet, "LOS is the likelihood that A is stronger. p is corrected for the number "
                          "of matches: a difference is significant where it is at most 0.05.");
    sheet_gather_notes(sheet, sheet->view.row_count, names);
    return true;
}

const struct sheet_builder matches_builder = {"matches", "score_a", build_matches};

static void add_subjects(struct sheet *sheet, const struct selection *selection)
{
    static const char *const names[] = {"trials", "agent_b", "agent_a", "variant"};
    for (int column = 0; column < COUNT_OF(names); column++) {
        int64_t *values = table_add_integers(&sheet->table, names[column],
                                             column ? "its row" : "trials that were measured");
        for (int i = 0; i < selection->count; i++) {
            const struct match *match = selection_match(selection, i);
            const int64_t all[] = {match->progress.measured_trials, match->agents[1],
                                   match->agents[0], match->variant};
            values[i] = all[column];
        }
        table_lead_with_last(&sheet->table);
    }
    sheet_label_listings(sheet, selection->experiment);
}

/* Adds a concept's mean on each variant, weighted by the measured trials. */
static void add_means(struct grid *grid, struct pivot_cell *cells, struct sheet *sheet, int concept,
                      const struct column *values)
{
    const int64_t *trials = table_column(&sheet->table, "trials")->integers;
    struct pool pool = {0};
    double(*sums)[2] = pool_alloc(&pool, (size_t)grid->columns->count, sizeof *sums);
    for (size_t row = 0; row < sheet->table.row_count; row++) {
        double *sum = sums[axis_place(grid->columns, sheet->subjects[row])];
        if (!isnan(values->reals[row])) {
            sum[0] += (double)trials[row] * values->reals[row];
            sum[1] += (double)trials[row];
        }
    }
    for (int place = 0; place < grid->columns->count; place++)
        if (sums[place][1] > 0)
            cells[grid->cell_count++] =
                (struct pivot_cell){concept, place, sums[place][0] / sums[place][1], false};
    pool_free(&pool);
}

/* People get a row for each concept, since there are far more of those than fit across. */
static void show_by_variant(struct sheet *sheet, struct report *report, int concept_count)
{
    const struct experiment *experiment = report->selection.experiment;
    const struct column *first = sheet->table.columns + sheet->table.column_count - concept_count;
    struct axis variants = axis_open((struct key){.text = "variant"}, experiment, &report->pool);
    struct axis concepts = {.key.text = "concept",
                            .count = concept_count,
                            .labels =
                                pool_alloc(&report->pool, (size_t)concept_count, sizeof(char *))};
    struct pivot_cell *cells =
        pool_alloc(&report->pool, (size_t)concept_count * (size_t)variants.count, sizeof *cells);
    struct grid grid = {.rows = &concepts, .columns = &variants, .cells = cells};
    for (int i = 0; i < concept_count; i++) {
        concepts.labels[i] = first[i].name;
        add_means(&grid, cells, sheet, i, &first[i]);
    }
    sheet_set_grid(sheet, &grid);
    table_free(&sheet->grid); /* CSV keeps a row for each match */
}

static bool build_concepts(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = concepts_table(&report->selection);
    int concept_count = sheet->table.column_count - 1;
    add_subjects(sheet, &report->selection);
    if (report->selection.experiment->variant_count <= MOST_VARIANTS_ACROSS)
        show_by_variant(sheet, report, concept_count);
    sheet->title = "Concepts: means over each variant's matches";
    sheet_note(sheet, "--format csv gives a row for each match, and marathon list concepts says "
                      "what each concept is.");
    return true;
}

const struct sheet_builder concepts_builder = {"concepts", "DurationMoves", build_concepts};
