/* How people did. They choose their seats, so every figure of strength counts the seats alike. */
#ifndef MARATHON_RESULTS_ANALYSIS_PEOPLE_H
#define MARATHON_RESULTS_ANALYSIS_PEOPLE_H

#include "results/analysis/duels.h"
#include "results/analysis/table.h"

/* A row for each person, variant and opponent, over all their sittings and seats. */
struct table people_table(const struct selection *selection);

/* What a trial of a match with people counts for, so that each seat counts as much as the one that
 * the person had least often against these opponents. So it is 0 until they have had them all. */
double people_seat_weight(const struct selection *selection, const struct match *match);

#endif
