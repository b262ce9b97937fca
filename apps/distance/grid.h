/* The cells of a CSV file, however a spreadsheet saved it: commas, semicolons, tabs or bars. */
#ifndef MARATHON_APPS_DISTANCE_GRID_H
#define MARATHON_APPS_DISTANCE_GRID_H

#include "base/bytes.h"
#include "base/memory.h"

#include <stdio.h>

struct grid_row {
    int line;
    int extent; /* the cells up to the last that is not empty */
    int filled; /* the cells that are not empty: at least one */
    const char **cells;
};

struct cell_grid {
    const char *path;
    char separator;
    struct grid_row *rows; /* without the empty ones */
    int row_count;
    struct pool pool; /* holds the cells, which have no space at either end */
};

/* A file that is not Unicode is read in `encoding` or, with a notice if that is NULL, in
 * Windows-1252. Close the grid even after a failure. */
bool grid_read(struct cell_grid *grid, const char *path, const char *encoding, FILE *notices,
               struct error *error);
void grid_close(struct cell_grid *grid);

static inline const char *grid_cell(const struct grid_row *row, int column)
{
    return column < row->extent ? row->cells[column] : "";
}

#endif
