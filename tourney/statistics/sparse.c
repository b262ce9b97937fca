#include "tourney/statistics/sparse.h"

#include "base/memory.h"
#include "tourney/statistics/matrix.h"

#include <limits.h>

/* One unknown, with its neighbours when it was eliminated, and its column of the factor. */
struct pivot {
    size_t index, count;
    size_t *neighbours;
    double *factors;
    double value;
};

struct elimination {
    double *matrix;
    size_t size;
    bool *linked; /* the entries that are or were not zero, between unknowns that are left */
    int *degrees; /* INT_MAX once eliminated */
    struct pool pool;
};

static size_t least_linked(const struct elimination *work)
{
    size_t index = 0;
    for (size_t i = 1; i < work->size; i++)
        index = work->degrees[i] < work->degrees[index] ? i : index;
    return index;
}

static struct pivot eliminate(struct elimination *work, size_t index)
{
    size_t size = work->size;
    const double *row = work->matrix + index * size;
    struct pivot pivot = {.index = index, .value = row[index]};
    pivot.neighbours = pool_alloc(&work->pool, (size_t)work->degrees[index], sizeof(size_t));
    pivot.factors = pool_alloc(&work->pool, (size_t)work->degrees[index], sizeof(double));
    work->degrees[index] = INT_MAX;
    for (size_t i = 0; i < size; i++) {
        if (work->linked[index * size + i] && work->degrees[i] != INT_MAX) {
            pivot.neighbours[pivot.count] = i;
            pivot.factors[pivot.count++] = row[i] / pivot.value;
        }
    }
    for (size_t a = 0; a < pivot.count; a++) {
        size_t i = pivot.neighbours[a];
        int gained = -1;
        double share = row[i];
        double *other = work->matrix + i * size;
        bool *linked = work->linked + i * size;
        for (size_t b = 0; b < pivot.count; b++) {
            size_t j = pivot.neighbours[b];
            other[j] -= share * pivot.factors[b];
            gained += !linked[j];
            linked[j] = true;
        }
        work->degrees[i] += gained;
    }
    return pivot;
}

/* The matrix holds the inverse among the pivot's neighbours; this adds the pivot's own entries. */
static double invert_at(double *matrix, size_t size, const struct pivot *pivot, double *scratch)
{
    double own = 1 / pivot->value;
    for (size_t a = 0; a < pivot->count; a++) {
        double *row = matrix + pivot->neighbours[a] * size;
        for (size_t b = 0; b < pivot->count; b++)
            scratch[b] = row[pivot->neighbours[b]];
        double entry = -vector_dot(pivot->factors, scratch, pivot->count);
        row[pivot->index] = matrix[pivot->index * size + pivot->neighbours[a]] = entry;
        own -= pivot->factors[a] * entry;
    }
    return matrix[pivot->index * size + pivot->index] = own;
}

/* Inverts the `count` unknowns that are left, which are so well linked that dense rows are quicker.
 */
static void invert_core(struct elimination *work, size_t count, double *diagonal, double *vector)
{
    size_t *members = pool_alloc(&work->pool, count, sizeof *members);
    for (size_t i = 0, found = 0; i < work->size; i++)
        if (work->degrees[i] != INT_MAX)
            members[found++] = i;
    double *core = pool_alloc(&work->pool, count * count, sizeof *core);
    double *part = pool_alloc(&work->pool, count, sizeof *part);
    for (size_t a = 0; a < count; a++) {
        part[a] = vector[members[a]];
        for (size_t b = 0; b <= a; b++)
            core[a * count + b] = work->matrix[members[a] * work->size + members[b]];
    }
    matrix_factor(core, count);
    matrix_invert(core, count);
    for (size_t a = 0; a < count; a++) {
        diagonal[members[a]] = core[a * count + a];
        vector[members[a]] = vector_dot(core + a * count, part, count);
        for (size_t b = 0; b < count; b++)
            work->matrix[members[a] * work->size + members[b]] = core[a * count + b];
    }
}

void sparse_invert(double *matrix, size_t size, double *diagonal, double *vector)
{
    struct elimination work = {.matrix = matrix, .size = size};
    work.linked = pool_alloc(&work.pool, size * size, sizeof *work.linked);
    work.degrees = pool_alloc(&work.pool, size, sizeof *work.degrees);
    for (size_t i = 0; i < size; i++) {
        for (size_t j = 0; j < size; j++) {
            work.linked[i * size + j] = i == j || matrix[i * size + j] != 0;
            work.degrees[i] += i != j && work.linked[i * size + j];
        }
    }
    struct pivot *pivots = pool_alloc(&work.pool, size, sizeof *pivots);
    size_t steps = 0;
    for (; steps < size; steps++) {
        size_t index = least_linked(&work);
        if (4 * (size_t)work.degrees[index] > size - steps)
            break;
        struct pivot *pivot = &pivots[steps];
        *pivot = eliminate(&work, index);
        for (size_t a = 0; a < pivot->count; a++)
            vector[pivot->neighbours[a]] -= pivot->factors[a] * vector[pivot->index];
    }
    invert_core(&work, size - steps, diagonal, vector);
    double *scratch = pool_alloc(&work.pool, size, sizeof *scratch);
    for (size_t step = steps; step-- > 0;) {
        const struct pivot *pivot = &pivots[step];
        diagonal[pivot->index] = invert_at(matrix, size, pivot, scratch);
        vector[pivot->index] /= pivot->value;
        for (size_t a = 0; a < pivot->count; a++)
            vector[pivot->index] -= pivot->factors[a] * vector[pivot->neighbours[a]];
    }
    pool_free(&work.pool);
}
