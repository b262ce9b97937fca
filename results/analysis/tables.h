/* The tables of the results file that derive from the tallies. Each is the same bits on every
 * machine, and may point into the experiment. Release it with table_free. */
#ifndef MARATHON_RESULTS_ANALYSIS_TABLES_H
#define MARATHON_RESULTS_ANALYSIS_TABLES_H

#include "results/analysis/table.h"
#include "tourney/model/experiment.h"

/* /matches and /concepts: a row for each match. The second is so wide that it is made in parts. */
struct table analysis_matches(const struct experiment *experiment);
struct table analysis_concepts(const struct experiment *experiment, size_t first, size_t count);

/* /seats and /entrants: rows for each match that goes by payoffs. */
struct table analysis_seats(const struct experiment *experiment);
struct table analysis_entrants(const struct experiment *experiment);

/* /people, for an experiment that has any. */
struct table analysis_people(const struct experiment *experiment);

/* /ratings and /ratings_overall, from the active matches. */
struct table analysis_ratings(const struct experiment *experiment);
struct table analysis_ratings_overall(const struct experiment *experiment);

#endif
