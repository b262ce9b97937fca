#include "tourney/statistics/surface.h"

#include "base/maths.h"
#include "base/memory.h"
#include "tourney/statistics/matrix.h"

#include <math.h>
#include <string.h>

/* The terms stand in this order. The bowl is the sum of all squares: what the dimensions share is
 * known long before each one's own bend. */
enum kind { KIND_CONSTANT, KIND_BOWL, KIND_SLOPE, KIND_SQUARE, KIND_PRODUCT, KIND_COUNT };

enum { FITTING_STEPS = 8, LOGITS_PER_UNIT = 4, FURTHEST_LOGIT = 5 };

#define LEAST_PENALTY 1e-3
#define MOST_PENALTY 1e6

struct regression {
    size_t size;
    size_t starts[KIND_COUNT + 1];
    double *products, *moments; /* of the terms with each other, and with the values */
    double squares, weight, information;
    double penalties[KIND_COUNT];
    double *factor, *terms, *coefficients, *variances;
    double variance; /* of a value */
};

static void list_terms(const struct point *point, int dimensions, double *terms)
{
    const double mean_square = 1.0 / 3;
    const double *z = point->at;
    *terms++ = 1;
    *terms++ = vector_dot(z, z, (size_t)dimensions) - dimensions * mean_square;
    for (int i = 0; i < dimensions; i++)
        *terms++ = z[i];
    for (int i = 0; i < dimensions; i++)
        *terms++ = z[i] * z[i] - mean_square;
    for (int i = 0; i < dimensions; i++)
        for (int j = 0; j < i; j++)
            *terms++ = z[i] * z[j];
}

static struct regression regression_open(size_t dimensions, struct pool *pool)
{
    size_t size = 2 + 2 * dimensions + dimensions * (dimensions - 1) / 2;
    return (struct regression){.size = size,
                               .starts = {0, 1, 2, 2 + dimensions, 2 + 2 * dimensions, size},
                               .products = pool_alloc(pool, size * size, sizeof(double)),
                               .moments = pool_alloc(pool, size, sizeof(double)),
                               .penalties = {LEAST_PENALTY, 1, 1, 1, (double)dimensions},
                               .factor = pool_alloc(pool, size * size, sizeof(double)),
                               .terms = pool_alloc(pool, size, sizeof(double)),
                               .coefficients = pool_alloc(pool, size, sizeof(double)),
                               .variances = pool_alloc(pool, size, sizeof(double))};
}

/* Adds the observation whose terms are in `terms`. */
static void regression_add(struct regression *fit, double value, double weight)
{
    for (size_t i = 0; i < fit->size; i++) {
        double weighted = weight * fit->terms[i];
        fit->moments[i] += weighted * value;
        for (size_t j = 0; j <= i; j++)
            fit->products[i * fit->size + j] += weighted * fit->terms[j];
    }
    fit->squares += weight * value * value;
    fit->information += weight;
}

static void regression_solve(struct regression *fit)
{
    memcpy(fit->factor, fit->products, fit->size * fit->size * sizeof(double));
    memcpy(fit->coefficients, fit->moments, fit->size * sizeof(double));
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (size_t i = fit->starts[kind]; i < fit->starts[kind + 1]; i++)
            fit->factor[i * fit->size + i] += fit->penalties[kind];
    matrix_factor(fit->factor, fit->size);
    matrix_solve(fit->factor, fit->size, fit->coefficients);
    fit->variance = fmax(fit->squares - vector_dot(fit->coefficients, fit->moments, fit->size),
                         1e-12 * fit->squares) /
                    fmax(fit->weight - 1, 1);
}

/* MacKay's step towards the penalties under which the values are most probable. */
static void regression_reweigh(struct regression *fit)
{
    matrix_inverse_diagonal(fit->factor, fit->size, fit->variances);
    for (int kind = KIND_BOWL; kind < KIND_COUNT; kind++) {
        double determined = 0;
        double squares = 0;
        for (size_t i = fit->starts[kind]; i < fit->starts[kind + 1]; i++) {
            determined += 1 - fit->penalties[kind] * fit->variances[i];
            squares += fit->coefficients[i] * fit->coefficients[i];
        }
        double penalty = squares > 0 ? determined * fit->variance / squares : MOST_PENALTY;
        fit->penalties[kind] = fmin(fmax(penalty, LEAST_PENALTY), MOST_PENALTY);
    }
}

static struct surface surface_of(const struct regression *fit, int dimensions)
{
    struct surface surface = {.noise = sqrt(fit->variance), .weight = fit->information};
    const double *product = fit->coefficients + fit->starts[KIND_PRODUCT];
    for (int i = 0; i < dimensions; i++) {
        surface.slope[i] = fit->coefficients[fit->starts[KIND_SLOPE] + i];
        surface.bend[i][i] = fit->coefficients[fit->starts[KIND_BOWL]] +
                             fit->coefficients[fit->starts[KIND_SQUARE] + i];
        for (int j = 0; j < i; j++)
            surface.bend[i][j] = surface.bend[j][i] = *product++ / 2;
    }
    return surface;
}

/* An observation as least squares takes it. */
struct response {
    double value, information;
};

/* One step of logistic regression, from the height that was fitted last. */
static struct response respond_to_share(double share, double height)
{
    double logit = fmin(fmax(LOGITS_PER_UNIT * height, -FURTHEST_LOGIT), FURTHEST_LOGIT);
    double expected = 1 / (1 + maths_exp(-logit));
    double information = LOGITS_PER_UNIT * expected * (1 - expected);
    return (struct response){logit / LOGITS_PER_UNIT + (share - expected) / information,
                             information};
}

static void regression_gather(struct regression *fit, struct evidence evidence)
{
    memset(fit->products, 0, fit->size * fit->size * sizeof(double));
    memset(fit->moments, 0, fit->size * sizeof(double));
    fit->squares = fit->weight = fit->information = 0;
    for (const struct observation *seen = evidence.observations;
         seen < evidence.observations + evidence.count; seen++) {
        list_terms(&seen->point, evidence.dimensions, fit->terms);
        /* The constant is shrunk a little too, so large values are taken from one of them. */
        struct response response = {seen->value - evidence.observations[0].value, 1};
        if (evidence.are_shares)
            response =
                respond_to_share(seen->value, vector_dot(fit->terms, fit->coefficients, fit->size));
        regression_add(fit, response.value, seen->weight * response.information);
        fit->weight += seen->weight;
    }
}

struct surface surface_fit(struct evidence evidence)
{
    bool varies = false;
    for (int i = 1; i < evidence.count; i++)
        varies |= evidence.observations[i].value != evidence.observations[0].value;
    if (!varies)
        return (struct surface){0};
    struct pool pool = {0};
    struct regression fit = regression_open((size_t)evidence.dimensions, &pool);
    for (int step = 0; step < FITTING_STEPS; step++) {
        if (step > 0)
            regression_reweigh(&fit);
        if (step == 0 || evidence.are_shares)
            regression_gather(&fit, evidence);
        regression_solve(&fit);
    }
    struct surface surface = surface_of(&fit, evidence.dimensions);
    pool_free(&pool);
    return surface;
}
