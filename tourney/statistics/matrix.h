/* Dense linear algebra for small symmetric systems. A matrix is stored row by row, and every sum
 * has a fixed order. */
#ifndef MARATHON_TOURNEY_STATISTICS_MATRIX_H
#define MARATHON_TOURNEY_STATISTICS_MATRIX_H

#include <stddef.h>

double vector_dot(const double *first, const double *second, size_t count);

/* The largest absolute value. */
double vector_extent(const double *vector, size_t count);

/* Replaces the lower triangle of a positive definite matrix by its Cholesky factor. A direction
 * that rounding has made singular is frozen: solutions do not move along it. */
void matrix_factor(double *matrix, size_t size);

/* These take the factor. The first replaces the right-hand side by the solution. */
void matrix_solve(const double *factor, size_t size, double *vector);
void matrix_inverse_diagonal(const double *factor, size_t size, double *diagonal);

/* Replaces the factor by the whole inverse. */
void matrix_invert(double *factor, size_t size);

#endif
