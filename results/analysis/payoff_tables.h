/* The tables of matches with stakes or more than two seats. Each may point into the experiment, and
 * is released with table_free. */
#ifndef MARATHON_RESULTS_ANALYSIS_PAYOFF_TABLES_H
#define MARATHON_RESULTS_ANALYSIS_PAYOFF_TABLES_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"

/* The columns of /seats and /entrants, for those of the matches that go by payoffs. */
struct table seats_table(const struct selection *selection);
struct table entrants_table(const struct selection *selection);

/* Adds the further entrants and the payoffs to /matches, if any match of the experiment goes by
 * payoffs. Part of matches_table. */
void matches_add_payoffs(struct table *table, const struct selection *selection);

#endif
