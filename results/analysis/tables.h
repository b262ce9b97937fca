/* The tables of the results file that derive from all the active matches. Each is the same bits on
 * every machine, and may point into the experiment. Release it with table_free. */
#ifndef MARATHON_RESULTS_ANALYSIS_TABLES_H
#define MARATHON_RESULTS_ANALYSIS_TABLES_H

#include "results/analysis/table.h"
#include "tourney/model/experiment.h"

/* /ratings and /ratings_overall, from the active matches. */
struct table analysis_ratings(const struct experiment *experiment);
struct table analysis_ratings_overall(const struct experiment *experiment);

#endif
