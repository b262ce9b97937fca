/* Looks one move ahead: a win, or else the best running score, and among equals the best heuristic.
 */
#include "engines/agents/search.h"

#include <math.h>

/* An outcome outweighs any lead in points. */
static const double outcome_weight = 1e12;

static bool greedy_open(struct agent *agent, struct error *error)
{
    (void)error;
    agent->data = variant_new_state(agent->variant, &agent->pool);
    return true;
}

/* For player 0. */
static double worth(const struct variant *variant, const void *state, int player)
{
    double points[2] = {0, 0};
    if (variant->steps.score && player != PLAYER_FAILED)
        variant->steps.score(variant->rules, state, points);
    return outcome_weight * search_outcome(variant, state, player) + (points[0] - points[1]);
}

/* For `seat`, in a game with payoffs: its own, and its lead over the mean score of the others. */
static double worth_to(const struct variant *variant, const void *state, int player, int seat)
{
    double points[MAX_SEATS] = {0};
    if (player == PLAYER_NONE) {
        variant_payoffs(variant, state, points);
        return outcome_weight * (points[seat] - variant->payoff_range.even);
    }
    if (variant->steps.score && player != PLAYER_FAILED)
        variant->steps.score(variant->rules, state, points);
    double lead = points[seat];
    for (int other = 0; other < variant->players; other++)
        lead -= other == seat ? 0 : points[other] / (variant->players - 1);
    return lead;
}

/* For player 0. */
static double estimate(const struct variant *variant, const void *state, bool running)
{
    const struct game_steps *steps = &variant->steps;
    if (running && steps->heuristic)
        return steps->heuristic(variant->rules, state);
    return running && steps->distance ? -steps->distance(variant->rules, state) : 0;
}

static void greedy_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct variant *variant = agent->variant;
    void *state = agent->data;
    int sign = search_sign(turn->player);
    bool has_payoffs = variant->more->payoffs;
    double most = -INFINITY;
    struct best best = {0}; /* by estimate, among the moves that are worth most */
    do {
        int index = (int)choice->nodes++;
        int next = search_step(variant, turn->state, turn->moves[index], state);
        double value = has_payoffs ? worth_to(variant, state, next, turn->player)
                                   : sign * worth(variant, state, next);
        if (value > most) {
            most = value;
            best = (struct best){0};
        }
        if (value == most)
            best_offer(&best,
                       sign * estimate(variant, state, next >= PLAYER_CHANCE && !has_payoffs),
                       index, turn->rng);
    } while (choice->nodes < turn->move_count && budget_spend(turn->budget, 1));
    choice->move = turn->moves[best.index];
    if (most > outcome_weight / 2 && !has_payoffs) {
        choice->value = 1;
        choice->proven = search_sees_all(variant);
    }
}

const struct algorithm greedy_algorithm = {
    .about = {.name = "greedy",
              .help = "a win, or else the best score and then heuristic after one move",
              .revision = 1},
    .open = greedy_open,
    .choose = greedy_choose,
    .abilities = ABLE_MANY_SEATS | ABLE_STAKES,
};
