/* The columns of /matches and /concepts, for some of the matches. */
#ifndef MARATHON_RESULTS_ANALYSIS_MATCHES_H
#define MARATHON_RESULTS_ANALYSIS_MATCHES_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"

struct table matches_table(const struct selection *selection);
struct table concepts_table(const struct selection *selection);

/* Adds the means of the core's measures per seat, and of those that games and algorithms declare.
 * Part of matches_table. */
void matches_add_means(struct table *table, const struct selection *selection);

#endif
