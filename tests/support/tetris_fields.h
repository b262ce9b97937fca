/* Tetris fields from pictures, and a slow move generator that shares nothing with the real one. */
#ifndef MARATHON_TESTS_SUPPORT_TETRIS_FIELDS_H
#define MARATHON_TESTS_SUPPORT_TETRIS_FIELDS_H

#include "engines/games/tetris/reach.h"

/* Rows of ten from the top, with spaces between them. */
struct field tetris_field(const char *picture);

/* Every resting place once for each spin, in any of the four facings. */
int tetris_naive_placements(const struct field *field, int mino, struct placement *out);

#endif
