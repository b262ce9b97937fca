/* CSV tables of games by concepts, and Ludii's list that gives its concept ids their names. */
#ifndef MARATHON_APPS_DISTANCE_IMPORT_H
#define MARATHON_APPS_DISTANCE_IMPORT_H

#include "apps/distance/grid.h"
#include "results/map/corpus.h"

/* A row for each game, under a row of concepts. The first column of text names the games. Titles
 * above and notes below are passed over, and with a notice so are row numbers and further columns
 * of text. The corpus points into the grid. Close it even after a failure. */
bool corpus_of_grid(struct corpus *corpus, const struct cell_grid *grid, FILE *notices,
                    struct error *error);

/* It has the columns id and name, and none that is headed by a concept. */
bool grid_lists_ids(const struct cell_grid *grid);

/* Gives each concept that the list has, by id or by name, its name and its category, which is in
 * the column type or category. Adds their number to `named`. The corpus then points into the list.
 */
bool corpus_apply_ids(struct corpus *corpus, const struct cell_grid *list, int *named,
                      struct error *error);

#endif
