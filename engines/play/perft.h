/* Counts move sequences, which is how the rules of a game are checked against another program. */
#ifndef MARATHON_ENGINES_PLAY_PERFT_H
#define MARATHON_ENGINES_PLAY_PERFT_H

#include "engines/api/game.h"

enum { PERFT_MAX_DEPTH = 1000 };

/* The sequences of exactly `depth` moves from `state`: a game that ends earlier adds nothing.
 * Chance's moves count like any other. Fails only if a step of the game does. */
bool perft_count(const struct variant *variant, const void *state, int depth, int64_t *count,
                 struct error *error);

/* The same for a state part of the way down such a sequence. A game with a `perft` of its own says
 * whether a draw ends it there. */
bool perft_continue(const struct variant *variant, const void *state, int depth, int64_t *count,
                    struct error *error);

#endif
