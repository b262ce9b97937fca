/* Labels for variants and agents. */
#ifndef MARATHON_TOURNEY_PLAN_LABELS_H
#define MARATHON_TOURNEY_PLAN_LABELS_H

#include "tourney/experiment.h"

/* Gives each a unique label, in `pool`: its name, with the values in which those of that name
 * differ, and with "#2", "#3", ... if that is not enough. */
void entrants_label(struct entrant *entrants, int count, struct pool *pool);

#endif
