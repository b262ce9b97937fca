/* Published openings often join their moves without spaces, as in f5d6c3 or 4453. */
#ifndef MARATHON_ENGINES_PLAY_JOINED_MOVES_H
#define MARATHON_ENGINES_PLAY_JOINED_MOVES_H

#include "base/bytes.h"
#include "engines/api/game.h"

/* The ways to read `word` as legal moves from `state`: 0, 1, or 2 for more than one and for too
 * many to search. With one, `spaced` gets the moves with spaces between them. */
int joined_moves_read(const struct variant *variant, const void *state, const char *word,
                      struct bytes *spaced);

#endif
