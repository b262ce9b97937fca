/* The Jensen-Shannon divergence between vectors of shares. Most entries of a game's vector are 0,
 * and most of the rest are one value, that of a yes. Both kinds are counted by their bits, so only
 * the others cost a logarithm each. */
#ifndef MARATHON_RESULTS_MAP_DIVERGENCE_H
#define MARATHON_RESULTS_MAP_DIVERGENCE_H

#include "base/memory.h"

#include <stdint.h>

struct shares {
    const double *values; /* none is negative */
    double *entropies;    /* -x ln x of each */
    double sum, top;
    int word_count;
    uint64_t *positive, *at_top; /* a bit for each value */
};

/* Keeps `values`, and takes its memory from `pool`. */
struct shares shares_prepare(const double *values, int count, struct pool *pool);

/* In bits, of two vectors of one length. */
double shares_divergence(const struct shares *a, const struct shares *b);

#endif
