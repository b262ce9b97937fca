/* Catches a step of a user's game that fails in a search or a playout, where it would pass for a
 * draw. Whoever searches does so in a private copy of the variant, whose steps report to the trap
 * while it is set, so that threads may share the variant itself. A game without a `failure` step,
 * as every built-in one is, needs no copy and is left alone. */
#ifndef MARATHON_ENGINES_PLAY_FAILURE_TRAP_H
#define MARATHON_ENGINES_PLAY_FAILURE_TRAP_H

#include "engines/api/budget.h"
#include "engines/api/game.h"

struct failure_trap {
    const struct variant *variant; /* for the caller's own searches */
    bool failed;
    void *state; /* the first that failed */

    const struct variant *shared;
    struct variant *own_copy, *watched;
    struct budget *budget;
    bool suspicious; /* the game's own playout loop has met a failure */
};

/* A copy in `pool` that a trap can watch, or NULL if the variant cannot fail. */
struct variant *failure_trap_copy(const struct variant *variant, struct pool *pool);

/* Its memory is in `pool`. */
void failure_trap_open(struct failure_trap *trap, const struct variant *variant, struct pool *pool);

/* Watches an agent's `copy` or, if that is NULL, the trap's own `variant`. A failure makes `budget`
 * expire, so that the search ends at once. A thread sets one trap at a time. */
void failure_trap_begin(struct failure_trap *trap, struct variant *copy, struct budget *budget);
void failure_trap_end(struct failure_trap *trap);

/* False, with the game's message, if a step failed since failure_trap_begin. */
bool failure_trap_is_clear(const struct failure_trap *trap, struct error *error);

#endif
