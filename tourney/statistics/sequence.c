#include "tourney/statistics/sequence.h"

#include <math.h>

/* Robbins's normal mixture. This many samples' worth of prior makes it tightest near 250 samples,
 * and it widens only slowly from there. */
enum { MIXTURE_SAMPLES = 32, BISECTIONS = 40 };

double sequence_width(double count, double error_rate)
{
    return sqrt((1 + MIXTURE_SAMPLES / count) *
                (maths_log(1 + count / MIXTURE_SAMPLES) - 2 * maths_log(error_rate)));
}

static double entropy_term(double seen, double supposed)
{
    return seen > 0 ? seen * maths_log(seen / supposed) : 0;
}

/* The evidence, in squared standard errors for a sample, against a true mean of `higher` for
 * samples from 0 to 1. It is the binomial deviance, which keeps the long tail of a rare event,
 * over the share of the binomial variance that the samples would have. */
static double deviance(struct moments seen, double higher)
{
    double dispersion = (seen.variance / (1 - seen.mean) + higher - seen.mean) / higher;
    return 2 * (entropy_term(seen.mean, higher) + entropy_term(1 - seen.mean, 1 - higher)) /
           dispersion;
}

static double rise_to_limit(struct moments seen, double width)
{
    double plausible = seen.mean;
    double refuted = 1;
    for (int step = 0; step < BISECTIONS && refuted - plausible > 1e-14; step++) {
        double middle = (plausible + refuted) / 2;
        if (seen.count * deviance(seen, middle) > width * width)
            refuted = middle;
        else
            plausible = middle;
    }
    return refuted - seen.mean;
}

static double clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

struct estimate bounded_mean_interval(struct bounded_mean mean, double width)
{
    struct moments seen = mean.moments;
    if (!(seen.count > 0) || isnan(seen.mean) || isnan(seen.variance))
        return (struct estimate){NAN, NAN, NAN};
    double range = mean.ceiling - mean.floor;
    double value = clamp(seen.mean, mean.floor, mean.ceiling);
    struct moments up = {seen.count, (value - mean.floor) / range, seen.variance / (range * range)};
    struct moments down = {up.count, 1 - up.mean, up.variance};
    return (struct estimate){value,
                             clamp(value - range * rise_to_limit(down, width), mean.floor, value),
                             clamp(value + range * rise_to_limit(up, width), value, mean.ceiling)};
}
