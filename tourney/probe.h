/* Tries each outside engine once, so that a wrong path fails a run and never becomes a result. */
#ifndef MARATHON_TOURNEY_PROBE_H
#define MARATHON_TOURNEY_PROBE_H

#include "tourney/experiment.h"

/* Probes each distinct agent of the unfinished matches whose algorithm has a probe. */
bool experiment_probe(const struct experiment *experiment, const struct registry *registry,
                      struct error *error);

#endif
