/* Depth: what doubling an agent's budget is worth on a variant. */
#ifndef MARATHON_RESULTS_ANALYSIS_DEPTH_H
#define MARATHON_RESULTS_ANALYSIS_DEPTH_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"

/* A row for each match of an agent against itself with a lesser budget and, in a game for one, for
 * each agent and the next lesser one: variant, agent, agent_b, budget, more, less, trials, and with
 * intervals score, depth and gain. `variant` and the agents are row numbers. */
struct table depth_table(const struct selection *selection);

#endif
