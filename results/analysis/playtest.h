/* What the measured trials say to a designer: first moves, sites, endings and kinds of move.
 *
 * How a game goes depends on who plays it. So each match in which an agent plays itself, or plays
 * alone, is a panel of its own, and a variant's matches between different agents together are one
 * more. */
#ifndef MARATHON_RESULTS_ANALYSIS_PLAYTEST_H
#define MARATHON_RESULTS_ANALYSIS_PLAYTEST_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"
#include "tourney/model/playtest.h"
#include "tourney/statistics/sequence.h"

struct panels {
    struct selection *items; /* by variant */
    int count;
};

/* Only those with measured trials and a legend. */
struct panels panels_of(const struct selection *selection, struct pool *pool);

/* The pooled tallies of some matches on one variant. */
struct playtest {
    const struct match *match; /* the first */
    const struct legend *legend;
    int agent;      /* that plays all the seats of all the matches, or AGENT_NONE */
    int64_t trials; /* the measured ones that were counted */
    int overlap;    /* so many trials share an opening or chance, and count as one sample */
    bool repeats;   /* the same few games were played over and over, so there are no intervals */
    struct tally_entry *entries; /* by key */
    size_t entry_count;
};

/* The variant must have a legend. */
struct playtest playtest_open(const struct selection *matches);
void playtest_close(struct playtest *playtest);

struct sums playtest_find(const struct playtest *playtest, enum playtest_topic topic, int bin);

/* All the topic's bins together. */
struct sums playtest_total(const struct playtest *playtest, enum playtest_topic topic);

/* The mean of such sums of worth: a score or, with stakes, a payoff. */
struct bounded_mean playtest_worth(const struct playtest *playtest, struct sums sums);

/* `variant` and `agent` are row numbers. These tables may point into the experiment. */

/* A row for each panel and first move, the best first: variant, agent, move, from_site, to_site,
 * trials, and with intervals share, score and payoff. */
struct table playtest_first_moves(struct panels panels);

/* A row for each panel and site: variant, agent, site, site_number, x, y, moves_per_trial, trials,
 * and with intervals share, score and payoff. */
struct table playtest_sites(struct panels panels);

/* A row for each panel and way of ending, and then for each kind of move: variant, agent, kind,
 * name, never, moves_per_trial with an interval, trials, and likewise share, score and payoff. */
struct table playtest_endings(struct panels panels);

#endif
