/* Mean payoffs on one variant, over its matches that go by payoffs: by agent, or by seat. Each
 * match counts alike, however many trials it has. */
#ifndef MARATHON_RESULTS_ANALYSIS_EARNINGS_H
#define MARATHON_RESULTS_ANALYSIS_EARNINGS_H

#include "results/analysis/duels.h"
#include "tourney/model/payoffs.h"

struct earning {
    int party; /* a row of /agents, or a seat */
    int matches;
    int64_t trials;
    struct estimate payoff;
    double win_share;

    /* That it gets as much as the first. The first was picked for leading, so this is corrected for
     * all the pairs that could have been compared. NaN for the first itself. */
    double p_corrected;
};

struct earnings {
    int variant;
    struct earning *items; /* the highest payoff first */
    int count;             /* 0 if no such match has a whole rotation */
    bool has_stakes;
    bool of_self_play; /* no match between different agents is among them */
};

/* `matches` are of one variant. Agents are ranked by their contests, and seats by self-play; where
 * there are none of those, by the others. The result lives in `pool`. */
struct earnings earnings_on(const struct selection *matches, enum holder holder, struct pool *pool);

static inline bool earning_is_behind(const struct earning *earning)
{
    return earning->p_corrected <= SIGNIFICANCE_LEVEL;
}

#endif
