/* The ranking of a design search's variants. */
#include "results/analysis/design.h"

#include "results/analysis/records.h"
#include "tourney/statistics/estimates.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void add_gauge(struct design *design, const struct experiment *experiment, const char *name)
{
    for (int i = 0; i < design->gauge_count; i++)
        if (strcmp(design->gauges[i].name, name) == 0)
            return;
    design->gauge_count += gauge_find(experiment, name, &design->gauges[design->gauge_count]);
}

struct design design_of(const struct experiment *experiment)
{
    static const char *const usual[] = {"score_first", "draw_share", "length_mean", "gr_swing"};
    _Static_assert(MAX_BANDS + COUNT_OF(usual) == MAX_DESIGN_MEASURES, "a gauge for each");
    const struct stop_rule *rule = &experiment->settings.stop;
    struct design design = {experiment, .fair = {"score_first", 0.45, 0.55},
                            .zone = {"gr_swing", 0.07, 0.08}};
    bool has_bands = rule->kind == STOP_DESIGN;
    for (int i = 0; i < (has_bands ? rule->band_count : 1); i++) {
        const struct band *band = has_bands ? &rule->bands[i] : &design.fair;
        design.bands[design.gauge_count] = *band;
        add_gauge(&design, experiment, band->measure);
        if (has_bands && strcmp(band->measure, design.fair.measure) == 0)
            design.fair = *band;
        if (strcmp(band->measure, design.zone.measure) == 0)
            design.zone = *band;
    }
    design.band_count = design.gauge_count;
    for (int i = 0; i < COUNT_OF(usual); i++)
        add_gauge(&design, experiment, usual[i]);
    gauge_find(experiment, design.fair.measure, &design.first_score);
    return design;
}

struct row {
    int64_t rank, variant, matches, trials;
    const char *verdict, *flag, *fairness;
    double distance;

    enum verdict standing;
    struct estimate measures[MAX_DESIGN_MEASURES];
};

static const struct record_field fields[] = {
    FIELD(struct row, rank, "from 1: by verdict, then without a flag, then by distance"),
    FIELD(struct row, variant, "row of /variants"),
    FIELD(struct row, verdict, "inside if all its matches are, outside if one is, or undecided"),
    FIELD(struct row, flag, "mostly drawn, mostly capped or unequal agents: why it looks fair"),
    FIELD(struct row, distance, "of its worst measure from a band's middle; 1 is the band's edge"),
    FIELD(struct row, fairness, "as budgets rise: holds, emerges, fades, fails, never or unclear"),
    FIELD(struct row, matches, "its matches"),
    FIELD(struct row, trials, "trials in all its matches"),
};

/* A band that reaches the end of a measure's range, as in draw_share = [0, 0.1], is best met there.
 */
static double distance_from(const struct band *band, const struct gauge *gauge, double value)
{
    struct estimate range = gauge_range(gauge);
    if (band->low <= range.low)
        return (value - range.low) / (band->high - range.low);
    if (band->high >= range.high)
        return (range.high - value) / (range.high - band->low);
    return fabs(2 * value - band->low - band->high) / (band->high - band->low);
}

static bool has_self_play(const struct selection *matches)
{
    for (int i = 0; i < matches->count; i++)
        if (match_is_self_play(selection_match(matches, i)))
            return true;
    return false;
}

struct band_fit band_fit(const struct band *band, const struct gauge *gauge,
                         const struct selection *matches, int band_count)
{
    bool is_fairness = strcmp(gauge->name, "score_first") == 0;
    bool only_self_play = is_fairness && has_self_play(matches);
    struct band_fit fit = {.estimate = {NAN, NAN, NAN},
                           .verdict = VERDICT_INSIDE,
                           .distance = NAN,
                           .is_unequal = is_fairness && !only_self_play};
    double furthest = NAN;
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        if (match->has_people || (only_self_play && !match_is_self_play(match)) ||
            !gauge_covers(gauge, matches->experiment, match))
            continue;
        struct band_standing standing =
            band_judge(band, gauge, matches->experiment, match, band_count);
        double distance = distance_from(band, gauge, standing.estimate.value);
        int fails = (standing.verdict == VERDICT_OUTSIDE) - (fit.own_verdict == VERDICT_OUTSIDE);
        if (!isnan(distance) && (!fit.match || fails > 0 || (fails == 0 && distance > furthest))) {
            fit.match = match;
            fit.estimate = standing.estimate;
            fit.own_verdict = standing.verdict;
            furthest = distance;
        }
        fit.distance = fmax(fit.distance, distance);
        fit.verdict = verdict_of_both(fit.verdict, standing.verdict);
        fit.count++;
        fit.inside += standing.verdict == VERDICT_INSIDE;
        fit.outside += standing.verdict == VERDICT_OUTSIDE;
    }
    if (fit.is_unequal)
        fit.verdict = verdict_of_both(fit.verdict, VERDICT_UNDECIDED);
    return fit;
}

static void hold_against_band(struct row *row, const struct design *design, int index,
                              const struct selection *matches)
{
    struct band_fit fit =
        band_fit(&design->bands[index], &design->gauges[index], matches, design->band_count);
    row->measures[index] = fit.estimate;
    row->distance = fmax(row->distance, fit.distance);
    if (fit.is_unequal && fit.match && fit.verdict != VERDICT_OUTSIDE) {
        row->flag = *row->flag ? row->flag : FLAG_UNEQUAL;
        row->standing = verdict_of_both(row->standing, VERDICT_UNDECIDED);
    }
    if (matches->experiment->settings.stop.kind != STOP_DESIGN)
        row->standing = verdict_of_both(row->standing, fit.verdict);
}

