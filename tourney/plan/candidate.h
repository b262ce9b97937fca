/* The tuned agent, with other values of its parameters. */
#ifndef MARATHON_TOURNEY_PLAN_CANDIDATE_H
#define MARATHON_TOURNEY_PLAN_CANDIDATE_H

#include "tourney/config/config.h"
#include "tourney/design/gauge.h"

/* Between the search's positions and the values of the goal's parameters. */
struct point goal_values(const struct goal *goal, struct point positions);
struct point goal_positions(const struct goal *goal, struct point values);

/* The values that an agent has. */
struct point goal_values_of(const struct goal *goal, const struct recipe *agent);

/* `agent` with these values, in `pool`. NULL on failure. */
const struct recipe *candidate_resolve(const struct config *config, const struct recipe *agent,
                                       struct point values, struct pool *pool, struct error *error);

/* The goal's pace, where each candidate plays the like of every match of the untuned plan. */
struct pace fixtures_pace(const struct goal *goal, const struct experiment *untuned);

/* Checks the goal against the plan of its config: the measure, which it finds, that there are
 * trials enough, and that the agent can play at both ends of every range. */
bool goal_check(const struct config *config, const struct experiment *untuned, struct gauge *gauge,
                struct error *error);

#endif
