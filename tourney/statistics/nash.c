/* With payoffs A, the mixture is softmax(A m) at the m >= 0 that minimises ln sum exp(A m). That
 * minimum may lie at infinity or on the boundary, so Newton's method follows it while the term
 * softness * (m^2 / 2 - ln m) fades. Few agents are ever in a mixture, so this is done among
 * contenders, which grow until the mixture beats all the rest. */
#include "tourney/statistics/nash.h"

#include "base/maths.h"
#include "base/memory.h"
#include "tourney/statistics/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { STAGES = 14, MOST_STEPS = 50, MOST_HALVINGS = 50 };

/* As a share of the largest payoff. */
static const double tolerance = 1e-6;

struct path {
    size_t size;
    double softness;
    double *payoffs, *hessian, *centred;
    double *multipliers, *mixture, *averages, *gradient, *step, *start;
};

/* Returns the objective at the multipliers, and sets the mixture and the gradient. */
static double evaluate(struct path *path)
{
    size_t size = path->size;
    double largest = -INFINITY;
    for (size_t i = 0; i < size; i++) {
        path->mixture[i] = vector_dot(path->payoffs + i * size, path->multipliers, size);
        largest = path->mixture[i] > largest ? path->mixture[i] : largest;
    }
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        path->mixture[i] = maths_exp(path->mixture[i] - largest);
        total += path->mixture[i];
    }
    for (size_t i = 0; i < size; i++)
        path->mixture[i] = path->mixture[i] > 1e-100 ? path->mixture[i] / total : 0;
    double objective = largest + maths_log(total);
    for (size_t i = 0; i < size; i++) {
        double multiplier = path->multipliers[i];
        path->averages[i] = vector_dot(path->payoffs + i * size, path->mixture, size);
        path->gradient[i] = path->softness * (multiplier - 1 / multiplier) - path->averages[i];
        objective += path->softness * (multiplier * multiplier / 2 - maths_log(multiplier));
    }
    return objective;
}

static void find_step(struct path *path)
{
    size_t size = path->size;
    for (size_t i = 0; i < size; i++) {
        double *row = path->centred + i * size;
        for (size_t j = 0; j < size; j++)
            row[j] = (path->payoffs[i * size + j] - path->averages[i]) * sqrt(path->mixture[j]);
        for (size_t j = 0; j <= i; j++)
            path->hessian[i * size + j] = vector_dot(row, path->centred + j * size, size);
        double multiplier = path->multipliers[i];
        path->hessian[i * size + i] += path->softness * (1 + 1 / (multiplier * multiplier));
        path->step[i] = -path->gradient[i];
    }
    matrix_factor(path->hessian, size);
    matrix_solve(path->hessian, size, path->step);
}

/* Moves along the step while that is downhill and inside, and returns the new objective. */
static double take_step(struct path *path, double objective)
{
    size_t size = path->size;
    double length = 1;
    for (size_t i = 0; i < size; i++)
        if (length * path->step[i] < -0.9 * path->multipliers[i])
            length = -0.9 * path->multipliers[i] / path->step[i];
    memcpy(path->start, path->multipliers, size * sizeof *path->start);
    for (int halvings = 0;; halvings++) {
        for (size_t i = 0; i < size; i++)
            path->multipliers[i] = path->start[i] + ldexp(length, -halvings) * path->step[i];
        double reached = evaluate(path);
        /* Near the end, the slope still shows a fall that the objective's rounding hides. */
        if (reached < objective || vector_dot(path->gradient, path->step, size) <= 0 ||
            halvings == MOST_HALVINGS)
            return reached;
    }
}

static void follow(struct path *path)
{
    for (size_t i = 0; i < path->size; i++)
        path->multipliers[i] = 1;
    path->softness = 1;
    for (int stage = 0; stage < STAGES; stage++) {
        path->softness /= 10;
        double objective = evaluate(path);
        for (int round = 0; round < MOST_STEPS; round++) {
            find_step(path);
            double gain = -vector_dot(path->gradient, path->step, path->size);
            objective = take_step(path, objective);
            if (gain < path->softness)
                break;
        }
    }
}

