#include "tourney/concepts/referee.h"

#include "engines/play/light_playout.h"

#include <math.h>

/* The budget is polled between batches. Values depend on this size. */
enum { PLAYOUT_BATCH = 256 };

/* In a game that has light playouts, as Go does, the count of an unfinished board says little. */
static bool goes_by_score(const struct variant *variant)
{
    return variant->steps.score && !variant->more->light_playouts;
}

/* Of all seats but one. */
static double best_of_others(const double *values, int seats, int seat)
{
    double best = -INFINITY;
    for (int other = 0; other < seats; other++)
        best = other != seat && values[other] > best ? values[other] : best;
    return best;
}

static void score_values(struct referee_case position, double values[MAX_SEATS])
{
    const struct variant *variant = position.variant;
    double points[MAX_SEATS] = {0};
    variant->steps.score(variant->rules, position.state, points);
    int seats = variant->players > 2 ? variant->players : 2;
    for (int seat = 0; seat < seats; seat++) {
        double value = (points[seat] - best_of_others(points, seats, seat)) / variant->score_scale;
        values[seat] = value > 1 ? 1 : value < -1 ? -1 : value;
    }
}

static double mean_outcome(int playouts, struct referee_case position, struct budget *budget)
{
    int8_t outcomes[PLAYOUT_BATCH];
    int64_t sum = 0;
    for (int64_t done = 0; done < playouts; done += PLAYOUT_BATCH) {
        struct playouts batch = {
            .seed = hash_join(position.seed, (uint64_t)done),
            .count = playouts - done < PLAYOUT_BATCH ? (int)(playouts - done) : PLAYOUT_BATCH,
            .outcomes = outcomes,
        };
        light_playout_many(position.variant, position.state, &batch);
        for (int i = 0; i < batch.count; i++)
            sum += outcomes[i];
        if (budget && !budget_spend(budget, batch.count))
            break;
    }
    return playouts > 0 ? (double)sum / playouts : 0;
}

static void mean_places(int playouts, struct referee_case position, struct budget *budget,
                        double values[MAX_SEATS])
{
    const struct variant *variant = position.variant;
    int seats = variant->players;
    struct rng rng = rng_seeded(position.seed);
    int64_t places[MAX_SEATS] = {0};
    for (int done = 0; done < playouts && (!budget || budget_spend(budget, 1)); done++) {
        double payoffs[MAX_SEATS];
        playout_payoffs(variant, position.state, &rng, payoffs);
        for (int seat = 0; seat < seats; seat++)
            places[seat] += payoff_places(payoffs, seats, seat);
    }
    for (int seat = 0; seat < seats; seat++)
        values[seat] = seats > 1 ? (double)places[seat] / ((double)playouts * (seats - 1)) - 1 : 0;
}

void referee_values(const struct referee *referee, struct referee_case position,
                    struct budget *budget, double values[MAX_SEATS])
{
    const struct variant *variant = position.variant;
    int player = variant->steps.player(variant->rules, position.state);
    if (player == PLAYER_FAILED) {
        memset(values, 0, MAX_SEATS * sizeof *values);
    } else if (player != PLAYER_NONE && goes_by_score(variant)) {
        score_values(position, values);
    } else if (variant->more->payoffs) {
        mean_places(player == PLAYER_NONE ? 1 : referee->playouts, position, budget, values);
    } else {
        values[0] = player == PLAYER_NONE ? variant->steps.outcome(variant->rules, position.state)
                                          : mean_outcome(referee->playouts, position, budget);
        values[1] = -values[0];
    }
}

double referee_value(const struct referee *referee, struct referee_case position,
                     struct budget *budget)
{
    double values[MAX_SEATS] = {0};
    referee_values(referee, position, budget, values);
    return values[0];
}

bool referee_turn_is_over(const struct variant *variant, int mover, int next)
{
    return next < 0 || (next != mover && (!variant->simultaneous || mover == variant->players - 1));
}

bool referee_judge_lead(const struct referee *referee, struct referee_case position,
                        const double *values, struct lead *lead)
{
    const struct variant *variant = position.variant;
    double points[MAX_SEATS] = {0};
    bool scored = goes_by_score(variant) && !position.has_own_value;
    if (scored)
        variant->steps.score(variant->rules, position.state, points);
    const double *standing = scored ? points : values;
    double gap = scored ? 0 : 2 * referee->margin;
    int leader = lead->leader;
    for (int seat = 0; seat < variant->players; seat++)
        if (standing[seat] - best_of_others(standing, variant->players, seat) > gap)
            leader = seat;
    bool swing = lead->leader != PLAYER_NONE && leader != lead->leader;
    lead->leader = leader;
    lead->swings += swing;
    return swing;
}
