/* /tuning: the history of a search. */
#ifndef MARATHON_RESULTS_ANALYSIS_TUNING_H
#define MARATHON_RESULTS_ANALYSIS_TUNING_H

#include "results/analysis/table.h"
#include "tourney/tuning/tuning.h"

/* A row for each finished round and, once the tuning is done, for the untuned agent and the tuned
 * one. It points into the tuning. */
struct table analysis_tuning(const struct tuning *tuning);

#endif
