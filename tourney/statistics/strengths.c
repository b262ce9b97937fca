/* Newton's method, with each step from conjugate gradients: its cost follows the number of
 * encounters, and only the intervals need a dense matrix. */
#include "tourney/statistics/strengths.h"

#include "base/maths.h"
#include "tourney/statistics/matrix.h"
#include "tourney/statistics/strength_variances.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 100, MOST_HALVINGS = 40 };

static size_t count_values(const struct strengths *fit)
{
    return (size_t)fit->agent_count + (size_t)fit->advantage_count + fit->has_draw_width;
}

static double lead_in(const struct strengths *fit, const struct encounter *encounter,
                      const double *values)
{
    double lead = values[encounter->first] - values[encounter->second];
    if (encounter->advantage != NO_ADVANTAGE)
        lead += values[fit->agent_count + encounter->advantage];
    return lead;
}

/* The transpose of lead_in. */
static void spread_over(const struct strengths *fit, const struct encounter *encounter,
                        double amount, double *values)
{
    if (encounter->first != encounter->second) {
        values[encounter->first] += amount;
        values[encounter->second] -= amount;
    }
    if (encounter->advantage != NO_ADVANTAGE)
        values[fit->agent_count + encounter->advantage] += amount;
}

static double mean_of_agents(const struct strengths *fit, const double *values)
{
    double sum = 0;
    for (int agent = 0; agent < fit->agent_count; agent++)
        sum += values[agent];
    return sum / fit->agent_count;
}

static void inform(struct strengths *fit, size_t index, double weight)
{
    const struct encounter *encounter = &fit->encounters[index];
    fit->weights[index] = weight;
    if (encounter->first != encounter->second) {
        fit->diagonal[encounter->first] += weight;
        fit->diagonal[encounter->second] += weight;
    }
    if (encounter->advantage != NO_ADVANTAGE)
        fit->diagonal[fit->agent_count + encounter->advantage] += weight;
}

/* A log-likelihood, with its slope and information. */
struct term {
    double likelihood, slope, weight;
};

static struct term logistic_term(double lead, double won, double lost)
{
    /* Seen from the weaker side, whose small chance keeps its digits. */
    double odds = maths_exp(-fabs(lead));
    double chance = odds / (1 + odds);
    double upsets = lead > 0 ? lost : won;
    double surprise = upsets - (won + lost) * chance;
    return (struct term){-upsets * fabs(lead) - (won + lost) * maths_log(1 + odds),
                         lead > 0 ? -surprise : surprise, (won + lost) * chance * (1 - chance)};
}

static double add_half_points(struct strengths *fit, double *gradient)
{
    double likelihood = 0;
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        struct term term = logistic_term(lead_in(fit, encounter, fit->values), encounter->points,
                                         encounter->trials - encounter->points);
        likelihood += term.likelihood;
        spread_over(fit, encounter, term.slope, gradient);
        inform(fit, i, term.weight);
    }
    return likelihood;
}

/* With a width of w, a draw is as likely as a win and a loss together, times exp(2 w) - 1. */
static double add_three_outcomes(struct strengths *fit, double *gradient)
{
    size_t last = count_values(fit) - 1;
    double width = fit->values[last];
    if (width <= 0)
        return -INFINITY;
    double likelihood = 0;
    double draws = 0;
    memset(fit->coupling, 0, count_values(fit) * sizeof *fit->coupling);
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        double lead = lead_in(fit, encounter, fit->values);
        double unbeaten = encounter->points + encounter->draws / 2;
        struct term wins = logistic_term(lead - width, unbeaten, 0);
        struct term losses =
            logistic_term(lead + width, 0, encounter->trials - unbeaten + encounter->draws);
        likelihood += wins.likelihood + losses.likelihood;
        draws += encounter->draws;
        spread_over(fit, encounter, wins.slope + losses.slope, gradient);
        spread_over(fit, encounter, losses.weight - wins.weight, fit->coupling);
        inform(fit, i, wins.weight + losses.weight);
        gradient[last] += losses.slope - wins.slope;
        fit->diagonal[last] += wins.weight + losses.weight;
    }
    double rest = maths_exp(-2 * width);
    gradient[last] += 2 * draws / (1 - rest);
    fit->diagonal[last] += 4 * draws * rest / ((1 - rest) * (1 - rest));
    return likelihood + draws * (2 * width + maths_log(1 - rest));
}

