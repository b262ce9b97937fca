/* What the matches of each variant say about moving first. */
#ifndef MARATHON_RESULTS_ANALYSIS_FAIRNESS_H
#define MARATHON_RESULTS_ANALYSIS_FAIRNESS_H

#include "results/analysis/design.h"
#include "results/analysis/ratings.h"

struct fairness {
    int variant;
    struct band_fit self_play; /* against the fair band; without a match if there was none */
    struct estimate advantage; /* in Elo, fitted to the matches of different agents; or NaN */
};

struct fairnesses {
    struct fairness *items; /* one for each part of selection_by_variant */
    int count;
};

/* `overall` are the ratings of the whole selection, which spare a lone variant a second fit. */
struct fairnesses fairness_of_variants(const struct selection *selection,
                                       const struct ratings *overall, struct pool *pool);

#endif
