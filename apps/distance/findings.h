/* Prints the distances between games, their neighbours and their clusters. */
#ifndef MARATHON_APPS_DISTANCE_FINDINGS_H
#define MARATHON_APPS_DISTANCE_FINDINGS_H

#include "results/map/map.h"
#include "results/report/page.h"

struct findings {
    const struct space *space;
    const struct game_map *map;
    const bool *chosen; /* by game: its neighbours are listed, and the picture marks it */
    int neighbour_count;
};

/* "12 games on 80 concepts, by the cosine distance" */
const char *findings_title(const struct findings *findings, struct pool *pool);

/* "DurationMoves 12 against 80", "LineWin in 95% against 4%" */
const char *findings_trait(const struct map_trait *trait, struct pool *pool);

/* For people, the neighbours and the clusters. In JSON, a row for each chosen game with its
 * cluster, position and neighbours. */
void findings_print(const struct findings *findings, const struct page *page);

/* The square matrix as CSV, with names in the first row and column, to twelve decimals. */
void findings_print_matrix(const struct space *space, FILE *out);

/* The map as an SVG document that needs no other file. */
void findings_draw(const struct findings *findings, struct bytes *out);

#endif
