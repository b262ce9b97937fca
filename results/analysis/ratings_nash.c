#include "results/analysis/ratings.h"
#include "tourney/statistics/nash.h"

#include <stdlib.h>

static bool all_met(const struct rating_group *group)
{
    int64_t size = group->fit.agent_count;
    return group->duel_count == size * (size - 1) / 2;
}

/* The first party's lead in Elo, after one imaginary draw. A level duel gives exactly 0. */
static double smoothed_lead(const struct outcomes *outcomes)
{
    if (outcomes->is_unpaired) {
        double trials = (double)outcomes->trials;
        return elo_from_score((outcomes_score(outcomes).value * trials + 0.5) / (trials + 1));
    }
    double rest = (double)(outcomes_count(outcomes, 0) + 1) / 2;
    return ELO_PER_LOGIT * maths_log(((double)outcomes_count(outcomes, 1) + rest) /
                                     ((double)outcomes_count(outcomes, -1) + rest));
}

static void average_group(struct ratings *ratings, const struct rating_group *group,
                          const double *payoffs, struct pool *pool)
{
    size_t size = (size_t)group->fit.agent_count;
    struct nash nash = {pool_alloc(pool, size, sizeof(double)),
                        pool_alloc(pool, size, sizeof(double))};
    if (!nash_solve(payoffs, size, nash))
        return;
    for (size_t member = 0; member < size; member++) {
        ratings->items[group->members[member]].nash_weight = nash.weights[member];
        ratings->items[group->members[member]].nash_average = nash.averages[member];
    }
}

void ratings_add_nash(struct ratings *ratings)
{
    struct pool pool = {0};
    double **payoffs = pool_alloc(&pool, (size_t)ratings->group_count, sizeof *payoffs);
    for (int group = 0; group < ratings->group_count; group++) {
        size_t size = (size_t)ratings->groups[group].fit.agent_count;
        if (all_met(&ratings->groups[group]))
            payoffs[group] = pool_alloc(&pool, size * size, sizeof(double));
    }
    for (size_t i = 0; i < ratings->duels.count; i++) {
        const struct duel *duel = &ratings->duels.items[i];
        const struct rating *first = &ratings->items[duel->parties[0]];
        const struct rating *second = &ratings->items[duel->parties[1]];
        size_t size = (size_t)ratings->groups[first->group].fit.agent_count;
        if (outcomes_are_one_sided(&duel->outcomes))
            payoffs[first->group] = NULL;
        double *table = payoffs[first->group];
        if (table) {
            double lead = smoothed_lead(&duel->outcomes);
            table[(size_t)first->member * size + (size_t)second->member] = lead;
            table[(size_t)second->member * size + (size_t)first->member] = -lead;
        }
    }
    for (int group = 0; group < ratings->group_count; group++)
        if (payoffs[group])
            average_group(ratings, &ratings->groups[group], payoffs[group], &pool);
    pool_free(&pool);
}
