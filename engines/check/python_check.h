/* What `marathon check` does with a game in Python, besides the conformance checks. */
#ifndef MARATHON_ENGINES_CHECK_PYTHON_CHECK_H
#define MARATHON_ENGINES_CHECK_PYTHON_CHECK_H

#include "engines/api/game.h"

/* False for any other game too. */
bool python_game_is_compiled(const struct variant *variant);

/* Plays random games, and calls each step both compiled and as plain Python. The error says where
 * the two part. Adds the moves made to `moves`. */
bool python_game_compare(const struct variant *variant, int *moves, struct error *error);

#endif
