/* What a rule file says of a real board: the colours of its pieces, and where a camera and an arm
 * find its locations. */
#ifndef MARATHON_ENGINES_RULES_REAL_BOARD_H
#define MARATHON_ENGINES_RULES_REAL_BOARD_H

#include "base/bytes.h"
#include "engines/api/game.h"

/* Both take a variant of the game `rules`. */

/* Adds all that as the lines of a table file, each after its FILE:LINE and a tab. The values are
 * not checked. */
bool real_board_describe(const struct variant *variant, struct bytes *out, struct error *error);

/* Adds a line for each site: the kind of its piece as one word, or nothing. */
void real_board_pieces(const struct variant *variant, const void *state, struct bytes *out);

#endif
