#include "tourney/statistics/matrix.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

double vector_dot(const double *first, const double *second, size_t count)
{
    /* Four sums, so that an addition need not wait for the one before. */
    double sums[4] = {0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4) {
        sums[0] += first[i] * second[i];
        sums[1] += first[i + 1] * second[i + 1];
        sums[2] += first[i + 2] * second[i + 2];
        sums[3] += first[i + 3] * second[i + 3];
    }
    for (; i < count; i++)
        sums[0] += first[i] * second[i];
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

double vector_extent(const double *vector, size_t count)
{
    double extent = 0;
    for (size_t i = 0; i < count; i++)
        extent = fabs(vector[i]) > extent ? fabs(vector[i]) : extent;
    return extent;
}

void matrix_factor(double *matrix, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        double *row = matrix + i * size;
        for (size_t j = 0; j < i; j++) {
            const double *earlier = matrix + j * size;
            row[j] = (row[j] - vector_dot(row, earlier, j)) / earlier[j];
        }
        double pivot = row[i] - vector_dot(row, row, i);
        row[i] = pivot > 1e-15 * row[i] ? sqrt(pivot) : 1e64;
    }
}

/* Solves with the lower triangle, for a right-hand side that is zero before `first`. */
static void solve_forward(const double *factor, size_t size, double *vector, size_t first)
{
    for (size_t i = first; i < size; i++) {
        const double *row = factor + i * size;
        vector[i] = (vector[i] - vector_dot(row + first, vector + first, i - first)) / row[i];
    }
}

void matrix_solve(const double *factor, size_t size, double *vector)
{
    solve_forward(factor, size, vector, 0);
    for (size_t i = size; i-- > 0;) {
        const double *row = factor + i * size;
        vector[i] /= row[i];
        for (size_t j = 0; j < i; j++)
            vector[j] -= row[j] * vector[i];
    }
}

void matrix_inverse_diagonal(const double *factor, size_t size, double *diagonal)
{
    double *column = memory_alloc(size, sizeof *column);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = i; j < size; j++)
            column[j] = j == i;
        solve_forward(factor, size, column, i);
        diagonal[i] = vector_dot(column + i, column + i, size - i);
    }
    free(column);
}

void matrix_invert(double *factor, size_t size)
{
    /* Row i of this is column i of the factor's inverse. */
    double *columns = memory_alloc(size * size, sizeof *columns);
    for (size_t i = 0; i < size; i++) {
        columns[i * size + i] = 1;
        solve_forward(factor, size, columns + i * size, i);
    }
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            factor[i * size + j] = factor[j * size + i] =
                vector_dot(columns + i * size + i, columns + j * size + i, size - i);
    free(columns);
}
