#include "tourney/statistics/student.h"

#include "tourney/statistics/score.h"

#include <math.h>

/* With y = (freedom - 1/2) log(1 + t^2 / freedom), the normal deviate is this times the root of y.
 */
static double hill_factor(double y, double freedom)
{
    double b = 48 * (freedom - 0.5) * (freedom - 0.5);
    double tail = (((0.4 * y + 3.3) * y + 24) * y + 85.5) / (0.8 * y * y + 100 + b);
    return 1 + (y + 3 - tail) / b;
}

double student_width(double freedom)
{
    enum { STEPS = 12 };
    if (!(freedom >= 1))
        return NAN;
    if (freedom < 2)
        return 12.706204736174696; /* the transformation is poor for one */
    double root = Z_95;
    for (int step = 0; step < STEPS; step++)
        root = Z_95 / hill_factor(root * root, freedom);
    return sqrt(freedom * (maths_exp(root * root / (freedom - 0.5)) - 1));
}

double difference_p_value(struct difference difference)
{
    double freedom = difference.freedom;
    if (!(freedom >= 1) || difference.value == 0)
        return 1;
    double least = maths_exp(-freedom * MATHS_LN2);
    if (!(difference.squared_error > 0))
        return least;
    double t_squared = difference.value * difference.value / difference.squared_error;
    double y = (freedom - 0.5) * maths_log(1 + t_squared / freedom);
    return fmax(2 * normal_cdf(-sqrt(y) * hill_factor(y, freedom)), least);
}

double difference_sequential_p_value(struct difference difference)
{
    /* As significance_sequential, with the samples in units of their root mean square. */
    static const double precision_of_mixture = 50;
    double count = difference.freedom + 1;
    if (!(count >= 2) || difference.value == 0)
        return 1;
    double square = difference.value * difference.value;
    double lead_squared =
        count * count * square / (square + difference.freedom * difference.squared_error);
    double spread = count + precision_of_mixture;
    return fmin(sqrt(spread / precision_of_mixture) * maths_exp(-lead_squared / (2 * spread)), 1);
}
