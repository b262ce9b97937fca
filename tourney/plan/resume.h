/* Carries stored results into a new plan, or into another file's. Matches are told apart by id, and
 * tallies go by side, so neither the order of a config nor which agent is A matters. */
#ifndef MARATHON_TOURNEY_PLAN_RESUME_H
#define MARATHON_TOURNEY_PLAN_RESUME_H

#include "tourney/model/experiment.h"

/* Fails, naming the change, if the results of `stored` cannot stand beside those of `plan`. */
bool experiment_check_alike(const struct experiment *plan, const struct experiment *stored,
                            struct error *error);

/* Moves all that `stored` holds into `plan`, and leaves `stored` only good for closing. Matches
 * that the plan does not name become inactive, unless they have people. Failed ones are tried
 * again. What changes for stored trials goes to `notices`, unless that is NULL. */
void experiment_resume(struct experiment *plan, struct experiment *stored, FILE *notices);

/* Likewise, but the matches of `other` stay as active as they were, and of a match in both the one
 * with more trials wins. `taken[row]` is set for each row of `other` whose trials were taken. */
void experiment_merge(struct experiment *merged, struct experiment *other, bool *taken);

/* As experiment_merge, for only those matches of people that `merged` lacks. */
void experiment_merge_people(struct experiment *merged, struct experiment *other, bool *taken);

#endif
