/* What each swept parameter does to each measure. Only matches that are alike in all else are
 * compared, so a combination that is missing from the grid biases nothing. */
#include "base/map.h"
#include "results/analysis/design.h"
#include "results/analysis/factors.h"
#include "results/analysis/records.h"

#include <math.h>
#include <stdlib.h>

struct row {
    const char *parameter, *from, *to, *measure;
    int64_t comparisons;
    double mean_from, mean_to;
    struct estimate effect;
};

static const struct record_field fields[] = {
    FIELD(struct row, parameter, "the swept parameter, or several that are swept in step"),
    FIELD(struct row, from,
          "its first value or, if the other never meets that, the first it meets"),
    FIELD(struct row, to, "the value that is compared with that"),
    FIELD(struct row, measure, "what is compared"),
    FIELD(struct row, comparisons, "pairs of matches that differ in nothing else"),
    FIELD(struct row, mean_from, "the measure's mean over those with the first value"),
    FIELD(struct row, mean_to, "the measure's mean over those with the other value"),
    FIELD(struct row, effect, "the difference between the two means"),
};

/* One measure of one match. */
struct figure {
    double value, error;
    double bias; /* that stopping may have given it */
};

struct contrast {
    int count;
    double from, to, variance, bias;
};

struct comparing {
    const struct selection *selection;
    struct pool *pool;
    struct design design;
    struct factors factors;
    struct map by_cell;     /* the index of a selected match, plus one */
    struct figure *figures; /* by match, then measure */
    struct row *rows;
    size_t row_count;
};

/* A match stops when luck has carried it over a boundary. To first order, that moves its value away
 * from the nearer edge of the band by its standard error over the boundary's width. */
static double stopping_bias(const struct band *band, struct figure figure, double count)
{
    double edge = figure.value < (band->low + band->high) / 2 ? band->low : band->high;
    return copysign(figure.error / sequence_width(count, DESIGN_ERROR_RATE), figure.value - edge);
}

static struct figure read_figure(const struct design *design, int index, const struct match *match)
{
    const struct gauge *gauge = &design->gauges[index];
    if (!gauge_covers(gauge, design->experiment, match))
        return (struct figure){NAN, NAN};
    struct bounded_mean mean = gauge_read(gauge, match);
    struct estimate estimate = gauge_interval(gauge, mean, Z_95);
    struct figure figure = {estimate.value, (estimate.high - estimate.low) / (2 * Z_95)};
    if (index < design->band_count && match->progress.judgement.verdict >= VERDICT_INSIDE &&
        !isnan(figure.value))
        figure.bias = stopping_bias(&design->bands[index], figure, mean.moments.count);
    return figure;
}

static void contrast_add(struct contrast *contrast, struct figure from, struct figure to)
{
    if (isnan(from.value) || isnan(to.value))
        return;
    contrast->count++;
    contrast->from += from.value;
    contrast->to += to.value;
    contrast->variance += from.error * from.error + to.error * to.error;
    contrast->bias += to.bias - from.bias;
}

static void add_row(struct comparing *comparing, struct row row, struct contrast contrast)
{
    row.comparisons = contrast.count;
    row.mean_from = contrast.from / contrast.count;
    row.mean_to = contrast.to / contrast.count;
    /* Errors shrink as comparisons are averaged, but biases need not. */
    double bias = contrast.bias / contrast.count;
    row.effect =
        estimate_from_error(row.mean_to - row.mean_from, sqrt(contrast.variance) / contrast.count);
    row.effect.low -= fmax(bias, 0);
    row.effect.high -= fmin(bias, 0);
    comparing->rows = memory_extend(comparing->rows, comparing->row_count, sizeof row);
    comparing->rows[comparing->row_count++] = row;
}

/* For each level, the first that has a match alike with one of its own; it may be that level. */
static int *find_baselines(const struct comparing *comparing, const struct factor *factor)
{
    int *baselines = memory_alloc((size_t)factor->level_count, sizeof *baselines);
    for (int level = 0; level < factor->level_count; level++)
        baselines[level] = level;
    struct map lowest = {0}; /* among matches that are alike in all else: a level, plus one */
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 0; i < comparing->selection->count; i++) {
            int level = factor->levels[i];
            if (level == LEVEL_NONE)
                continue;
            int *low = map_at(&lowest, factors_cell_at(&comparing->factors, i, factor, 0));
            if (*low == 0 || level < *low - 1)
                *low = level + 1;
            if (*low - 1 < baselines[level])
                baselines[level] = *low - 1;
        }
    }
    map_free(&lowest);
    return baselines;
}

static void compare_levels(struct comparing *comparing, const struct factor *factor)
{
    size_t measures = (size_t)comparing->design.gauge_count;
    struct contrast *contrasts =
        memory_alloc((size_t)factor->level_count * measures, sizeof *contrasts);
    int *baselines = find_baselines(comparing, factor);
    for (int i = 0; i < comparing->selection->count; i++) {
        int level = factor->levels[i];
        if (level == LEVEL_NONE || baselines[level] == level)
            continue;
        int base = *map_at(&comparing->by_cell,
                           factors_cell_at(&comparing->factors, i, factor, baselines[level]));
        for (size_t m = 0; m < measures && base > 0; m++)
            contrast_add(&contrasts[level * measures + m],
                         comparing->figures[(base - 1) * measures + m],
                         comparing->figures[i * measures + m]);
    }
    for (int level = 1; level < factor->level_count; level++) {
        for (size_t m = 0; m < measures; m++) {
            struct row row = {factor->name, factor->labels[baselines[level]], factor->labels[level],
                              pool_text(comparing->pool, comparing->design.gauges[m].name)};
            if (contrasts[level * measures + m].count > 0)
                add_row(comparing, row, contrasts[level * measures + m]);
        }
    }
    free(baselines);
    free(contrasts);
}

struct table design_effects(const struct selection *selection)
{
    struct table table = {0};
    struct selection of_agents = selection_without_people(selection, &table.pool);
    selection = &of_agents;
    struct comparing comparing = {selection, &table.pool, design_of(selection->experiment),
                                  factors_find(selection, &table.pool)};
    size_t measures = (size_t)comparing.design.gauge_count;
    comparing.figures = memory_alloc((size_t)selection->count * measures, sizeof(struct figure));
    for (int i = 0; i < selection->count; i++) {
        *map_at(&comparing.by_cell, comparing.factors.cells[i]) = i + 1;
        for (size_t m = 0; m < measures; m++)
            comparing.figures[i * measures + m] =
                read_figure(&comparing.design, (int)m, selection_match(selection, i));
    }
    for (int i = 0; i < comparing.factors.count; i++)
        compare_levels(&comparing, &comparing.factors.items[i]);
    table.row_count = comparing.row_count;
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (size_t i = 0; i < table.row_count; i++)
        records_store(&records, i, &comparing.rows[i]);
    free(comparing.rows);
    free(comparing.figures);
    map_free(&comparing.by_cell);
    return table;
}
