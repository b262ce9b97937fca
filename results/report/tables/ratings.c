/* Ratings on each variant, and over all of them. */
#include "results/report/report.h"

#include <stdlib.h>

static const struct shown shown[] = {
    {"variant", "variant", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"agent", "agent"},
    {"group", "group", STYLE_PLAIN, SHOWN_IF_VARIED},
    {"elo", "Elo", STYLE_ELO},
    {"elo", "95% interval", STYLE_ELO, SHOWN_INTERVAL},
    {"score", "score %", STYLE_PERCENT},
    {"trials", "trials"},
    {"nash_average", "Nash", STYLE_ELO},
    {"advantage", "first move", STYLE_ELO},
    {"advantage", "its interval", STYLE_ELO, SHOWN_INTERVAL},
};

struct standing {
    double keys[3];
    size_t row;
};

static int compare_standings(const void *a, const void *b)
{
    const struct standing *first = a;
    const struct standing *second = b;
    for (int i = 0; i < COUNT_OF(first->keys); i++)
        if (first->keys[i] != second->keys[i])
            return first->keys[i] < second->keys[i] ? -1 : 1;
    return first->row < second->row ? -1 : 1;
}

static void sort_strongest_first(struct table *table)
{
    const struct column *variants = table_column(table, "variant");
    const int64_t *groups = table_column(table, "group")->integers;
    const double *elos = table_column(table, "elo")->reals;
    struct standing *standings = memory_alloc(table->row_count, sizeof *standings);
    size_t *order = memory_alloc(table->row_count, sizeof *order);
    for (size_t row = 0; row < table->row_count; row++)
        standings[row] = (struct standing){
            {variants ? column_number(variants, row) : 0, (double)groups[row], -elos[row]}, row};
    qsort(standings, table->row_count, sizeof *standings, compare_standings);
    for (size_t row = 0; row < table->row_count; row++)
        order[row] = standings[row].row;
    table_reorder(table, order);
    free(order);
    free(standings);
}

const char *report_cycle(struct report *report)
{
    enum { MOST_NAMED = 6 };
    const struct ratings *ratings = report_ratings(report);
    const struct listing *agents = report->selection.experiment->agents;
    const int *ranking = report_ranking(report);
    int rank = 0;
    while (rank < ratings->count && ratings->items[ranking[rank]].cycle < 0)
        rank++;
    if (rank == ratings->count)
        return "";
    int *circle = pool_alloc(&report->pool, (size_t)ratings->count, sizeof *circle);
    int length = graph_cycle(&ratings->victories, ranking[rank], circle);
    const char *start = agents[ratings->items[circle[0]].agent].label;
    const char *chain = "";
    for (int i = 1; i < length && i < MOST_NAMED; i++)
        chain = pool_format(&report->pool, "%s%s, which beats ", chain,
                            agents[ratings->items[circle[i]].agent].label);
    return pool_format(&report->pool, "A cycle, which no ratings can show: %s beats %s%s%s.", start,
                       chain, length > MOST_NAMED ? "others in turn, and the last beats " : "",
                       start);
}

/* A summary has it among its findings. */
static void note_cycle(struct sheet *sheet, struct report *report)
{
    const char *cycle = report->most_rows ? "" : report_cycle(report);
    if (*cycle)
        sheet_note(sheet, "%s", cycle);
}

static void finish(struct sheet *sheet, struct report *report)
{
    struct table *table = &sheet->table;
    sort_strongest_first(table);
    sheet_label_listings(sheet, report->selection.experiment);
    sheet_show(sheet, shown, COUNT_OF(shown), report->most_rows);
    if (table_column(&sheet->view, "Nash"))
        sheet_note(sheet, "Nash is the Elo against the best mixture of agents.");
    const struct column *variants = table_column(&sheet->view, "variant");
    const char *const *agents = table_column(table, "agent")->texts;
    const char **names = pool_alloc(&table->pool, sheet->view.row_count, sizeof *names);
    for (size_t row = 0; row < sheet->view.row_count; row++)
        names[row] = variants
                         ? pool_format(&table->pool, "%s on %s", agents[row], variants->texts[row])
                         : agents[row];
    sheet_gather_notes(sheet, sheet->view.row_count, names);
}

static bool build_by_variant(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = ratings_table(&report->selection);
    sheet->title = "Ratings on each variant, with what the first move is worth";
    finish(sheet, report);
    if (!table_column(&sheet->view, "variant"))
        note_cycle(sheet, report);
    return true;
}

static bool build_overall(struct report *report, struct sheet *sheet, struct error *error)
{
    (void)error;
    sheet->table = ratings_overall_table(report_ratings(report));
    sheet->title = "Ratings";
    finish(sheet, report);
    note_cycle(sheet, report);
    return true;
}

const struct sheet_builder ratings_builder = {"ratings", "elo", build_by_variant};
const struct sheet_builder ratings_overall_builder = {"ratings_overall", "elo", build_overall};
