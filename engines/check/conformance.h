/* Checks that a game keeps the promises of game.h, on seeded random games. A failure is bad input,
 * and its message says what is wrong and gives the moves that lead there. */
#ifndef MARATHON_ENGINES_CHECK_CONFORMANCE_H
#define MARATHON_ENGINES_CHECK_CONFORMANCE_H

#include "engines/api/game.h"

/* All the checks, with a fixed amount of work: some hundredths of a second for most games. */
bool conformance_check_variant(const struct variant *variant, uint64_t seed, struct error *error);

/* The checks of tuned playouts alone, from a running game. The more playouts, the smaller the
 * difference from uniformly random play that shows: six standard errors. */
bool conformance_check_playouts(const struct variant *variant, const void *state, int count,
                                uint64_t seed, struct error *error);

/* The part of those that concerns `random_play`, whose moves must be the very same. */
bool conformance_check_random_play(const struct variant *variant, const void *state, uint64_t seed,
                                   struct error *error);

#endif
