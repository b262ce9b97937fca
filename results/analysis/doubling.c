#include "results/analysis/doubling.h"

#include "tourney/model/budgets.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

struct rung {
    uint64_t ladder; /* a hash of all but the budget's value */
    const char *budget;
    double doublings;
    const struct rating *rating;
};

static uint64_t hash_ladder(const struct recipe *recipe, const char *budget, int group)
{
    uint64_t hash = hash_text(hash_text((uint64_t)group, recipe->name), budget);
    for (int i = 0; i < recipe->value_count; i++)
        if (strcmp(recipe->values[i].key, budget) != 0)
            hash = hash_text(hash, recipe->values[i].text);
    return hash;
}

static int compare_rungs(const void *a, const void *b)
{
    const struct rung *first = a;
    const struct rung *second = b;
    if (first->ladder != second->ladder)
        return first->ladder < second->ladder ? -1 : 1;
    if (first->doublings != second->doublings)
        return first->doublings < second->doublings ? -1 : 1;
    return first->rating->agent - second->rating->agent;
}

/* The slope is a weighted sum of the ratings, so its variance allows for how they are tied. */
static struct doubling fit_ladder(const struct ratings *ratings, const struct rung *rungs,
                                  int count, struct pool *pool)
{
    const struct rating_group *group = &ratings->groups[rungs[0].rating->group];
    const struct strengths *fit = &group->fit;
    struct doubling doubling = {.budget = rungs[0].budget,
                                .agents = pool_alloc(pool, (size_t)count, sizeof(int)),
                                .agent_count = count};
    double mean = 0;
    double spread = 0;
    double slope = 0;
    for (int i = 0; i < count; i++)
        mean += rungs[i].doublings / count;
    for (int i = 0; i < count; i++)
        spread += (rungs[i].doublings - mean) * (rungs[i].doublings - mean);
    double *weights =
        memory_alloc((size_t)fit->agent_count + (size_t)fit->advantage_count, sizeof *weights);
    for (int i = 0; i < count; i++) {
        const struct rating *rating = rungs[i].rating;
        doubling.agents[i] = rating->agent;
        doubling.by_prior |= rating->by_prior;
        weights[rating->member] = (rungs[i].doublings - mean) / spread;
        slope += weights[rating->member] * rating->elo.value;
    }
    double error = ELO_PER_LOGIT * sqrt(strengths_variance(fit, weights));
    doubling.elo =
        estimate_from_error(slope, ratings->of_rankings ? group->widening * error : error);
    free(weights);
    return doubling;
}

static int compare_first_agents(const void *a, const void *b)
{
    const struct doubling *first = a;
    const struct doubling *second = b;
    int order = first->agents[0] - second->agents[0];
    return order ? order : strcmp(first->budget, second->budget);
}

struct doublings doublings_find(const struct experiment *experiment, const struct ratings *ratings,
                                struct pool *pool)
{
    struct rung *rungs = memory_alloc((size_t)ratings->count * BUDGET_KINDS, sizeof *rungs);
    int count = 0;
    for (int position = 0; position < ratings->count; position++) {
        const struct rating *rating = &ratings->items[position];
        const struct recipe *recipe = experiment->agents[rating->agent].recipe;
        for (int i = 0; i < BUDGET_KINDS; i++) {
            const struct param_value *value = recipe_value(recipe, budget_names[i]);
            if (value && value->number > 0)
                rungs[count++] =
                    (struct rung){hash_ladder(recipe, budget_names[i], rating->group),
                                  budget_names[i], maths_log(value->number) / MATHS_LN2, rating};
        }
    }
    qsort(rungs, (size_t)count, sizeof *rungs, compare_rungs);
    struct doublings found = {.items = pool_alloc(pool, (size_t)count, sizeof *found.items)};
    for (int first = 0, limit = 0; first < count; first = limit) {
        while (limit < count && rungs[limit].ladder == rungs[first].ladder)
            limit++;
        if (rungs[limit - 1].doublings > rungs[first].doublings)
            found.items[found.count++] = fit_ladder(ratings, rungs + first, limit - first, pool);
    }
    qsort(found.items, (size_t)found.count, sizeof *found.items, compare_first_agents);
    free(rungs);
    return found;
}
