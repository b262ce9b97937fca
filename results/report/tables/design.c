/* A design search: the variants by rank, the parameters' effects, and fairness against budget. */
#include "results/analysis/design.h"
#include "results/report/report.h"

#include <string.h>

/* A view has room for this many columns besides those of the measures. */
enum { OTHER_COLUMNS = 7 };

static void note_bands(struct sheet *sheet, const struct design *design, bool was_searched)
{
    struct pool *pool = &sheet->table.pool;
    const char *text = "";
    for (const struct band *band = design->bands; band < design->bands + design->band_count; band++)
        text = pool_format(pool, "%s%s%s %g to %g", text, *text ? ", " : "", band->measure,
                           band->low, band->high);
    sheet_note(sheet, "%s: %s. The 95%% intervals of these allow for early stopping.",
               was_searched ? "Bands" : "The config has no design, so the band is the usual one",
               text);
}

static void note_stakes(struct sheet *sheet, const struct selection *selection)
{
    for (int i = 0; i < selection->count; i++) {
        if (!selection_match(selection, i)->has_stakes)
            continue;
        sheet_note(sheet,
                   "A game with stakes has no score_first, so no number of trials decides it. See "
                   "--table seat_payoffs, or set a band, as in design = { seat_gap = [0, 0.1]; }.");
        return;
    }
}

static size_t count_texts(const struct table *table, const char *column, const char *text)
{
    size_t count = 0;
    for (size_t row = 0; row < table->row_count; row++)
        count += strcmp(table_column(table, column)->texts[row], text) == 0;
    return count;
}

static void explain_ranking(struct sheet *sheet, const struct report *report)
{
    const struct table *table = &sheet->table;
    struct pool *pool = &sheet->table.pool;
    const char *counts = "";
    const enum verdict verdicts[] = {VERDICT_INSIDE, VERDICT_UNDECIDED, VERDICT_OUTSIDE};
    for (int i = 0; i < COUNT_OF(verdicts); i++) {
        const char *name = verdict_name(verdicts[i]);
        counts =
            pool_format(pool, "%s%s %s", counts, i ? "," : "",
                        counted((int64_t)count_texts(table, "verdict", name), name, name, pool));
    }
    sheet->title = pool_format(pool, "Variants, the best first:%s", counts);
    if ((size_t)report->selection.count > table->row_count)
        sheet_note(sheet,
                   "A variant is inside when all its matches are; each band shows its worst.");
    size_t unequal = count_texts(table, "flag", FLAG_UNEQUAL);
    if (count_texts(table, "flag", "") + unequal < table->row_count)
        sheet_note(sheet, "A flagged variant looks fair because most trials have no winner.");
    if (unequal > 0)
        sheet_note(sheet, "Unequal agents pull score_first toward 0.5: judge it by self-play.");
}

static void show_ranking(struct sheet *sheet, const struct design *design, size_t most_rows)
{
    struct shown shown[OTHER_COLUMNS + 2 * MAX_DESIGN_MEASURES] = {{"variant", "variant"},
                                                                   {"verdict", "verdict"}};
    int count = 2;
    for (int i = 0; i < (most_rows ? design->band_count : design->gauge_count); i++) {
        const char *name = pool_text(&sheet->table.pool, design->gauges[i].name);
        shown[count++] = (struct shown){name, name};
        if (i < design->band_count)
            shown[count++] = (struct shown){name, "95% interval", STYLE_PLAIN, SHOWN_INTERVAL};
    }
    shown[count++] = (struct shown){"trials", "trials"};
    shown[count++] = (struct shown){"fairness", "fairness"};
    shown[count++] = (struct shown){"flag", "flag"};
    sheet_show(sheet, shown, count, most_rows);
}

static bool build_effects(struct report *report, struct sheet *sheet, struct error *error)
{
    static const struct shown shown[] = {
        {"parameter", "parameter"},
        {"from", "from"},
        {"to", "to"},
        {"measure", "measure"},
        {"effect", "effect"},
        {"effect", "95% interval", STYLE_PLAIN, SHOWN_INTERVAL},
        {"comparisons", "comparisons"},
    };
    if (report->pivot.rows || report->pivot.columns || report->pivot.value)
        return error_set(error, "the table design_effects has no grid; pivot the table design");
    sheet->table = design_effects(&report->selection);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Effects: the mean difference between matches that are alike in all else";
    return true;
}

static bool build_budgets(struct report *report, struct sheet *sheet, struct error *error)
{
    static const struct shown shown[] = {
        {"variant", "variant"},
        {"agent", "agent"},
        {"score_first", "score_first"},
        {"score_first", "95% interval", STYLE_PLAIN, SHOWN_INTERVAL},
        {"draw_share", "draw_share", STYLE_PLAIN, SHOWN_UNLESS_ZERO},
        {"fair", "fair"},
        {"fairness", "fairness"},
    };
    (void)error;
    sheet->table = design_budgets(&report->selection);
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    sheet->title = "Fairness as the players get stronger";
    return true;
}

/* Returns the last sheet of the chain. */
static struct sheet *follow(struct sheet *last, struct report *report,
                            const struct sheet_builder *builder)
{
    struct sheet *next = pool_alloc(&report->pool, 1, sizeof *next);
    struct error unused; /* only a pivot can fail */
    builder->build(report, next, &unused);
    if (next->table.row_count > 0)
        return last->next = next;
    sheet_free(next);
    return last;
}

static bool build(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    const struct experiment *experiment = report->selection.experiment;
    struct design design = design_of(experiment);
    sheet->table = design_variants(&report->selection);
    sheet_label_listings(sheet, experiment);
    show_ranking(sheet, &design, report->most_rows);
    note_bands(sheet, &design, experiment->settings.stop.kind == STOP_DESIGN);
    if (experiment->settings.stop.kind != STOP_DESIGN)
        note_stakes(sheet, &report->selection);
    explain_ranking(sheet, report);
    if (!report->most_rows && !report->pivot.rows && !report->pivot.columns)
        follow(follow(sheet, report, &design_effects_builder), report, &design_budgets_builder);
    return true;
}

const struct sheet_builder design_builder = {"design", "score_first", build};
const struct sheet_builder design_effects_builder = {"design_effects", NULL, build_effects};
const struct sheet_builder design_budgets_builder = {"design_budgets", "score_first",
                                                     build_budgets};
