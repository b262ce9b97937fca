#include "base/maths.h"

#include <math.h>

/* ln 2 in two parts, the first with few enough bits that its small multiples are exact. */
static const double ln2_high = 0x1.62e42feep-1;
static const double ln2_low = 0x1.a39ef35793c76p-33;

double maths_log(double x)
{
    if (!(x > 0))
        return x == 0 ? -INFINITY : NAN;
    if (isinf(x))
        return x;
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < 0.7071067811865476) {
        mantissa *= 2;
        exponent--;
    }
    /* ln m = 2 (s + s^3/3 + s^5/5 + ...), with |s| < 0.172. */
    static const double odd_inverses[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                          1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3};
    double s = (mantissa - 1) / (mantissa + 1);
    double tail = 0;
    for (int i = 0; i < 10; i++)
        tail = (tail + odd_inverses[i]) * (s * s);
    return exponent * ln2_high + (2 * s + (2 * s * tail + exponent * ln2_low));
}

double maths_exp(double x)
{
    if (isnan(x))
        return x;
    if (x > 710 || x < -746)
        return x > 0 ? INFINITY : 0;
    static const double inverse_factorials[] = {
        1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880,
        1.0 / 40320,      1.0 / 5040,      1.0 / 720,      1.0 / 120,     1.0 / 24,
        1.0 / 6,          1.0 / 2,         1.0 / 1};
    double doublings = floor(x / MATHS_LN2 + 0.5);
    double rest = (x - doublings * ln2_high) - doublings * ln2_low;
    double sum = 0;
    for (int i = 0; i < 13; i++)
        sum = (sum + inverse_factorials[i]) * rest;
    return ldexp(1 + sum, (int)doublings);
}

double maths_tanh(double x)
{
    double decay = maths_exp(-2 * fabs(x));
    return copysign((1 - decay) / (1 + decay), x);
}