/* Release 1.0 stored verdicts that rest on the referee's noise. */
static enum verdict verdict_in_search(const struct design *design, const struct match *match)
{
    enum verdict stored = match->progress.judgement.verdict;
    for (int i = 0; i < design->band_count && stored != VERDICT_UNDECIDED; i++)
        if (gauge_is_noise(&design->gauges[i], design->experiment, match))
            return bands_judge(design->experiment, match);
    return stored;
}

static struct estimate mean_over(const struct gauge *gauge, const struct selection *matches)
{
    struct estimate_sum sum = {0};
    for (int i = 0; i < matches->count; i++)
        if (gauge_covers(gauge, matches->experiment, selection_match(matches, i)))
            estimate_sum_add(
                &sum, gauge_interval(gauge, gauge_read(gauge, selection_match(matches, i)), Z_95));
    return estimate_sum_mean(sum);
}

static const char *flag_of(const struct design *design, const struct match *match)
{
    const struct outcomes *outcomes = &match->progress.outcomes;
    int64_t draws = outcomes_count(outcomes, 0);
    if (match->seats == 1 || 2 * draws <= outcomes->trials ||
        band_judge(&design->fair, &design->first_score, design->experiment, match,
                   design->band_count)
                .verdict == VERDICT_OUTSIDE)
        return "";
    return 2 * outcomes->capped > draws ? "mostly capped" : "mostly drawn";
}

static void describe_variant(struct row *row, const struct design *design,
                             const struct selection *matches)
{
    *row = (struct row){.variant = selection_match(matches, 0)->variant,
                        .matches = matches->count,
                        .flag = "",
                        .distance = NAN,
                        .standing = VERDICT_INSIDE};
    for (int i = 0; i < matches->count; i++) {
        const struct match *match = selection_match(matches, i);
        row->trials += match->progress.outcomes.trials;
        row->flag = *row->flag ? row->flag : flag_of(design, match);
        if (matches->experiment->settings.stop.kind == STOP_DESIGN)
            row->standing = verdict_of_both(row->standing, verdict_in_search(design, match));
    }
    for (int i = 0; i < design->gauge_count; i++) {
        if (i < design->band_count)
            hold_against_band(row, design, i, matches);
        else
            row->measures[i] = mean_over(&design->gauges[i], matches);
    }
    row->verdict = verdict_name(row->standing);
}

static int class_of(const struct row *row)
{
    int by_verdict = row->standing == VERDICT_INSIDE ? 0 : row->standing == VERDICT_OUTSIDE ? 2 : 1;
    return 4 * by_verdict + 2 * (isnan(row->distance) != 0) + (*row->flag != '\0');
}

static int compare_rows(const void *a, const void *b)
{
    const struct row *first = a;
    const struct row *second = b;
    int order = class_of(first) - class_of(second);
    if (order == 0)
        order = (first->distance > second->distance) - (first->distance < second->distance);
    return order ? order : (int)(first->variant - second->variant);
}

/* By row of /variants. A variant with several series has a word only if they agree. */
static const char **words_of_variants(const struct selection *selection, struct pool *pool)
{
    const char **words =
        pool_alloc(pool, (size_t)selection->experiment->variant_count, sizeof *words);
    struct table budgets = design_budgets(selection);
    const int64_t *variants = table_column(&budgets, "variant")->integers;
    const char **series_words = table_column(&budgets, "fairness")->texts;
    for (size_t row = 0; row < budgets.row_count; row++) {
        const char **word = &words[variants[row]];
        *word = !*word || strcmp(*word, series_words[row]) == 0 ? series_words[row] : "unclear";
    }
    table_free(&budgets);
    return words;
}

static void add_measure(struct table *table, const struct design *design, int index,
                        const struct row *rows)
{
    bool has_band = index < design->band_count;
    const char *name = pool_text(&table->pool, design->gauges[index].name);
    const char *limit = has_band ? "95% limit, allowing for the looks" : "95% limit";
    double *values = table_add_reals(
        table, name, has_band ? "in the match that fits its band worst" : "mean of its matches");
    double *lows = table_add_reals(table, pool_format(&table->pool, "%s_low", name), limit);
    double *highs = table_add_reals(table, pool_format(&table->pool, "%s_high", name), limit);
    for (size_t row = 0; row < table->row_count; row++) {
        values[row] = rows[row].measures[index].value;
        lows[row] = rows[row].measures[index].low;
        highs[row] = rows[row].measures[index].high;
    }
}

struct table design_variants(const struct selection *selection)
{
    struct pool pool = {0};
    struct design design = design_of(selection->experiment);
    int count = 0;
    struct selection of_agents = selection_without_people(selection, &pool);
    const struct selection *parts = selection_by_variant(&of_agents, &pool, &count);
    const char **fairness = words_of_variants(selection, &pool);
    struct row *rows = pool_alloc(&pool, (size_t)count, sizeof *rows);
    for (int i = 0; i < count; i++)
        describe_variant(&rows[i], &design, &parts[i]);
    qsort(rows, (size_t)count, sizeof *rows, compare_rows);
    struct table table = {.row_count = (size_t)count};
    struct records records = records_open(&table, fields, COUNT_OF(fields));
    for (int i = 0; i < count; i++) {
        rows[i].rank = i + 1;
        rows[i].fairness = fairness[rows[i].variant] ? fairness[rows[i].variant] : "";
        records_store(&records, (size_t)i, &rows[i]);
    }
    for (int i = 0; i < design.gauge_count; i++)
        add_measure(&table, &design, i, rows);
    pool_free(&pool);
    return table;
}
