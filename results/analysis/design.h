/* What a design search found. The tables work on any experiment: one without bands is held against
 * a score_first of 0.45 to 0.55. Each may point into the experiment, and is released with
 * table_free. `variant` and `agent` are row numbers. */
#ifndef MARATHON_RESULTS_ANALYSIS_DESIGN_H
#define MARATHON_RESULTS_ANALYSIS_DESIGN_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"
#include "tourney/design/bands.h"

enum { MAX_DESIGN_MEASURES = MAX_BANDS + 4 };

/* The measures that the tables cover: first those with bands, then score_first, draw_share,
 * length_mean and gr_swing if they have none. */
struct design {
    const struct experiment *experiment;
    struct gauge gauges[MAX_DESIGN_MEASURES];
    struct band bands[MAX_BANDS]; /* of the first gauges */
    int gauge_count, band_count;
    struct gauge first_score;
    struct band fair; /* the band on score_first, or the usual one */
    struct band zone; /* likewise on gr_swing */
};

struct design design_of(const struct experiment *experiment);

/* How the matches of one variant fit a band. Each is judged alone, and none is pooled. The first
 * player's score is taken from self-play alone, if there is any. */
struct band_fit {
    const struct match *match; /* that fits worst; NULL if none has the measure yet */
    struct estimate estimate;  /* in that match */
    enum verdict own_verdict;  /* of that match */
    enum verdict verdict;      /* inside if all are, outside if one is, or undecided */
    double distance;           /* of the furthest from the band's middle; 1 is its edge */
    int count, inside, outside;
    bool is_unequal; /* it is the first player's score between different agents, so never inside */
};

struct band_fit band_fit(const struct band *band, const struct gauge *gauge,
                         const struct selection *matches, int band_count);

#define FLAG_UNEQUAL "unequal agents"

/* A row for each variant, the best first: rank, variant, verdict, flag, distance, fairness, matches
 * and trials; then NAME, NAME_low and NAME_high for each measure. With several matches, a measure
 * with a band shows the one that fits it worst, and another measure their mean. */
struct table design_variants(const struct selection *selection);

/* A row for each swept parameter, value and measure: parameter, from, to, measure, comparisons,
 * mean_from, mean_to, effect, effect_low and effect_high. An effect is the mean difference between
 * matches that are alike but for that parameter; `from` is always its first value. */
struct table design_effects(const struct selection *selection);

/* A row for each self-play match whose agent's budget is swept, by variant, agent name and rising
 * budget: variant, agent, series, budget, amount, trials, score_first with _low and _high,
 * draw_share, fair, and fairness. No rows if no budget is swept. */
struct table design_budgets(const struct selection *selection);

#endif
