/* Rules that stop a match early. They read its tallies at fixed counts of trials, the looks. */
#ifndef MARATHON_TOURNEY_COUNT_STOP_H
#define MARATHON_TOURNEY_COUNT_STOP_H

#include "tourney/model/experiment.h"

/* The first look after `trials`: whole rotations, by the rule and seats alone. INT64_MAX for a rule
 * that never stops. Takes constant or logarithmic time. */
int64_t stop_next_look(const struct stop_rule *rule, int seats, int64_t trials);

/* What the experiment's rule makes of the match's tallies now. The verdict is other than
 * VERDICT_NONE or VERDICT_UNDECIDED only at a look or at the match's target. */
struct judgement stop_judge(const struct experiment *experiment, const struct match *match);

#endif
