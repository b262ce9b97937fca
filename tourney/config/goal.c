#include "tourney/config/goal.h"

#include "base/maths.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double to_scale(const struct knob *knob, double value)
{
    return knob->is_logarithmic ? maths_log(value) : value;
}

/* The first and last whole numbers get as much of the range as any other. */
static double margin_of(const struct knob *knob)
{
    return knob->is_whole ? 0.5 : 0;
}

static double within_range(const struct knob *knob, double value)
{
    return fmin(fmax(value, knob->low), knob->high);
}

/* The shortest decimal within `tolerance`. Printing and reading are exact everywhere. */
static double shorten(double value, double tolerance)
{
    enum { ALL_DIGITS = 17 };
    double shortest = 0;
    for (int digits = 1; digits <= ALL_DIGITS && fabs(shortest - value) > tolerance; digits++) {
        char text[NUMBER_TEXT_SIZE];
        snprintf(text, sizeof text, "%.*g", digits, value);
        shortest = strtod(text, NULL);
    }
    return shortest;
}

double knob_value(const struct knob *knob, double position)
{
    double low = to_scale(knob, knob->low - margin_of(knob));
    double span = to_scale(knob, knob->high + margin_of(knob)) - low;
    double value = knob->is_logarithmic ? maths_exp(low + position * span) : low + position * span;
    if (knob->is_whole)
        return within_range(knob, floor(value + 0.5));
    return within_range(knob, shorten(value, span / 2000 * (knob->is_logarithmic ? value : 1)));
}

double knob_position(const struct knob *knob, double value)
{
    double low = to_scale(knob, knob->low - margin_of(knob));
    double span = to_scale(knob, knob->high + margin_of(knob)) - low;
    return (to_scale(knob, within_range(knob, value)) - low) / span;
}

/* Many candidates of few trials serve a fit best, but each one is an agent in the results file. */
struct pace goal_pace(const struct goal *goal, int fixtures, int rotation)
{
    int64_t rotations = goal->trials / goal->rounds / fixtures / rotation;
    int64_t wanted = 12 + 4 * goal->knob_count;
    if (rotations < FEWEST_CANDIDATES)
        return (struct pace){FEWEST_CANDIDATES, 0};
    int64_t each = (rotations + wanted - 1) / wanted;
    int64_t candidates = rotations / each / 2 * 2;
    /* Rounding the trials down instead may waste less. */
    if (rotations / wanted * wanted >= candidates * each)
        return (struct pace){(int)wanted, rotations / wanted * rotation};
    return (struct pace){(int)candidates, rotation * each};
}
