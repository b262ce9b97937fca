/* t-SNE (van der Maaten and Hinton, 2008): a flat picture in which near things stay near. */
#ifndef MARATHON_RESULTS_MAP_TSNE_H
#define MARATHON_RESULTS_MAP_TSNE_H

#include <stdint.h>

struct map_position {
    double x, y;
};

/* Places the points of a square matrix of distances, which are taken as squared ones. The result
 * depends on the arguments alone, on any machine. The time grows as the square of `size`. */
void tsne_embed(const double *matrix, int size, uint64_t seed, struct map_position *out);

#endif
