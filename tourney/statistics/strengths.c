/* Newton's method, with each step from conjugate gradients: its cost follows the number of
 * encounters, and only the intervals need a dense matrix. */
#include "tourney/statistics/strengths.h"

#include "base/maths.h"
#include "tourney/statistics/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_STEPS = 100, MOST_HALVINGS = 40 };

static size_t count_values(const struct strengths *fit)
{
    return (size_t)fit->agent_count + (size_t)fit->advantage_count;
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

/* Returns the log-likelihood at the fit's values, and sets its gradient and information. */
static double evaluate(struct strengths *fit, double *gradient)
{
    double likelihood = 0;
    memset(gradient, 0, count_values(fit) * sizeof *gradient);
    memset(fit->diagonal, 0, count_values(fit) * sizeof *fit->diagonal);
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        double lead = lead_in(fit, encounter, fit->values);
        /* Seen from the weaker side, whose small chance keeps its digits. */
        double odds = maths_exp(-fabs(lead));
        double chance = odds / (1 + odds);
        double upsets = lead > 0 ? encounter->trials - encounter->points : encounter->points;
        double surprise = upsets - encounter->trials * chance;
        likelihood -= upsets * fabs(lead) + encounter->trials * maths_log(1 + odds);
        spread_over(fit, encounter, lead > 0 ? -surprise : surprise, gradient);
        double weight = fit->weights[i] = encounter->trials * chance * (1 - chance);
        if (encounter->first != encounter->second) {
            fit->diagonal[encounter->first] += weight;
            fit->diagonal[encounter->second] += weight;
        }
        if (encounter->advantage != NO_ADVANTAGE)
            fit->diagonal[fit->agent_count + encounter->advantage] += weight;
    }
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

void strengths_fit(struct strengths *fit, struct pool *pool)
{
    size_t size = count_values(fit);
    fit->values = pool_alloc(pool, size, sizeof *fit->values);
    fit->diagonal = pool_alloc(pool, size, sizeof *fit->diagonal);
    fit->weights = pool_alloc(pool, fit->encounter_count, sizeof *fit->weights);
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
    double mean = mean_of_agents(fit, fit->values);
    for (int agent = 0; agent < fit->agent_count; agent++)
        fit->values[agent] -= mean;
    free(gradient);
}

double strengths_variance(const struct strengths *fit, const double *weights)
{
    double *solution = memory_alloc(count_values(fit), sizeof *solution);
    solve(fit, weights, 1e-16, solution);
    double variance = vector_dot(weights, solution, count_values(fit));
    free(solution);
    return variance;
}

/* Takes from the agents' information what was spent on one advantage, which `ties` binds them to.
 */
static void eliminate_advantage(double *matrix, size_t size, const double *ties, double information)
{
    for (size_t i = 0; i < size; i++)
        if (ties[i] != 0)
            for (size_t j = 0; j <= i; j++)
                matrix[i * size + j] -= ties[i] * ties[j] / information;
}

/* The lower triangle of the information about the agents, with the advantages unknown. */
static double *agent_information(const struct strengths *fit)
{
    size_t size = (size_t)fit->agent_count;
    double *matrix = memory_alloc(size * size, sizeof *matrix);
    double *ties = memory_alloc(size * (size_t)fit->advantage_count, sizeof *ties);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j <= i; j++)
            matrix[i * size + j] = fit->anchor / (double)size + (i == j ? fit->diagonal[i] : 0);
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        size_t first = (size_t)encounter->first;
        size_t second = (size_t)encounter->second;
        if (first == second)
            continue;
        matrix[first > second ? first * size + second : second * size + first] -= fit->weights[i];
        if (encounter->advantage != NO_ADVANTAGE) {
            ties[(size_t)encounter->advantage * size + first] += fit->weights[i];
            ties[(size_t)encounter->advantage * size + second] -= fit->weights[i];
        }
    }
    for (size_t i = 0; i < (size_t)fit->advantage_count; i++)
        eliminate_advantage(matrix, size, ties + i * size, fit->diagonal[size + i]);
    free(ties);
    return matrix;
}

void strengths_agent_variances(const struct strengths *fit, double *variances)
{
    size_t size = (size_t)fit->agent_count;
    if (size > MOST_EXACT_STRENGTHS) {
        for (size_t i = 0; i < size; i++)
            variances[i] = 1 / fit->diagonal[i];
        return;
    }
    double *matrix = agent_information(fit);
    matrix_factor(matrix, size);
    matrix_inverse_diagonal(matrix, size, variances);
    for (size_t i = 0; i < size; i++)
        variances[i] -= 1 / (fit->anchor * (double)size);
    free(matrix);
}
