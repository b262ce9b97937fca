#include "tourney/statistics/score.h"

#include <math.h>

static const struct estimate no_estimate = {NAN, NAN, NAN};

struct moments sample_moments(const struct sample *sample)
{
    struct moments moments = {0};
    for (int cell = 0; cell < sample->cells; cell++) {
        moments.count += (double)sample->counts[cell];
        moments.mean += (double)sample->counts[cell] * sample_cell_score(sample, cell);
    }
    if (moments.count == 0)
        return (struct moments){0, NAN, NAN};
    moments.mean /= moments.count;
    for (int cell = 0; cell < sample->cells; cell++) {
        double gap = sample_cell_score(sample, cell) - moments.mean;
        moments.variance += (double)sample->counts[cell] * gap * gap / moments.count;
    }
    return moments;
}

struct estimate estimate_from_error(double value, double standard_error)
{
    return (struct estimate){value, value - Z_95 * standard_error, value + Z_95 * standard_error};
}

/* The mass beyond x >= 0: Taylor's series near the centre, Laplace's continued fraction beyond. */
static double normal_tail(double x)
{
    static const double root_of_two_pi = 2.5066282746310002;
    double density = maths_exp(-x * x / 2) / root_of_two_pi;
    if (x < 3) {
        double sum = 0;
        double term = x;
        for (int odd = 3; sum + term != sum; odd += 2) {
            sum += term;
            term *= x * x / odd;
        }
        return 0.5 - density * sum;
    }
    double fraction = x;
    for (int depth = 60; depth > 0; depth--)
        fraction = x + depth / fraction;
    return density / fraction;
}

double normal_cdf(double x)
{
    return x < 0 ? normal_tail(-x) : 1 - normal_tail(x);
}

double elo_from_score(double score)
{
    return ELO_PER_LOGIT * maths_log(score / (1 - score));
}

double score_from_elo(double elo)
{
    return 1 / (1 + maths_exp(-elo / ELO_PER_LOGIT));
}

struct estimate wilson_estimate(double successes, double trials)
{
    if (trials == 0)
        return (struct estimate){NAN, 0, 1};
    double rate = successes / trials;
    double pull = Z_95 * Z_95 / trials;
    double centre = (rate + pull / 2) / (1 + pull);
    double half = Z_95 * sqrt((rate * (1 - rate) + pull / 4) / trials) / (1 + pull);
    return (struct estimate){rate, rate > 0 ? centre - half : 0, rate < 1 ? centre + half : 1};
}

static double count_trials(const struct sample *sample, struct moments moments)
{
    return moments.count * sample_trials_per_count(sample);
}

static bool is_regular(struct moments moments)
{
    double half = Z_95 * sqrt(moments.variance / moments.count);
    return half > 0 && moments.mean - half > 0 && moments.mean + half < 1;
}

struct estimate sample_score(const struct sample *sample)
{
    struct moments moments = sample_moments(sample);
    if (moments.count == 0)
        return no_estimate;
    if (is_regular(moments))
        return estimate_from_error(moments.mean, sqrt(moments.variance / moments.count));
    double trials = count_trials(sample, moments);
    struct estimate score = wilson_estimate(moments.mean * trials, trials);
    score.value = moments.mean;
    return score;
}

struct estimate sample_elo(const struct sample *sample)
{
    struct estimate score = sample_score(sample);
    struct estimate elo = {elo_from_score(score.value), elo_from_score(score.low),
                           elo_from_score(score.high)};
    if (!isinf(elo.value))
        return elo;
    double trials = count_trials(sample, sample_moments(sample));
    double softened = (score.value * trials + 0.5) / (trials + 1);
    struct estimate finite = estimate_from_error(
        elo_from_score(softened), ELO_PER_LOGIT / sqrt((trials + 1) * softened * (1 - softened)));
    return (struct estimate){finite.value, isinf(elo.low) ? finite.low : elo.low,
                             isinf(elo.high) ? finite.high : elo.high};
}

struct estimate sample_normalized_elo(const struct sample *sample)
{
    struct moments moments = sample_moments(sample);
    if (!(moments.variance > 0))
        return no_estimate;
    double spread = sqrt(sample_trials_per_count(sample) * moments.variance);
    return estimate_from_error(2 * ELO_PER_LOGIT * (moments.mean - 0.5) / spread,
                               2 * ELO_PER_LOGIT / sqrt(count_trials(sample, moments)));
}

double sample_los(const struct sample *sample)
{
    struct moments moments = sample_moments(sample);
    if (moments.count == 0)
        return NAN;
    /* Without a spread of their own, the trials get the one that Wilson's interval assumes. */
    double error = moments.variance > 0 ? sqrt(moments.variance / moments.count)
                                        : 0.5 / sqrt(count_trials(sample, moments));
    return normal_cdf((moments.mean - 0.5) / error);
}

double decisive_los(int64_t wins, int64_t losses)
{
    return wins == losses ? 0.5
                          : normal_cdf((double)(wins - losses) / sqrt((double)(wins + losses)));
}

bool sample_is_precise(const struct sample *sample, double precision)
{
    /* A result that has not come in n tries may still have a rate of 3 / n. */
    enum { UNSEEN = 3 };
    struct sample guarded = *sample;
    guarded.counts[0] += UNSEEN;
    guarded.counts[sample->cells - 1] += UNSEEN;
    struct moments moments = sample_moments(&guarded);
    struct estimate score = sample_score(sample);
    return Z_95 * sqrt(moments.variance / moments.count) <= precision &&
           score.high - score.low <= 2 * precision;
}