/* Returns the log-likelihood at the fit's values, and sets its gradient and information. */
static double evaluate(struct strengths *fit, double *gradient)
{
    memset(gradient, 0, count_values(fit) * sizeof *gradient);
    memset(fit->diagonal, 0, count_values(fit) * sizeof *fit->diagonal);
    double likelihood =
        fit->has_draw_width ? add_three_outcomes(fit, gradient) : add_half_points(fit, gradient);
    fit->anchor = mean_of_agents(fit, fit->diagonal);
    return likelihood;
}

static void multiply(const struct strengths *fit, const double *vector, double *product)
{
    double pull = fit->anchor * mean_of_agents(fit, vector);
    for (size_t i = 0; i < count_values(fit); i++)
        product[i] = i < (size_t)fit->agent_count ? pull : 0;
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        spread_over(fit, encounter, fit->weights[i] * lead_in(fit, encounter, vector), product);
    }
    if (!fit->has_draw_width)
        return;
    size_t last = count_values(fit) - 1;
    for (size_t i = 0; i < last; i++)
        product[i] += fit->coupling[i] * vector[last];
    product[last] = vector_dot(fit->coupling, vector, last) + fit->diagonal[last] * vector[last];
}

/* Divides `target` by the information matrix, until the squared residual has shrunk by `shrink`. */
static void solve(const struct strengths *fit, const double *target, double shrink,
                  double *solution)
{
    size_t size = count_values(fit);
    double *residual = memory_alloc(4 * size, sizeof *residual);
    double *scaled = residual + size;
    double *direction = scaled + size;
    double *product = direction + size;
    memcpy(residual, target, size * sizeof *residual);
    memset(solution, 0, size * sizeof *solution);
    double enough = 0;
    double last_error = INFINITY;
    for (size_t round = 0; round < 4 * size + 20; round++) {
        for (size_t i = 0; i < size; i++)
            scaled[i] = residual[i] / fit->diagonal[i];
        double error = vector_dot(residual, scaled, size);
        enough = round == 0 ? error * shrink : enough;
        if (!(error > enough))
            break;
        for (size_t i = 0; i < size; i++)
            direction[i] = scaled[i] + error / last_error * direction[i];
        multiply(fit, direction, product);
        double length = error / vector_dot(direction, product, size);
        for (size_t i = 0; i < size; i++) {
            solution[i] += length * direction[i];
            residual[i] -= length * product[i];
        }
        last_error = error;
    }
    free(residual);
}

/* The one that fits if all agents are equal. */
static double first_draw_width(const struct strengths *fit)
{
    double trials = 0;
    double draws = 0;
    for (size_t i = 0; i < fit->encounter_count; i++) {
        trials += fit->encounters[i].trials;
        draws += fit->encounters[i].draws;
    }
    return maths_log((trials + draws) / (trials - draws));
}

void strengths_fit(struct strengths *fit, struct pool *pool)
{
    size_t size = count_values(fit);
    fit->values = pool_alloc(pool, size, sizeof *fit->values);
    fit->diagonal = pool_alloc(pool, size, sizeof *fit->diagonal);
    fit->weights = pool_alloc(pool, fit->encounter_count, sizeof *fit->weights);
    if (fit->has_draw_width) {
        fit->coupling = pool_alloc(pool, size, sizeof *fit->coupling);
        fit->values[size - 1] = first_draw_width(fit);
    }
    double *gradient = memory_alloc(3 * size, sizeof *gradient);
    double *step = gradient + size;
    double *start = step + size;
    double likelihood = evaluate(fit, gradient);
    for (int round = 0; round < MOST_STEPS; round++) {
        solve(fit, gradient, 1e-8, step);
        if (vector_extent(step, size) < 1e-10)
            break;
        memcpy(start, fit->values, size * sizeof *start);
        double least = likelihood - 1e-11 * fabs(likelihood); /* a fall within rounding is none */
        for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
            for (size_t i = 0; i < size; i++)
                fit->values[i] = start[i] + ldexp(step[i], -halvings);
            likelihood = evaluate(fit, gradient);
            if (likelihood >= least)
                break;
        }
    }
    double zero = fit->has_origin ? fit->values[fit->origin] : mean_of_agents(fit, fit->values);
    for (int agent = 0; agent < fit->agent_count; agent++)
        fit->values[agent] -= zero;
    free(gradient);
}