struct contest {
    const double *payoffs;
    size_t size;
    double scale;
    size_t contenders[NASH_MOST_CONTENDERS];
    size_t count;
    bool *contends;
};

static void mix_contenders(const struct contest *contest, double *weights)
{
    size_t size = contest->count;
    double *memory = memory_alloc(size * (3 * size + 6), sizeof *memory);
    double *vectors = memory + 3 * size * size;
    struct path path = {.size = size,
                        .payoffs = memory,
                        .hessian = memory + size * size,
                        .centred = memory + 2 * size * size,
                        .multipliers = vectors,
                        .mixture = vectors + size,
                        .averages = vectors + 2 * size,
                        .gradient = vectors + 3 * size,
                        .step = vectors + 4 * size,
                        .start = vectors + 5 * size};
    for (size_t i = 0; i < size; i++) {
        const double *row = contest->payoffs + contest->contenders[i] * contest->size;
        for (size_t j = 0; j < size; j++)
            path.payoffs[i * size + j] = row[contest->contenders[j]] / contest->scale;
        path.mixture[i] = 1 / (double)size;
    }
    if (vector_extent(path.payoffs, size * size) > 0)
        follow(&path);
    double total = 0;
    for (size_t i = 0; i < size; i++) {
        path.mixture[i] = path.mixture[i] < tolerance / 100 ? 0 : path.mixture[i];
        total += path.mixture[i];
    }
    memset(weights, 0, contest->size * sizeof *weights);
    for (size_t i = 0; i < size; i++)
        weights[contest->contenders[i]] = path.mixture[i] / total;
    free(memory);
}

/* The outsider that does best against the mixture, unless that beats them all: then `size`. */
static size_t best_outsider(const struct contest *contest, const double *averages)
{
    size_t best = contest->size;
    for (size_t i = 0; i < contest->size; i++)
        if (!contest->contends[i] && averages[i] > -tolerance * contest->scale &&
            (best == contest->size || averages[i] > averages[best]))
            best = i;
    return best;
}

static void take_averages(const struct contest *contest, struct nash out)
{
    for (size_t i = 0; i < contest->size; i++)
        out.averages[i] =
            vector_dot(contest->payoffs + i * contest->size, out.weights, contest->size);
}

/* Starts from the even mixture, and at most doubles the contenders each time. */
static bool grow_contenders(struct contest *contest, struct nash out)
{
    take_averages(contest, out);
    while (best_outsider(contest, out.averages) < contest->size) {
        if (contest->count == NASH_MOST_CONTENDERS)
            return false;
        size_t limit = 2 * contest->count + 1;
        while (contest->count < limit && contest->count < NASH_MOST_CONTENDERS) {
            size_t best = best_outsider(contest, out.averages);
            if (best == contest->size)
                break;
            contest->contends[best] = true;
            contest->contenders[contest->count++] = best;
        }
        mix_contenders(contest, out.weights);
        take_averages(contest, out);
    }
    return true;
}

bool nash_solve(const double *payoffs, size_t size, struct nash out)
{
    struct contest contest = {.payoffs = payoffs,
                              .size = size,
                              .scale = vector_extent(payoffs, size * size),
                              .contends = memory_alloc(size, sizeof(bool))};
    for (size_t i = 0; i < size; i++)
        out.weights[i] = 1 / (double)size;
    bool solved = grow_contenders(&contest, out);
    for (size_t i = 0; i < size; i++) {
        solved = solved && out.averages[i] <= tolerance * contest.scale;
        if (out.averages[i] > -tolerance * contest.scale)
            out.averages[i] = 0;
    }
    free(contest.contends);
    return solved;
}
