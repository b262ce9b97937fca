/* Catches a step of a user's game that fails in a search or a playout, where it would pass for a
 * draw. While a trap is posted, the variant's steps report to it, whoever calls them. A game
 * without a `failure` step, as every built-in one is, is left alone. One is posted at a time. */
#ifndef MARATHON_ENGINES_PLAY_FAILURE_TRAP_H
#define MARATHON_ENGINES_PLAY_FAILURE_TRAP_H

#include "engines/api/budget.h"
#include "engines/api/game.h"

struct failure_trap {
    struct variant *variant;
    bool failed;
    void *state; /* the first that failed */

    struct game_steps own; /* the game's, while the variant holds the trap's */
    struct budget *budget;
    bool suspicious; /* the game's own playout loop has met a failure */
};

/* Its memory is in `pool`. */
void failure_trap_open(struct failure_trap *trap, const struct variant *variant, struct pool *pool);

/* A failure makes `budget` expire, so that the search ends at once. */
void failure_trap_begin(struct failure_trap *trap, struct budget *budget);
void failure_trap_end(struct failure_trap *trap);

/* False, with the game's message, if a step failed since failure_trap_begin. */
bool failure_trap_is_clear(const struct failure_trap *trap, struct error *error);

#endif