double strengths_spread(const struct strengths *fit, const struct encounter *encounter)
{
    double mean = 1 / (1 + maths_exp(-lead_in(fit, encounter, fit->values)));
    double wins = encounter->points - encounter->draws / 2;
    double losses = encounter->trials - wins - encounter->draws;
    return wins * (1 - mean) * (1 - mean) + encounter->draws * (0.5 - mean) * (0.5 - mean) +
           losses * mean * mean;
}

void strengths_shift(const struct strengths *fit, const double *slopes, double *shift)
{
    solve(fit, slopes, 1e-16, shift);
    double origin = fit->has_origin ? shift[fit->origin] : mean_of_agents(fit, shift);
    for (int agent = 0; agent < fit->agent_count; agent++)
        shift[agent] -= origin;
}

double strengths_variance(const struct strengths *fit, const double *weights)
{
    double *solution = memory_alloc(count_values(fit), sizeof *solution);
    solve(fit, weights, 1e-16, solution);
    double variance = vector_dot(weights, solution, count_values(fit));
    free(solution);
    return variance;
}

void strengths_agent_variances(const struct strengths *fit, double *variances)
{
    variances_about_mean(fit, variances);
    if (!fit->has_origin)
        return;
    double *weights = memory_alloc(2 * count_values(fit), sizeof *weights);
    double *covariances = weights + count_values(fit);
    for (int agent = 0; agent < fit->agent_count; agent++)
        weights[agent] = (agent == fit->origin) - 1.0 / fit->agent_count;
    if (fit->agent_count <= MOST_EXACT_STRENGTHS)
        solve(fit, weights, 1e-24, covariances);
    double of_origin = variances[fit->origin];
    for (int agent = 0; agent < fit->agent_count; agent++)
        variances[agent] += of_origin - 2 * covariances[agent];
    variances[fit->origin] = 0;
    free(weights);
}

/* The variance of each value, had each encounter `share` of its spread as further information. */
static void nudged_variances(const struct strengths *fit, const double *spreads, double share,
                             double *variances)
{
    size_t size = count_values(fit);
    struct strengths nudged = *fit;
    nudged.weights = memory_alloc(fit->encounter_count + 2 * size, sizeof *nudged.weights);
    nudged.diagonal = nudged.weights + fit->encounter_count;
    double *chosen = nudged.diagonal + size;
    for (size_t i = 0; i < fit->encounter_count; i++)
        inform(&nudged, i, fit->weights[i] + share * spreads[i]);
    strengths_agent_variances(&nudged, variances);
    for (size_t i = (size_t)fit->agent_count; i < size; i++) {
        chosen[i] = 1;
        variances[i] = strengths_variance(&nudged, chosen);
        chosen[i] = 0;
    }
    free(nudged.weights);
}

/* With information H and spreads M, the sandwich inv(H) M inv(H) is the rate at which inv(H + t M)
 * falls with t. A central difference gives that to about eight digits. */
void strengths_sandwich(const struct strengths *fit, const double *spreads, double *variances)
{
    double steepest = 1;
    for (size_t i = 0; i < fit->encounter_count; i++)
        if (fit->weights[i] > 0)
            steepest = fmax(steepest, spreads[i] / fit->weights[i]);
    double nudge = 1e-4 / steepest;
    double *after = memory_alloc(count_values(fit), sizeof *after);
    nudged_variances(fit, spreads, -nudge, variances);
    nudged_variances(fit, spreads, nudge, after);
    for (size_t i = 0; i < count_values(fit); i++)
        variances[i] = fmax(variances[i] - after[i], 0) / (2 * nudge);
    free(after);
}
