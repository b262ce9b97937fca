/* What protocols, books and records need to know of Go. Seat 0 is Black, whoever moves first.
 *
 * A position's text has the rows from the top as X (Black), O and dots, with / between them, and
 * then b or w for who is to move: ".../.X./... w". */
#ifndef MARATHON_ENGINES_GAMES_GO_GO_H
#define MARATHON_ENGINES_GAMES_GO_GO_H

#include "engines/api/game.h"

#define GO_COLUMNS "abcdefghjklmnopqrst"

enum { GO_MAX_SIZE = 19 };

/* False for a plugin that has taken the name. The other calls are for such a variant only. */
bool go_is(const struct variant *variant);
int go_size(const struct variant *variant);
double go_komi(const struct variant *variant);

/* Finds a legal move toward capturing one of the opponent's stones that stand on `dead` sites. */
bool go_find_capture(const struct variant *variant, const void *state, const bool *dead,
                     move_t *out);

#endif
