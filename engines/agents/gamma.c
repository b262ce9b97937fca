#include "engines/agents/gamma.h"

#include "base/maths.h"

#include <math.h>

/* By the polar method. */
static double normal_draw(struct rng *rng)
{
    for (;;) {
        double x = 2 * rng_unit(rng) - 1;
        double y = 2 * rng_unit(rng) - 1;
        double square = x * x + y * y;
        if (square > 0 && square < 1)
            return x * sqrt(-2 * maths_log(square) / square);
    }
}

static double log_of_uniform(struct rng *rng)
{
    return maths_log(1 - rng_unit(rng));
}

/* Marsaglia and Tsang (2000), for a shape of at least 1. */
static double draw_large(struct rng *rng, double shape)
{
    double mode = shape - 1.0 / 3;
    for (;;) {
        double normal = normal_draw(rng);
        double root = 1 + normal / sqrt(9 * mode);
        double cube = root * root * root;
        if (cube > 0 &&
            log_of_uniform(rng) < normal * normal / 2 + mode * (1 - cube + maths_log(cube)))
            return mode * cube;
    }
}

double gamma_draw(struct rng *rng, double shape)
{
    if (shape >= 1)
        return draw_large(rng, shape);
    double large = draw_large(rng, shape + 1);
    return large * maths_exp(fmax(log_of_uniform(rng) / shape, -700));
}
