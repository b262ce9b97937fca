#include "base/maths.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

/* ln 2 in two parts, the first with few enough bits that its small multiples are exact. */
static const double ln2_high = 0x1.62e42feep-1;
static const double ln2_low = 0x1.a39ef35793c76p-33;

enum { LOG_LANES = 8 };

/* A positive number as 2 ^ exponent times a mantissa from the root of 1/2 to that of 2. */
static inline double split_for_log(double x, double *exponent)
{
    static const uint64_t root_of_half = 0x3fe6a09e667f3bcd, one = 0x3ff0000000000000;
    int scaled = x < DBL_MIN ? 64 : 0;
    if (scaled)
        x *= 0x1p64;
    uint64_t bits = 0;
    memcpy(&bits, &x, sizeof bits);
    uint64_t biased = (bits + (one - root_of_half)) >> 52;
    *exponent = (int)biased - 1023 - scaled;
    bits += one - (biased << 52);
    memcpy(&x, &bits, sizeof x);
    return x;
}

/* Of `count` positive and finite numbers, in place. Their series overlap in the processor. */
static inline __attribute__((always_inline)) void log_lanes(double *x, int count)
{
    /* ln m = 2 (s + s^3/3 + s^5/5 + ...), with |s| < 0.172. */
    static const double odd_inverses[] = {1.0 / 21, 1.0 / 19, 1.0 / 17, 1.0 / 15, 1.0 / 13,
                                          1.0 / 11, 1.0 / 9,  1.0 / 7,  1.0 / 5,  1.0 / 3};
    double exponents[LOG_LANES];
    for (int lane = 0; lane < count; lane++)
        x[lane] = split_for_log(x[lane], &exponents[lane]);
    for (int lane = 0; lane < count; lane++) {
        double s = (x[lane] - 1) / (x[lane] + 1), tail = 0;
#pragma GCC unroll 10
        for (int i = 0; i < 10; i++)
            tail = (tail + odd_inverses[i]) * (s * s);
        x[lane] = exponents[lane] * ln2_high + (2 * s + (2 * s * tail + exponents[lane] * ln2_low));
    }
}

double maths_log(double x)
{
    if (!(x > 0))
        return x == 0 ? -INFINITY : NAN;
    if (!isinf(x))
        log_lanes(&x, 1);
    return x;
}

void maths_logs(double *values, int count)
{
    int done = 0;
    for (; done + LOG_LANES <= count; done += LOG_LANES)
        log_lanes(values + done, LOG_LANES);
    for (; done < count; done++)
        log_lanes(values + done, 1);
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
