/* Labels for variants and agents. */
#ifndef MARATHON_TOURNEY_PLAN_LABELS_H
#define MARATHON_TOURNEY_PLAN_LABELS_H

#include "tourney/model/experiment.h"

/* Gives each a unique label, in `pool`: its name, with the values in which those of that name
 * differ, and with "#2", "#3", ... if that is not enough. */
void listings_label(struct listing *listings, int count, struct pool *pool);

#endif
