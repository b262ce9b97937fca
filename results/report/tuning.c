#include "results/report/tuning.h"

#include "results/report/sheet.h"

#include <math.h>

static const char *number_text(double value, struct pool *pool)
{
    return text_from_real(value, pool_alloc(pool, NUMBER_TEXT_SIZE, 1));
}

static const char *span_text(double from, double to, struct pool *pool)
{
    return pool_format(pool, "%s to %s", number_text(from, pool), number_text(to, pool));
}

static void print_parameters(const struct tuning *tuning, const struct page *page)
{
    enum { KEY, UNTUNED, TUNED, RANGE, WINDOW, COLUMNS };
    static const char *const headings[] = {"parameter", "untuned", "tuned", "range", "last window"};
    const struct goal *goal = &tuning->config.goal;
    const struct stage *last = &tuning->rounds[goal->rounds - 1];
    struct sheet sheet = {.table.row_count = (size_t)goal->knob_count};
    struct pool *pool = &sheet.table.pool;
    const char **cells[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        cells[i] = table_add_texts(&sheet.table, headings[i], "");
    const char *at_ends = NULL;
    for (int i = 0; i < goal->knob_count; i++) {
        const struct knob *knob = &goal->knobs[i];
        double tuned = tuning->after.best.at[i];
        cells[KEY][i] = knob->key;
        cells[UNTUNED][i] = number_text(tuning->before.best.at[i], pool);
        cells[TUNED][i] = number_text(tuned, pool);
        cells[RANGE][i] = span_text(knob->low, knob->high, pool);
        cells[WINDOW][i] = span_text(last->from.at[i], last->to.at[i], pool);
        if ((tuned == knob->low && tuned > knob->least) ||
            (tuned == knob->high && tuned < knob->most))
            at_ends = at_ends ? pool_format(pool, "%s, %s", at_ends, knob->key) : knob->key;
    }
    if (at_ends)
        sheet_note(&sheet, "At an end of its range, so a wider one may do better: %s.", at_ends);
    sheet_print(&sheet, page);
    sheet_free(&sheet);
}

static enum style style_of(const struct gauge *gauge)
{
    if (gauge->scale == SCALE_ELO)
        return STYLE_ELO;
    return gauge->sign == SIGN_SHARE && gauge->scale == SCALE_PLAIN ? STYLE_PERCENT : STYLE_PLAIN;
}

static void print_confirmation(const struct tuning *tuning, const struct page *page)
{
    enum style style = style_of(&tuning->gauge);
    struct sheet sheet = {"Confirmation on fresh trials", .table.row_count = 3};
    struct table *table = &sheet.table;
    const char *heading =
        pool_format(&table->pool, "%s%s", tuning->gauge.name, style == STYLE_PERCENT ? " %" : "");
    const char **names = table_add_texts(table, "agent", "");
    int64_t *trials = table_add_integers(table, "trials", "");
    const char **values = table_add_texts(table, heading, "");
    const char **intervals = table_add_texts(table, "95% interval", "");
    const struct {
        const char *name;
        int64_t trials;
        struct estimate estimate;
    } rows[] = {{"untuned", tuning->before.trials, tuning->before.value},
                {"tuned", tuning->after.trials, tuning->after.value},
                {"difference", -1, tuning->gain}};
    for (int i = 0; i < COUNT_OF(rows); i++) {
        names[i] = rows[i].name;
        trials[i] = rows[i].trials;
        values[i] = style_number(style, rows[i].estimate.value, &table->pool);
        intervals[i] = rows[i].trials ? style_interval(style, rows[i].estimate, &table->pool)
                                      : "exact, against itself";
    }
    sheet_print(&sheet, page);
    sheet_free(&sheet);
}

static const char *conclusion(const struct tuning *tuning)
{
    bool rose = tuning->gain.low > 0;
    bool fell = tuning->gain.high < 0;
    if (tuning->after.recipe == tuning->before.recipe)
        return "The search found nothing better than the agent as it is.";
    if (rose == fell)
        return "These trials do not show that the tuned agent is better.";
    if (fell == tuning->config.goal.minimizes)
        return "The tuned agent is better.";
    return "The tuned agent is worse: keep the untuned one, or search with more trials.";
}

void report_tuning(const struct tuning *tuning, FILE *out)
{
    struct page page = page_open(out);
    struct pool pool = {0};
    int64_t trials = 0;
    for (int i = 0; i < tuning->rounds_done; i++)
        trials += tuning->rounds[i].trials;
    page_heading(&page, pool_format(&pool, "%s: %s in %s", tuning->plan.name,
                                    counted(trials, "trial", "trials", &pool),
                                    counted(tuning->rounds_done, "round", "rounds", &pool)));
    print_parameters(tuning, &page);
    page_gap(&page);
    print_confirmation(tuning, &page);
    page_gap(&page);
    page_heading(&page, conclusion(tuning));
    fprintf(out, "%s\n", tuning->after.recipe->spec);
    pool_free(&pool);
}
