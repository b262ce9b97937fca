/* Solves problems forwards, by trying every sequence of placements: without hold, and without
 * clearing a row before the last piece. */
#ifndef MARATHON_APPS_TSPIN_SOLVER_H
#define MARATHON_APPS_TSPIN_SOLVER_H

#include "apps/tspin/problem.h"

/* What a whole search met. */
struct census {
    int64_t solutions;   /* sequences of placements of the queue */
    int64_t near_misses; /* sequences that leave the rows ready, but no way in or no spin */
    int64_t placements;  /* all that were tried */
    int64_t placements_to_first;
    int first_choices, good_first_choices; /* of the first piece: all, and those that can succeed */
    struct solution first;
};

/* Whether the last piece can meet the goal at once, and where. */
bool solver_finish(const struct field *field, enum problem_goal goal, struct placement *out);

struct census solver_census(const struct problem *problem);

/* Whether the queue solves it with some of its pieces left out. */
bool solver_has_shortcut(const struct problem *problem);

/* Plays `steps` as the queue's placements. If they solve it, they become its reference solution. */
bool solver_adopt(struct problem *problem, const struct placement *steps, struct error *error);

#endif
