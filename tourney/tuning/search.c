#include "tourney/tuning/search.h"

#include "base/maths.h"
#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { CLIMB_SWEEPS = 200 };

/* How fast an observation's weight falls beyond the window, and the least that is worth fitting. */
#define FADING 3.0
#define LEAST_WEIGHT 1e-3

/* A narrow window shows only noise, and a wide one is no quadratic. It is sized so that each edge
 * is worse than its middle by this many of the slope's final standard errors, unless its candidates
 * would then lose nearly every trial. */
#define EDGE_ERRORS 10.0
#define STEEPEST_EDGE 0.12
#define FASTEST_SHRINKING 0.7
#define FASTEST_GROWTH 1.2
#define NARROWEST_RADIUS 0.005

/* With many dimensions, nearly all of the whole range is hopeless, and teaches nothing. */
static double widest_radius(int dimensions)
{
    return fmin(0.5, 0.9 / sqrt(dimensions));
}

static double between(double value, double low, double high)
{
    return fmin(fmax(value, low), high);
}

struct search search_open(int dimensions, struct point start, int planned)
{
    struct search search = {.dimensions = dimensions, .planned = planned};
    for (int i = 0; i < dimensions; i++) {
        search.best.at[i] = between(start.at[i], 0, 1);
        search.radius.at[i] = widest_radius(dimensions);
    }
    return search;
}

void search_close(struct search *search)
{
    free(search->seen);
    *search = (struct search){0};
}

struct point search_corner(const struct search *search, int side)
{
    struct point corner = {0};
    for (int i = 0; i < search->dimensions; i++) {
        double radius = search->radius.at[i];
        corner.at[i] = between(search->best.at[i], radius, 1 - radius) + side * radius;
    }
    return corner;
}

void search_widen(struct search *search, int dimension, double radius)
{
    search->radius.at[dimension] = between(radius, search->radius.at[dimension], 0.5);
}

/* A Latin hypercube: along each dimension, every candidate has a slice of the window to itself. */
void search_propose(const struct search *search, struct rng *rng, struct point *candidates,
                    int count)
{
    size_t pairs = (size_t)count / 2;
    struct point middle = search_corner(search, 0);
    size_t *slices = memory_alloc(pairs, sizeof *slices);
    for (int i = 0; i < search->dimensions; i++) {
        for (size_t pair = 0; pair < pairs; pair++) {
            size_t other = rng_below(rng, (uint32_t)pair + 1);
            slices[pair] = slices[other];
            slices[other] = pair;
        }
        for (size_t pair = 0; pair < pairs; pair++) {
            double step =
                search->radius.at[i] * ((double)slices[pair] + rng_unit(rng)) / (double)pairs;
            step = rng_below(rng, 2) ? step : -step;
            candidates[2 * pair].at[i] = middle.at[i] + step;
            candidates[2 * pair + 1].at[i] = middle.at[i] - step;
        }
    }
    free(slices);
}

void search_observe(struct search *search, struct point point, double value)
{
    search->seen = memory_extend(search->seen, (size_t)search->seen_count, sizeof *search->seen);
    search->seen[search->seen_count++] = (struct observation){point, value, 1};
}

/* In the window's units, where it goes from -1 to 1. */
static struct point to_window(const struct search *search, struct point point)
{
    struct point middle = search_corner(search, 0);
    for (int i = 0; i < search->dimensions; i++)
        point.at[i] = (point.at[i] - middle.at[i]) / search->radius.at[i];
    return point;
}

static struct surface fit_window(const struct search *search)
{
    struct observation *near = memory_alloc((size_t)search->seen_count, sizeof *near);
    int count = 0;
    for (int row = 0; row < search->seen_count; row++) {
        struct point point = to_window(search, search->seen[row].point);
        double beyond = 0;
        for (int i = 0; i < search->dimensions; i++) {
            double gap = fmax(fabs(point.at[i]) - 1, 0);
            beyond += gap * gap;
        }
        double weight = maths_exp(-FADING * beyond);
        if (weight >= LEAST_WEIGHT)
            near[count++] = (struct observation){point, search->seen[row].value, weight};
    }
    struct surface surface =
        surface_fit((struct evidence){near, count, search->dimensions, search->sees_shares});
    free(near);
    return surface;
}

static double slope_at(const struct surface *surface, const struct point *point, int dimension)
{
    double slope = surface->slope[dimension];
    for (int i = 0; i < MAX_DIMENSIONS; i++)
        slope += 2 * surface->bend[dimension][i] * point->at[i];
    return slope;
}

/* The standard error of a slope, from so many observations spread over the window. */
static double slope_error(const struct surface *surface, double observations)
{
    return surface->noise * sqrt(3 / observations);
}

/* The top of the surface within the window. A spring holds it to the start, so that a slope no
 * steeper than its own error moves it only part of the way. */
static struct point climb(const struct surface *surface, struct point start, int dimensions)
{
    double spring = slope_error(surface, surface->weight);
    struct point top = start;
    for (int sweep = 0; sweep < CLIMB_SWEEPS; sweep++) {
        for (int i = 0; i < dimensions; i++) {
            double slope = slope_at(surface, &top, i) - 2 * spring * (top.at[i] - start.at[i]);
            double stiffness = 2 * (spring + fmax(-surface->bend[i][i], 0));
            top.at[i] = between(top.at[i] + slope / stiffness, -1, 1);
        }
    }
    return top;
}

void search_move(struct search *search)
{
    struct surface surface = fit_window(search);
    if (!(surface.noise > 0))
        return;
    struct point middle = search_corner(search, 0);
    struct point top = climb(&surface, to_window(search, search->best), search->dimensions);
    double wanted = EDGE_ERRORS * slope_error(&surface, search->planned);
    if (search->sees_shares)
        wanted = fmin(wanted, STEEPEST_EDGE / sqrt(search->dimensions));
    for (int i = 0; i < search->dimensions; i++) {
        double *radius = &search->radius.at[i];
        double best = search->best.at[i] = between(middle.at[i] + top.at[i] * *radius, 0, 1);
        double drop = -surface.bend[i][i];
        /* At an end of the range, the top need not be level. */
        if (fabs(2 * best - 1) > 1 - 1e-9)
            drop = fmax(drop, 0) + fabs(slope_at(&surface, &top, i)) / 2;
        *radius *= drop > 0 ? between(sqrt(wanted / drop), FASTEST_SHRINKING, FASTEST_GROWTH)
                            : FASTEST_GROWTH;
        *radius = between(*radius, NARROWEST_RADIUS, widest_radius(search->dimensions));
    }
}
