#include "tests/support/landscapes.h"

#include "base/memory.h"
#include "tourney/config/goal.h"
#include "tourney/statistics/score.h"

#include <math.h>
#include <stdlib.h>

static double square(double x)
{
    return x * x;
}

static double hill(const double *at)
{
    return 400 * square(at[0] - 0.3);
}

/* Steep on one side, like an exploration constant. */
static double cliff(const double *at)
{
    double x = 8 * (0.3 - at[0]);
    return 50 * (exp(x) - x - 1);
}

static double ramp(const double *at)
{
    return 150 * (1 - at[0]);
}

/* Every game is lost over half of the range. */
static double needle(const double *at)
{
    return 8000 * square(at[0] - 0.85);
}

static double ridge(const double *at)
{
    return 3000 * square(at[0] - at[1] - 0.1) + 100 * square(at[0] + at[1] - 1.4);
}

static double five_with_three_idle(const double *at)
{
    return cliff(at) + hill(at + 3);
}

static double fifteen_weights(const double *at)
{
    double loss = 300 * square(at[0] + at[1] - 0.9);
    for (int i = 0; i < 15; i++)
        loss += (50 + 200 * (i % 4)) * square(at[i] - (0.3 + 0.15 * (i * 7 % 5)));
    return loss;
}

static const struct landscape landscapes[] = {
    {"a hill", 1, 0.8, hill},
    {"a hill with a cliff", 1, 0.8, cliff},
    {"a ramp", 1, 0.3, ramp},
    {"a narrow peak", 1, 0.1, needle},
    {"a slanted ridge", 2, 0.3, ridge},
    {"5 parameters, 3 of them idle", 5, 0.7, five_with_three_idle},
    {"15 weights", 15, 0.5, fifteen_weights},
};

const struct landscape *landscape_at(int index)
{
    return index < COUNT_OF(landscapes) ? &landscapes[index] : NULL;
}

double landscape_shortfall(const struct landscape *landscape, int trials, uint64_t seed)
{
    struct goal goal = {
        .knob_count = landscape->dimensions, .trials = trials, .rounds = USUAL_ROUNDS};
    struct pace pace = goal_pace(&goal, 1, 2);
    struct rng rng = rng_seeded(seed);
    struct point start = {0};
    for (int i = 0; i < landscape->dimensions; i++)
        start.at[i] = landscape->start;
    struct search search = search_open(landscape->dimensions, start, goal.rounds * pace.candidates);
    search.sees_shares = true;
    struct point *candidates = memory_alloc((size_t)pace.candidates, sizeof *candidates);
    for (int round = 0; round < goal.rounds; round++) {
        search_propose(&search, &rng, candidates, pace.candidates);
        for (int i = 0; i < pace.candidates; i++) {
            double chance = score_from_elo(elo_from_score(0.6) - landscape->loss(candidates[i].at));
            int wins = 0;
            for (int64_t trial = 0; trial < pace.trials; trial++)
                wins += rng_unit(&rng) < chance;
            search_observe(&search, candidates[i], wins / (double)pace.trials);
        }
        search_move(&search);
    }
    double shortfall = landscape->loss(search.best.at);
    free(candidates);
    search_close(&search);
    return shortfall;
}
