#include "tourney/concepts/referee.h"

#include "engines/play/light_playout.h"

/* The budget is polled between batches. Values depend on this size. */
enum { PLAYOUT_BATCH = 256 };

/* In a game that has light playouts, as Go does, the count of an unfinished board says little. */
static bool goes_by_score(const struct variant *variant)
{
    return variant->steps.score && !variant->more->light_playouts;
}

static double points_ahead(struct referee_case position)
{
    double points[2] = {0, 0};
    position.variant->steps.score(position.variant->rules, position.state, points);
    return points[0] - points[1];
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

double referee_value(const struct referee *referee, struct referee_case position,
                     struct budget *budget)
{
    const struct variant *variant = position.variant;
    int player = variant->steps.player(variant->rules, position.state);
    if (player == PLAYER_NONE)
        return variant->steps.outcome(variant->rules, position.state);
    if (player == PLAYER_FAILED)
        return 0;
    if (!goes_by_score(variant))
        return mean_outcome(referee->playouts, position, budget);
    double value = points_ahead(position) / variant->score_scale;
    return value > 1 ? 1 : value < -1 ? -1 : value;
}

bool referee_turn_is_over(const struct variant *variant, int mover, int next)
{
    return next < 0 || (next != mover && (!variant->simultaneous || mover == 1));
}

bool referee_judge_lead(const struct referee *referee, struct referee_case position, double value,
                        struct lead *lead)
{
    bool scored = goes_by_score(position.variant) && !position.has_own_value;
    double ahead = scored ? points_ahead(position) : value;
    double margin = scored ? 0 : referee->margin;
    int leader = ahead > margin ? 0 : ahead < -margin ? 1 : lead->leader;
    bool swing = lead->leader != PLAYER_NONE && leader != lead->leader;
    lead->leader = leader;
    lead->swings += swing;
    return swing;
}
