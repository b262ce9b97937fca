/* Tries each outside engine once, so that a wrong path fails a run and never becomes a result. */
#ifndef MARATHON_TOURNEY_PLAN_PROBE_H
#define MARATHON_TOURNEY_PLAN_PROBE_H

#include "tourney/model/experiment.h"

/* Probes the agents of the unfinished matches, once on each variant, if their algorithm has a
 * probe. A stop through the budget ends that, and is no failure. */
bool experiment_probe(struct experiment *experiment, const struct registry *registry,
                      struct budget *budget, struct error *error);

#endif
