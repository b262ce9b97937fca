/* A few opponents for each agent of a pool that is too large for a round robin. */
#ifndef MARATHON_TOURNEY_CONFIG_RANDOM_PAIRS_H
#define MARATHON_TOURNEY_CONFIG_RANDOM_PAIRS_H

#include "tourney/config/pairing.h"

/* Gives every agent `opponents` others, from 2 to all but one of them, in one connected graph. If
 * both counts are odd, one agent gets one more. The graph depends on the seed and on the agents,
 * but not on their order, and in a large pool it changes little when an agent joins or leaves. */
struct entrants_list random_pairs(const struct experiment *experiment, int opponents);

#endif
