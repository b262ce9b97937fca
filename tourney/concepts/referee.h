/* Values positions, and says who leads. A game with a running score needs no playouts for either.
 */
#ifndef MARATHON_TOURNEY_CONCEPTS_REFEREE_H
#define MARATHON_TOURNEY_CONCEPTS_REFEREE_H

#include "engines/api/budget.h"
#include "engines/api/game.h"
#include "tourney/model/settings.h"

/* Any state of a variant, with the seed of the playouts that may be needed to value it. */
struct referee_case {
    const struct variant *variant;
    const void *state;
    uint64_t seed;
    bool has_own_value; /* an agent valued it, which says more than a running score */
};

/* For player 0, from -1 to 1: the outcome of a finished game, the scaled lead in a running score,
 * or else the mean outcome of random playouts. `budget` may be NULL; once it has stopped, the value
 * means nothing. */
double referee_value(const struct referee *referee, struct referee_case position,
                     struct budget *budget);

/* Likewise for each of two seats or more. Where the game gives payoffs, a seat's outcome goes by
 * its place: 1 for first and -1 for last. Its lead in a score is over the best of the others. */
void referee_values(const struct referee *referee, struct referee_case position,
                    struct budget *budget, double values[MAX_SEATS]);

/* Whether `mover` has finished a turn, or a round, now that `next` is to move. `next` is not
 * chance. */
bool referee_turn_is_over(const struct variant *variant, int mover, int next);

/* Start with {.leader = PLAYER_NONE}. */
struct lead {
    int leader;
    int swings;
};

/* Call after each turn, with the position's values. True if the lead changed hands. */
bool referee_judge_lead(const struct referee *referee, struct referee_case position,
                        const double *values, struct lead *lead);

#endif
