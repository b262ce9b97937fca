#include "tourney/statistics/sprt.h"

#include <math.h>

enum { MOST_ROUNDS = 100 };

struct shares {
    int cells;
    double of[MAX_CELLS];
};

struct sprt_limits sprt_limits(const struct stop_rule *rule)
{
    return (struct sprt_limits){maths_log(rule->beta / (1 - rule->alpha)),
                                maths_log((1 - rule->beta) / rule->alpha)};
}

/* The distribution under which `seen` is likeliest, among those that give `terms` a mean of zero.
 * NaN unless the terms differ in sign. */
static struct shares constrain(const struct shares *seen, const double *terms)
{
    double least = 0;
    double most = 0;
    for (int i = 0; i < seen->cells; i++) {
        least = terms[i] < least ? terms[i] : least;
        most = terms[i] > most ? terms[i] : most;
    }
    double low = -1 / most;
    double high = -1 / least;
    double multiplier = least < 0 && most > 0 ? (low + high) / 2 : NAN;
    for (int round = 0; round < MOST_ROUNDS && low < multiplier && multiplier < high; round++) {
        double mean = 0;
        for (int i = 0; i < seen->cells; i++)
            mean += seen->of[i] * terms[i] / (1 + multiplier * terms[i]);
        if (mean > 0)
            low = multiplier;
        else
            high = multiplier;
        multiplier = (low + high) / 2;
    }
    struct shares fitted = {.cells = seen->cells};
    for (int i = 0; i < seen->cells; i++)
        fitted.of[i] = seen->of[i] / (1 + multiplier * terms[i]);
    return fitted;
}

static struct shares fit_logistic(const struct sample *sample, const struct shares *seen,
                                  double elo)
{
    double score = score_from_elo(elo);
    double terms[MAX_CELLS] = {0};
    for (int i = 0; i < seen->cells; i++)
        terms[i] = sample_cell_score(sample, i) - score;
    return constrain(seen, terms);
}

/* The constraint involves the distribution's own spread, so it is met by repeating the step. */
static struct shares fit_normalized(const struct sample *sample, const struct shares *seen,
                                    double elo)
{
    double effect = elo * sqrt(sample_trials_per_count(sample)) / (2 * ELO_PER_LOGIT);
    struct shares fitted = {.cells = seen->cells};
    for (int i = 0; i < seen->cells; i++)
        fitted.of[i] = 1.0 / seen->cells;
    bool moved = true;
    for (int round = 0; round < MOST_ROUNDS && moved; round++) {
        double mean = 0;
        double variance = 0;
        double terms[MAX_CELLS] = {0};
        for (int i = 0; i < seen->cells; i++)
            mean += fitted.of[i] * sample_cell_score(sample, i);
        for (int i = 0; i < seen->cells; i++) {
            double gap = sample_cell_score(sample, i) - mean;
            terms[i] = gap * gap;
            variance += fitted.of[i] * terms[i];
        }
        for (int i = 0; i < seen->cells; i++)
            terms[i] = sample_cell_score(sample, i) - 0.5 -
                       0.5 * effect * sqrt(variance) * (1 + terms[i] / variance);
        struct shares next = constrain(seen, terms);
        moved = false;
        for (int i = 0; i < seen->cells; i++)
            moved |= fabs(next.of[i] - fitted.of[i]) >= 1e-12;
        fitted = next;
    }
    return fitted;
}

static struct shares fit(const struct stop_rule *rule, const struct sample *sample,
                         const struct shares *seen, double elo)
{
    return rule->normalized ? fit_normalized(sample, seen, elo) : fit_logistic(sample, seen, elo);
}

double sprt_llr(const struct stop_rule *rule, const struct sample *sample)
{
    static const double empty_cell = 0.001;
    if (rule->normalized &&
        (fabs(rule->elo0) > SPRT_MAX_NORMALIZED_ELO || fabs(rule->elo1) > SPRT_MAX_NORMALIZED_ELO))
        return NAN;
    if (sample_moments(sample).count == 0)
        return 0;
    struct shares seen = {.cells = sample->cells};
    double total = 0;
    for (int i = 0; i < seen.cells; i++) {
        seen.of[i] = sample->counts[i] ? (double)sample->counts[i] : empty_cell;
        total += seen.of[i];
    }
    for (int i = 0; i < seen.cells; i++)
        seen.of[i] /= total;
    struct shares null = fit(rule, sample, &seen, rule->elo0);
    struct shares alternative = fit(rule, sample, &seen, rule->elo1);
    double mean = 0;
    for (int i = 0; i < seen.cells; i++)
        mean += seen.of[i] * maths_log(alternative.of[i] / null.of[i]);
    return total * mean;
}
