/* What a design search found, and without one, which variants are in the zone of game refinement.
 */
#include "results/report/findings/finders.h"
#include "results/report/measure_names.h"

#include <math.h>
#include <string.h>

static bool is_search(const struct report *report)
{
    return report->selection.experiment->settings.stop.kind == STOP_DESIGN;
}

/* The variants that have this text in a column of the ranking. */
static struct mentions variants_with(const struct report *report, const struct table *ranking,
                                     const char *column, const char *start)
{
    const struct listing *listings = report->selection.experiment->variants;
    const int64_t *variants = table_column(ranking, "variant")->integers;
    const char **texts = table_column(ranking, column)->texts;
    struct mentions names = {0};
    for (size_t row = 0; row < ranking->row_count; row++)
        if (strncmp(texts[row], start, strlen(start)) == 0)
            mentions_add(&names, listings[variants[row]].label);
    return names;
}

const char *find_design_verdicts(struct report *report)
{
    if (!is_search(report))
        return "";
    struct pool *pool = &report->pool;
    struct table ranking = design_variants(&report->selection);
    int inside = variants_with(report, &ranking, "verdict", "inside").count;
    int outside = variants_with(report, &ranking, "verdict", "outside").count;
    int count = (int)ranking.row_count;
    table_free(&ranking);
    return pool_format(pool, "Of %s, %s inside every band, %s one, and %s.",
                       counted(count, "variant", "variants", pool), so_many_are(inside, pool),
                       counted(outside, "outside", "outside", pool),
                       counted(count - inside - outside, "undecided", "undecided", pool));
}

static const char *describe_best(struct report *report, const struct table *ranking)
{
    const struct experiment *experiment = report->selection.experiment;
    struct pool *pool = &report->pool;
    struct design design = design_of(experiment);
    struct mentions figures = {0};
    for (const struct gauge *gauge = design.gauges; gauge < design.gauges + design.band_count;
         gauge++) {
        const struct column *column = table_column(ranking, gauge->name); /* its limits follow */
        struct estimate estimate = {column[0].reals[0], column[1].reals[0], column[2].reals[0]};
        enum style style = measure_is_share(gauge) ? STYLE_PERCENT : STYLE_PLAIN;
        if (!isnan(estimate.value) &&
            !gauge_is_noise(gauge, experiment, selection_match(&report->selection, 0)))
            mentions_add(&figures, pool_format(pool, "%s %s", measure_plain_name(gauge->name, pool),
                                               estimate_text(style, estimate, pool)));
    }
    if (figures.count == 0)
        return "";
    bool is_inside = strcmp(table_column(ranking, "verdict")->texts[0], "inside") == 0;
    return pool_format(pool, "The %s is %s, with %s.", is_inside ? "best" : "nearest",
                       experiment->variants[table_column(ranking, "variant")->integers[0]].label,
                       mentions_text(&figures, pool));
}

const char *find_best_design(struct report *report)
{
    static const char *const flags[][2] = {
        {"mostly", "Fair only by being mostly drawn or capped"},
        {FLAG_UNEQUAL, "Not judged fair, since no agent played itself there"}};
    if (!is_search(report))
        return "";
    struct table ranking = design_variants(&report->selection);
    const char *text = describe_best(report, &ranking);
    for (int i = 0; i < COUNT_OF(flags); i++) {
        struct mentions names = variants_with(report, &ranking, "flag", flags[i][0]);
        if (names.count)
            text = pool_format(&report->pool, "%s%s%s: %s.", text, *text ? " " : "", flags[i][1],
                               mentions_text(&names, &report->pool));
    }
    table_free(&ranking);
    return text;
}

/* Each match is judged alone: swings depend on who plays. */
const char *find_refinement(struct report *report)
{
    const struct experiment *experiment = report->selection.experiment;
    struct pool *pool = &report->pool;
    struct design design = design_of(experiment);
    struct gauge gauge;
    if (is_search(report) || !gauge_find(experiment, design.zone.measure, &gauge))
        return "";
    int count = 0;
    const struct selection *parts = selection_by_variant(&report->selection, pool, &count);
    struct mentions inside = {0};
    struct mentions partly = {0};
    struct mentions outside = {0};
    int judged = 0;
    for (int i = 0; i < count; i++) {
        struct band_fit fit = band_fit(&design.zone, &gauge, &parts[i], 1);
        if (!fit.match || gauge_is_noise(&gauge, experiment, fit.match))
            continue;
        judged++;
        if (fit.inside > 0)
            mentions_add(fit.inside == fit.count ? &inside : &partly,
                         variant_label(report, fit.match));
        else if (fit.outside == fit.count)
            mentions_add(&outside, variant_label(report, fit.match));
    }
    const struct mentions *lists[] = {&inside, &partly, &outside};
    static const char *const words[] = {"clearly inside it", "inside it with some agents only",
                                        "outside it"};
    const char *text = "";
    for (int i = 0; i < COUNT_OF(lists); i++)
        if (lists[i]->count)
            text = pool_format(pool, "%s%s %s %s %s", text, *text ? ";" : "",
                               mentions_text(lists[i], pool), lists[i]->count > 1 ? "are" : "is",
                               words[i]);
    if (!*text)
        return "";
    int open = judged - inside.count - partly.count - outside.count;
    return pool_format(pool, "The zone of game refinement is %g to %g:%s%s.", design.zone.low,
                       design.zone.high, text,
                       open ? pool_format(pool, "; %s undecided", so_many_are(open, pool)) : "");
}
