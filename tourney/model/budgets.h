/* Matches that set an agent against itself with another budget. They show a game's depth. */
#ifndef MARATHON_TOURNEY_MODEL_BUDGETS_H
#define MARATHON_TOURNEY_MODEL_BUDGETS_H

#include "tourney/model/experiment.h"
#include "tourney/statistics/sequence.h"

/* The parameters that are budgets. */
enum { BUDGET_KINDS = 3 };
extern const char *const budget_names[BUDGET_KINDS];

/* The first of them that is above 0, or NULL. */
const struct param_value *recipe_budget(const struct recipe *recipe);

/* The budget in which alone two agents differ, or NULL. */
const char *recipes_differing_budget(const struct recipe *one, const struct recipe *other);

/* A match of two agents, of which one has a single seat. */
struct budget_gap {
    const char *budget; /* NULL unless they differ in that alone */
    int more, less;     /* an entrant with each amount */
    double ratio;       /* of the amounts; above 1 */
};

struct budget_gap match_budget_gap(const struct match *match);

/* One has just twice the budget of the other. */
static inline bool match_shows_depth(const struct match *match)
{
    return match_budget_gap(match).ratio == 2;
}

/* In a match with a lone entrant: an entrant's score against the other agent. It is the share of
 * the comparisons between their seats that the entrant's agent won, with half for a tie. */
struct moments match_score_over_rival(const struct match *match, int entrant);

/* Of a match of just two agents that rotate: an entrant whose agent has a single seat. Otherwise
 * -1. */
int match_lone_entrant(const struct match *match);

#endif
