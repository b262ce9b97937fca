/* A square grid of stones, as plain text. */
#ifndef MARATHON_ENGINES_GAMES_STONES_PICTURE_H
#define MARATHON_ENGINES_GAMES_STONES_PICTURE_H

#include "engines/game.h"

struct stone_picture {
    int width, height;
    enum row_order order;
    bool numbered_columns; /* columns are headed 1, 2, ... and rows have no names */
};

/* X is the first player and O the second. `pieces` is numbered as by variant_set_grid. */
void stone_picture_print(struct stone_picture picture, const struct piece *pieces, FILE *out);

/* The name that variant_set_grid gives to a cell. */
void stone_picture_name(int column, int row, char out[MOVE_TEXT_SIZE]);

#endif
