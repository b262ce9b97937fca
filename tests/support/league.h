/* Made-up experiments, whose results are drawn from known strengths instead of being played. */
#ifndef MARATHON_TESTS_SUPPORT_LEAGUE_H
#define MARATHON_TESTS_SUPPORT_LEAGUE_H

#include "tourney/model/summary.h"

/* Variants "v0", "v1", ... with width = 4, 5, ..., and agents "p0", "p1", ... with playouts = 100,
 * 200, 400, ... The identities sort against that order, so A is side 1 if it is listed first. */
void league_open(struct experiment *experiment, int variant_count, int agent_count);

/* Valid until the next match is added. */
struct match *league_match(struct experiment *experiment, int variant, int a, int b);

/* Adds trials with these results for A: 'w', 'd' or 'l'. A moves first in the first of each two. */
void league_record(struct match *match, const char *results, int times);

struct odds {
    double elo, advantage; /* of A, and of moving first */
    double draws;          /* the share of trials that are drawn whoever plays */
};

/* A's true score. */
double odds_score(struct odds odds);

void league_play(struct match *match, struct odds odds, int64_t pairs, struct rng *rng);

/* What came of many matches that were each played until a rule stopped them. */
struct stopping {
    double accepted; /* the share that ended in H1 */
    double mean_trials;
    double within;  /* the share whose score was within the rule's precision of the truth */
    double covered; /* the share whose interval held the true score */
};

struct stopping league_stop(struct stop_rule rule, struct odds odds, int64_t cap, int runs);

#endif
