/* Catches a step of a user's game that fails in a search or a playout, where it would pass for a
 * draw. While a sentry is posted, the variant's steps report to it, whoever calls them. A game
 * without a `failure` step, as every built-in one is, is left alone. One is posted at a time. */
#ifndef MARATHON_ENGINES_SENTRY_H
#define MARATHON_ENGINES_SENTRY_H

#include "engines/budget.h"
#include "engines/game.h"

struct sentry {
    struct variant *variant;
    bool failed;
    void *state; /* the first that failed */

    struct game_steps own; /* the game's, while the variant holds the sentry's */
    struct budget *budget;
    bool suspicious; /* the game's own playout loop has met a failure */
};

/* Its memory is in `pool`. */
void sentry_open(struct sentry *sentry, const struct variant *variant, struct pool *pool);

/* A failure makes `budget` expire, so that the search ends at once. */
void sentry_begin(struct sentry *sentry, struct budget *budget);
void sentry_end(struct sentry *sentry);

/* False, with the game's message, if a step failed since sentry_begin. */
bool sentry_is_clear(const struct sentry *sentry, struct error *error);

#endif
