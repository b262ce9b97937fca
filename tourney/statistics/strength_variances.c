#include "tourney/statistics/strength_variances.h"

#include "tourney/statistics/matrix.h"
#include "tourney/statistics/sparse.h"

#include <stdlib.h>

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

/* A large pool in which each agent met few others. */
static bool is_sparse(const struct strengths *fit)
{
    size_t variants = fit->advantage_count > 0 ? (size_t)fit->advantage_count : 1;
    return fit->agent_count > 256 && fit->advantage_count <= fit->agent_count &&
           fit->encounter_count <= 16 * variants * (size_t)fit->agent_count;
}

static void add_both_ways(double *matrix, size_t size, size_t i, size_t j, double amount)
{
    matrix[i * size + j] += amount;
    matrix[j * size + i] += amount;
}

/* Holding the mean at zero would fill the matrix. So this holds agent 0 instead, and then moves
 * each variance to the mean. */
static void sparse_variances(const struct strengths *fit, double *variances)
{
    size_t agents = (size_t)fit->agent_count;
    size_t size = agents + (size_t)fit->advantage_count;
    double *matrix = memory_alloc(size * (size + 2), sizeof *matrix);
    double *diagonal = matrix + size * size;
    double *with_mean = diagonal + size;
    for (size_t i = 0; i < size; i++) {
        matrix[i * size + i] = fit->diagonal[i];
        with_mean[i] = i < agents ? 1.0 / (double)agents : 0;
    }
    matrix[0] += fit->anchor;
    for (size_t i = 0; i < fit->encounter_count; i++) {
        const struct encounter *encounter = &fit->encounters[i];
        size_t first = (size_t)encounter->first;
        size_t second = (size_t)encounter->second;
        if (first == second)
            continue;
        add_both_ways(matrix, size, first, second, -fit->weights[i]);
        if (encounter->advantage != NO_ADVANTAGE) {
            size_t advantage = agents + (size_t)encounter->advantage;
            add_both_ways(matrix, size, first, advantage, fit->weights[i]);
            add_both_ways(matrix, size, second, advantage, -fit->weights[i]);
        }
    }
    sparse_invert(matrix, size, diagonal, with_mean);
    double of_mean = 0;
    for (size_t i = 0; i < agents; i++)
        of_mean += with_mean[i] / (double)agents;
    for (size_t i = 0; i < agents; i++)
        variances[i] = diagonal[i] - 2 * with_mean[i] + of_mean;
    free(matrix);
}

void variances_about_mean(const struct strengths *fit, double *variances)
{
    size_t size = (size_t)fit->agent_count;
    if (size > MOST_EXACT_STRENGTHS) {
        for (size_t i = 0; i < size; i++)
            variances[i] = 1 / fit->diagonal[i];
        return;
    }
    if (is_sparse(fit)) {
        sparse_variances(fit, variances);
        return;
    }
    double *matrix = agent_information(fit);
    matrix_factor(matrix, size);
    matrix_inverse_diagonal(matrix, size, variances);
    for (size_t i = 0; i < size; i++)
        variances[i] -= 1 / (fit->anchor * (double)size);
    free(matrix);
}
