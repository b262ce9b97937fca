/* The inverse of a positive definite matrix that is mostly zeros, as far as variances need it. It
 * eliminates the unknown with the fewest neighbours first, and then goes back by Takahashi's
 * recurrence, so that only a small core costs cubic time. */
#ifndef MARATHON_TOURNEY_STATISTICS_SPARSE_H
#define MARATHON_TOURNEY_STATISTICS_SPARSE_H

#include <stddef.h>

/* `matrix` is whole and symmetric, and is used up. Sets `diagonal` to that of its inverse, and
 * multiplies `vector` by the inverse. */
void sparse_invert(double *matrix, size_t size, double *diagonal, double *vector);

#endif
