/* Who sits at a table of more than two seats. */
#ifndef MARATHON_TOURNEY_CONFIG_LARGE_TABLES_H
#define MARATHON_TOURNEY_CONFIG_LARGE_TABLES_H

#include "tourney/config/pairing.h"

/* The tables of a round robin: each choice of `seats` agents. A smaller pool fills every table as
 * evenly as it can, so two agents at three seats give A A B and A B B. */
double round_robin_size(double agents, int seats);

/* Walks them. Start with {.agents = n, .seats = m}. */
struct round_robin {
    int agents, seats;
    bool has_begun;
    int chosen[MAX_SEATS]; /* the agents that get a seat more than the others */
};

bool round_robin_next(struct round_robin *walk, struct entrants *out);

/* Seats every agent at `each` tables, and a few at one more to fill the last. Agents that have met
 * least sit together. The choice depends on the seed and on the agents, but not on their order.
 * There must be more agents than seats. */
struct entrants_list random_tables(const struct experiment *experiment, int seats, int each);

#endif
