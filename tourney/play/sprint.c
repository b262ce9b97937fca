#include "tourney/play/sprint.h"

#include <string.h>

enum { LONGEST_TRIAL = 512, LARGEST_STATE = 1024 };

/* A trial in progress. */
struct lane {
    struct rng rngs[2];
    void *state;
    move_t *moves;
    struct sprint_result *result;
    int player, length, by_second;
};

bool sprint_suits(const struct variant *variant, const struct trial_terms *terms)
{
    return trial_is_all_random(terms) && !variant->has_chance &&
           variant->state_size <= LARGEST_STATE && !trial_has_opening(terms);
}

static void *state_of(const struct sprint *sprint, int index)
{
    return sprint->states + (size_t)index * variant_state_stride(sprint->variant);
}

void sprint_open(struct sprint *sprint, const struct variant *variant)
{
    *sprint = (struct sprint){.variant = variant};
    sprint->results = pool_alloc(&sprint->pool, SPRINT_TRIALS, sizeof *sprint->results);
    sprint->states = pool_alloc(&sprint->pool, SPRINT_TRIALS, variant_state_stride(variant));
    for (int i = 0; i < SPRINT_LANES; i++)
        sprint->moves[i] = variant_new_moves(variant, &sprint->pool);
}

void sprint_close(struct sprint *sprint)
{
    pool_free(&sprint->pool);
    *sprint = (struct sprint){0};
}

static inline void lane_start(struct lane *lane, const struct sprint *sprint, uint64_t stream,
                              int index, int player)
{
    int64_t number = sprint->first + index;
    trial_seed_players(lane->rngs, stream, number, trial_first_side(sprint->variant, number));
    lane->state = state_of(sprint, index);
    lane->result = &sprint->results[index];
    lane->player = player;
    lane->length = 0;
    lane->by_second = 0;
}

/* False once the lane's trial is over. */
static inline bool lane_step(struct lane *lane, const struct game_steps *steps, const void *rules,
                             int longest)
{
    uint32_t count = (uint32_t)steps->legal(rules, lane->state, lane->moves);
    move_t move = lane->moves[rng_below(&lane->rngs[lane->player], count)];
    lane->by_second += lane->player;
    lane->player = steps->apply(rules, lane->state, move);
    if (++lane->length < longest && lane->player >= 0)
        return true;
    *lane->result =
        (struct sprint_result){lane->length, lane->by_second, lane->player == PLAYER_NONE};
    return false;
}

void sprint_play(struct sprint *sprint, const struct trial_terms *terms, int64_t first, int count)
{
    const struct game_steps *steps = &sprint->variant->steps;
    const void *rules = sprint->variant->rules;
    int longest = terms->max_plies < LONGEST_TRIAL ? terms->max_plies : LONGEST_TRIAL;
    sprint->first = first;
    for (int i = 0; i < count; i++) {
        steps->start(rules, state_of(sprint, i));
        sprint->results[i].finished = false;
    }
    int opener = steps->player(rules, sprint->states);
    if (opener < 0 || longest < 1)
        return;

    struct lane lanes[SPRINT_LANES];
    int started = 0;
    for (; started < SPRINT_LANES; started++) {
        lanes[started].moves = sprint->moves[started];
        lane_start(&lanes[started], sprint, terms->stream, started, opener);
    }
    struct lane *last = &lanes[SPRINT_LANES - 1];
    for (struct lane *lane = lanes;; lane = lane >= last ? lanes : lane + 1) {
        if (lane_step(lane, steps, rules, longest))
            continue;
        if (started < count)
            lane_start(lane, sprint, terms->stream, started++, opener);
        else if (last > lanes)
            *lane = *last--;
        else
            return;
    }
}

bool sprint_take(const struct sprint *sprint, int64_t number, struct trial *trial)
{
    const struct variant *variant = sprint->variant;
    int index = (int)(number - sprint->first);
    const struct sprint_result *result = &sprint->results[index];
    if (!result->finished)
        return false;
    trial_begin(trial, number);
    trial->table.plies = result->length;
    trial->efforts[0].choices = result->length - result->by_second;
    trial->efforts[1].choices = result->by_second;
    trial->outcome = variant->steps.outcome(variant->rules, state_of(sprint, index));
    if (variant->steps.score || variant->steps.measure)
        memcpy(trial->table.state, state_of(sprint, index), variant->state_size);
    return true;
}
