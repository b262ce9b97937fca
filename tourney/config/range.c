#include "tourney/config/range.h"

#include "base/maths.h"

#include <math.h>
#include <stdlib.h>

/* Factors give 12 significant digits, which hides the rounding of their products. */
#define FACTOR_TOLERANCE 1e-9

static bool is_whole_in(double number, double units_in_one)
{
    double units = round(number * units_in_one);
    return fabs(units) <= 1e15 && units / units_in_one == number;
}

static bool count_steps(struct range *range, double to, double step, struct error *error)
{
    if (step == 0 || (to - range->from) / step < 0)
        return error_set(error, "a step of %g never leads from %g to %g", step, range->from, to);
    double scale = 1;
    while (!is_whole_in(range->from, scale) || !is_whole_in(to, scale) ||
           !is_whole_in(step, scale)) {
        scale *= 10;
        if (scale > 1e22)
            return error_set(error, "this range needs more than 15 digits; use rounder numbers");
    }
    range->units_in_one = scale;
    range->first = (int64_t)round(range->from * scale);
    range->step = (int64_t)round(step * scale);
    range->count = ((int64_t)round(to * scale) - range->first) / range->step + 1;
    return true;
}

static bool count_factors(struct range *range, double to, struct error *error)
{
    double ratio = to / range->from;
    bool sound = range->times > 0 && range->times != 1 && ratio > 0 && isfinite(ratio);
    double factors = sound ? maths_log(ratio) / maths_log(range->times) : -1;
    if (factors < 0)
        return error_set(error, "multiplying by %g never leads from %g to %g", range->times,
                         range->from, to);
    range->count = (int64_t)fmin(factors + FACTOR_TOLERANCE, 1e18) + 1;
    return true;
}

bool range_read(struct range *range, const struct node *node, struct error *error)
{
    static const char *const names[] = {"from", "to", "step", "times", NULL};
    *range = (struct range){0};
    if (!node_check_group(node, names, error))
        return false;
    const struct node *step_node = node_member(node, "step");
    if (node->count != 3 || !node_member(node, "from") || !node_member(node, "to"))
        return node_refuse(node, error, "the range of %s needs from, to, and either step or times",
                           node->name);
    double to = 0;
    double step = 0;
    if (!node_real(node_member(node, "from"), -INFINITY, INFINITY, &range->from, error) ||
        !node_real(node_member(node, "to"), -INFINITY, INFINITY, &to, error) ||
        !node_real(node_member(node, "times"), -INFINITY, INFINITY, &range->times, error) ||
        !node_real(step_node, -INFINITY, INFINITY, &step, error))
        return false;
    return (step_node ? count_steps(range, to, step, error) : count_factors(range, to, error)) ||
           node_locate(node, error);
}

static double power(double base, int64_t exponent)
{
    double product = 1;
    for (; exponent > 0; exponent /= 2) {
        product *= exponent % 2 ? base : 1;
        base *= base;
    }
    return product;
}

const char *range_text(const struct range *range, int64_t index, char out[NUMBER_TEXT_SIZE])
{
    if (range->times == 0)
        return text_from_real((double)(range->first + index * range->step) / range->units_in_one,
                              out);
    double value = range->from * power(range->times, index);
    if (range->whole || value == floor(value))
        return text_from_real(round(value), out);
    snprintf(out, NUMBER_TEXT_SIZE, "%.12g", value);
    return out;
}
