/* Whether moving first matters. Only equal agents show that a variant is fair, and each match is
 * judged alone, since weak players can make any rules look even. */
#include "results/report/findings/finders.h"

#include <math.h>
#include <string.h>

static const char *player_of(const struct report *report, const struct match *match)
{
    return match_label(report->selection.experiment, match, 0);
}

static const char *judge_one(struct report *report, const struct band_fit *fit, const char *band)
{
    struct pool *pool = &report->pool;
    const char *standing = standing_text(fit->verdict);
    /* The headline has given the score of a lone match. */
    if (report->selection.count == 1)
        return fit->verdict == VERDICT_UNDECIDED
                   ? pool_format(pool,
                                 "More trials would tell whether that is in the fair band "
                                 "of %s.",
                                 band)
                   : pool_format(pool, "That is %s the fair band of %s.", standing, band);
    return pool_format(
        pool, "On %s the first player scores %s when %s plays itself, %s the fair band of %s.%s",
        variant_label(report, fit->match), estimate_text(STYLE_PERCENT, fit->estimate, pool),
        player_of(report, fit->match), standing_text(fit->own_verdict), band,
        fit->count > 1
            ? pool_format(pool, " That is the least fair of its %d matches of self-play.",
                          fit->count)
            : "");
}

static const char *judge_several(struct report *report, const int *counts,
                                 const struct band_fit *worst, const char *band)
{
    struct pool *pool = &report->pool;
    int inside = counts[VERDICT_INSIDE];
    int outside = counts[VERDICT_OUTSIDE];
    int undecided = counts[VERDICT_UNDECIDED];
    const char *text = pool_format(
        pool, "Of %s in self-play, %s clearly fair (%s for the first player, with every agent)",
        counted(inside + outside + undecided, "variant", "variants", pool),
        so_many_are(inside, pool), band);
    if (outside)
        text = pool_format(pool, "%s%s %s clearly not", text, undecided ? "," : " and",
                           so_many_are(outside, pool));
    if (undecided)
        text = pool_format(pool, "%s and %s more trials", text,
                           counted(undecided, "needs", "need", pool));
    if (!outside)
        return pool_format(pool, "%s.", text);
    return pool_format(
        pool, "%s. The least fair is %s, at %s with %s.", text, variant_label(report, worst->match),
        estimate_text(STYLE_PERCENT, worst->estimate, pool), player_of(report, worst->match));
}

static bool is_less_fair(const struct band_fit *fit, const struct band_fit *other)
{
    if ((fit->verdict == VERDICT_OUTSIDE) != (other->verdict == VERDICT_OUTSIDE))
        return fit->verdict == VERDICT_OUTSIDE;
    return fit->distance > other->distance;
}

const char *find_fairness(struct report *report)
{
    const struct experiment *experiment = report->selection.experiment;
    if (experiment->settings.stop.kind == STOP_DESIGN)
        return "";
    struct pool *pool = &report->pool;
    struct fairnesses all = report_fairness(report);
    int counts[VERDICT_OUTSIDE + 1] = {0};
    int judged = 0;
    const struct band_fit *worst = NULL;
    struct mentions drawn = {0};
    for (int i = 0; i < all.count; i++) {
        const struct band_fit *fit = &all.items[i].self_play;
        if (!fit->match)
            continue;
        judged++;
        counts[fit->verdict]++;
        worst = !worst || is_less_fair(fit, worst) ? fit : worst;
        const struct outcomes *outcomes = &fit->match->progress.outcomes;
        if (fit->verdict == VERDICT_INSIDE && 2 * outcomes_count(outcomes, 0) > outcomes->trials)
            mentions_add(&drawn, variant_label(report, fit->match));
    }
    if (!worst)
        return "";
    struct band fair = design_of(experiment).fair;
    const char *band = pool_format(pool, "%g%% to %g%%", 100 * fair.low, 100 * fair.high);
    const char *text =
        judged == 1 ? judge_one(report, worst, band) : judge_several(report, counts, worst, band);
    return drawn.count ? pool_format(pool, "%s Most trials have no winner on %s.", text,
                                     mentions_text(&drawn, pool))
                       : text;
}

static const char *describe_worth(struct report *report, const struct fairness *fairness)
{
    return pool_format(&report->pool, "%s on %s",
                       estimate_text(STYLE_ELO, fairness->advantage, &report->pool),
                       report->selection.experiment->variants[fairness->variant].label);
}

const char *find_first_move(struct report *report)
{
    struct pool *pool = &report->pool;
    struct fairnesses all = report_fairness(report);
    const struct fairness *least = NULL;
    const struct fairness *most = NULL;
    bool unjudged = false;
    for (const struct fairness *one = all.items; one < all.items + all.count; one++) {
        if (isnan(one->advantage.value))
            continue;
        least = !least || one->advantage.value < least->advantage.value ? one : least;
        most = !most || one->advantage.value >= most->advantage.value ? one : most;
        unjudged |= !one->self_play.match;
    }
    if (!least)
        return "";
    const char *worth = least == most
                            ? describe_worth(report, most)
                            : pool_format(pool, "from %s to %s", describe_worth(report, least),
                                          describe_worth(report, most));
    return pool_format(pool, "Between different agents, moving first is worth %s.%s", worth,
                       unjudged ? " Only self-play can show that a game is fair." : "");
}

const char *find_fairness_by_budget(struct report *report)
{
    static const char *const words[] = {"holds", "fades", "emerges"};
    const struct listing *listings = report->selection.experiment->variants;
    struct table budgets = design_budgets(&report->selection);
    const int64_t *variants = table_column(&budgets, "variant")->integers;
    const char **found = table_column(&budgets, "fairness")->texts;
    const char *text = "";
    for (int i = 0; i < COUNT_OF(words); i++) {
        struct mentions names = {0};
        int64_t last = -1;
        for (size_t row = 0; row < budgets.row_count; row++) {
            if (variants[row] != last && strcmp(found[row], words[i]) == 0) {
                last = variants[row];
                mentions_add(&names, listings[last].label);
            }
        }
        if (names.count)
            text = pool_format(&report->pool, "%s%s %s on %s", text,
                               *text ? "; it" : "As the players get stronger, fairness", words[i],
                               mentions_text(&names, &report->pool));
    }
    table_free(&budgets);
    return *text ? pool_format(&report->pool, "%s.", text) : "";
}
