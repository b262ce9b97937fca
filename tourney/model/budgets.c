#include "tourney/model/budgets.h"

#include "tourney/model/payoffs.h"
#include "tourney/model/summary.h"

#include <string.h>

const char *const budget_names[BUDGET_KINDS] = {"playouts", "nodes", "ms"};

const struct param_value *recipe_budget(const struct recipe *recipe)
{
    for (int i = 0; i < BUDGET_KINDS; i++) {
        const struct param_value *value = recipe_value(recipe, budget_names[i]);
        if (value && value->number > 0)
            return value;
    }
    return NULL;
}

const char *recipes_differing_budget(const struct recipe *one, const struct recipe *other)
{
    if (strcmp(one->name, other->name) != 0 || one->value_count != other->value_count)
        return NULL;
    const struct param_value *differing = NULL;
    for (int i = 0; i < one->value_count; i++) {
        const struct param_value *value = &one->values[i], *others = &other->values[i];
        if (strcmp(value->key, others->key) != 0)
            return NULL;
        if (strcmp(value->text, others->text) == 0)
            continue;
        if (differing || !(value->number > 0 && others->number > 0) ||
            value->number == others->number)
            return NULL;
        differing = value;
    }
    for (int i = 0; differing && i < BUDGET_KINDS; i++)
        if (strcmp(differing->key, budget_names[i]) == 0)
            return budget_names[i];
    return NULL;
}

int match_lone_entrant(const struct match *match)
{
    for (int lone = 0; lone < match->seats && match->seats > 1 && !match->has_people; lone++) {
        int rival = match->agents[lone == 0];
        int rivals = 0;
        for (int entrant = 0; entrant < match->seats; entrant++)
            rivals += match->agents[entrant] == rival;
        if (match->agents[lone] != rival && rivals == match->seats - 1)
            return lone;
    }
    return -1;
}

struct budget_gap match_budget_gap(const struct match *match)
{
    int lone = match_lone_entrant(match);
    int rival = lone == 0;
    const char *budget =
        lone < 0 ? NULL : recipes_differing_budget(match->played[lone], match->played[rival]);
    if (!budget)
        return (struct budget_gap){0};
    double own = recipe_value(match->played[lone], budget)->number;
    double rivals = recipe_value(match->played[rival], budget)->number;
    return own > rivals ? (struct budget_gap){budget, lone, rival, own / rivals}
                        : (struct budget_gap){budget, rival, lone, rivals / own};
}

struct moments match_score_over_rival(const struct match *match, int entrant)
{
    if (!match_goes_by_payoffs(match)) {
        struct outcomes outcomes = match_outcomes(match, entrant);
        struct sample pairs = outcomes_pairs(&outcomes);
        return sample_moments(&pairs);
    }
    int lone = match_lone_entrant(match);
    struct moments score = match_mean(match, QUANTITY_PLACES, HELD_BY_SIDE, lone).moments;
    score.mean = entrant == lone ? score.mean : 1 - score.mean;
    return score;
}
