/* Looks one move ahead: a win, or else the best running score, or else the best heuristic. */
#include "engines/agents/search.h"

/* An outcome outweighs any lead in points. */
static const double outcome_weight = 1e12;

static bool greedy_open(struct agent *agent, struct error *error)
{
    (void)error;
    agent->data = variant_new_state(agent->variant, &agent->pool);
    return true;
}

/* For player 0. */
static double estimate(const struct variant *variant, const void *state, bool running)
{
    const struct game_steps *steps = &variant->steps;
    if (steps->score) {
        double points[2] = {0, 0};
        steps->score(variant->rules, state, points);
        return points[0] - points[1];
    }
    if (running && steps->heuristic)
        return steps->heuristic(variant->rules, state);
    return running && steps->distance ? -steps->distance(variant->rules, state) : 0;
}

static void greedy_choose(struct agent *agent, const struct turn *turn, struct choice *choice)
{
    const struct variant *variant = agent->variant;
    void *state = agent->data;
    struct best best = {0};
    do {
        int index = (int)choice->nodes++;
        int next = search_step(variant, turn->state, turn->moves[index], state);
        double value = outcome_weight * search_outcome(variant, state, next);
        if (next != PLAYER_FAILED)
            value += estimate(variant, state, next != PLAYER_NONE);
        best_offer(&best, search_sign(turn->player) * value, index, turn->rng);
    } while (choice->nodes < turn->move_count && budget_spend(turn->budget, 1));
    choice->move = turn->moves[best.index];
    if (best.value > outcome_weight / 2) {
        choice->value = 1;
        choice->proven = search_sees_all(variant);
    }
}

const struct algorithm greedy_algorithm = {
    .about = {.name = "greedy",
              .help = "a win, or else the best score or heuristic after one move",
              .revision = 1},
    .open = greedy_open,
    .choose = greedy_choose,
};
