#include "results/report/report.h"

#include "base/text.h"

#include <stdlib.h>
#include <strings.h>

static const struct sheet_builder *const builders[] = {
    &wins_builder,        &matches_builder,         &variants_builder,       &concepts_builder,
    &ratings_builder,     &ratings_overall_builder, &cost_builder,           &measures_builder,
    &design_builder,      &design_effects_builder,  &design_budgets_builder, &hosts_builder,
    &payoffs_builder,     &seat_payoffs_builder,    &entrants_builder,       &seats_builder,
    &first_moves_builder, &sites_builder,           &endings_builder,        &depth_builder,
    &people_builder,
};

const struct sheet_builder *sheet_builder_at(int index)
{
    return index < COUNT_OF(builders) ? builders[index] : NULL;
}

struct report report_open(const struct experiment *experiment)
{
    struct report report = {0};
    report.selection = selection_of_active(experiment, &report.pool);
    return report;
}

void report_close(struct report *report)
{
    pool_free(&report->pool);
    *report = (struct report){0};
}

const struct ratings *report_ratings(struct report *report)
{
    if (!report->ratings) {
        report->ratings = pool_alloc(&report->pool, 1, sizeof *report->ratings);
        *report->ratings = ratings_fit(&report->selection, &report->pool);
    }
    return report->ratings;
}

struct fairnesses report_fairness(struct report *report)
{
    if (!report->fairnesses.items)
        report->fairnesses =
            fairness_of_variants(&report->selection, report_ratings(report), &report->pool);
    return report->fairnesses;
}

static int compare_ranks(const void *a, const void *b, void *ratings)
{
    const struct rating *first = (const struct rating *)ratings + *(const int *)a;
    const struct rating *second = (const struct rating *)ratings + *(const int *)b;
    if (first->group != second->group)
        return first->group - second->group;
    if (first->elo.value != second->elo.value)
        return first->elo.value > second->elo.value ? -1 : 1;
    return first->agent - second->agent;
}

const int *report_ranking(struct report *report)
{
    const struct ratings *ratings = report_ratings(report);
    int *ranking = pool_alloc(&report->pool, (size_t)ratings->count, sizeof *ranking);
    for (int i = 0; i < ratings->count; i++)
        ranking[i] = i;
    qsort_r(ranking, (size_t)ratings->count, sizeof *ranking, compare_ranks, ratings->items);
    return ranking;
}

static bool refuse_name(const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (int i = 0; i < COUNT_OF(builders); i++)
        suggestion_offer(&suggestion, builders[i]->name);
    error_set(error, "there is no table \"%s\"", name);
    suggestion_append(&suggestion, "the tables are", error);
    for (int i = 0; i < COUNT_OF(builders) && !suggestion.best; i++)
        error_append(error, "%s %s", i ? "," : "", builders[i]->name);
    return false;
}

static bool build(struct report *report, const struct sheet_builder *builder, struct sheet *sheet,
                  struct error *error)
{
    struct pivot pivot = report->pivot;
    bool pivots = builder->value && (pivot.rows || pivot.columns);
    if (builder->value && pivot.value && !pivots)
        return error_set(error, "--value chooses what a grid shows; add --rows or --columns");
    if (pivot.of && builder != &wins_builder)
        return error_set(error, "--of is for the win table; here, use --where agent=%s", pivot.of);
    if (!builder->build(report, sheet, error))
        return false;
    pivot.value = pivot.value ? pivot.value : builder->value;
    return (!pivots || sheet_pivot(sheet, report->selection.experiment, pivot, error)) &&
           (!report->select || sheet_select(sheet, report->select, pivot.intervals, error));
}

bool report_build(struct report *report, const char *name, struct sheet *sheet, struct error *error)
{
    for (int i = 0; i < COUNT_OF(builders); i++)
        if (strcasecmp(builders[i]->name, name) == 0)
            return build(report, builders[i], sheet, error);
    return refuse_name(name, error);
}
