/* What a variant's first moves, endings and kinds of move are called: by the game's own names, or
 * else by those of Ludii's concepts. */
#ifndef MARATHON_TOURNEY_CONCEPTS_NAMES_H
#define MARATHON_TOURNEY_CONCEPTS_NAMES_H

#include "tourney/model/playtest.h"

/* Of a finished game. "" if the game gives a number that it has no name for. */
const char *name_of_ending(const struct variant *variant, const void *state, const double *payoffs);

/* Of one bit of a move's kinds. "" if it has none. */
const char *name_of_move_kind(const struct variant *variant, int bit);

/* The variant's legend, in `pool`. Where chance moves first, its first moves are those of some
 * deals, which are the same ones every time. `concepts` are its static ones. */
const struct legend *legend_of(const struct variant *variant, const float *concepts,
                               struct pool *pool);

#endif
