#include "engines/api/playout.h"

uint32_t playout_log2(uint32_t count)
{
    /* The whole part, then a polynomial for the rest: exact at powers of two, and within 3e-4. */
    int whole = 31 - __builtin_clz(count | 1);
    double x = (double)count / (double)(1U << whole) - 1;
    double fraction = x + x * (1 - x) * (0.43807 + x * (-0.23669 + x * 0.08031));
    return (uint32_t)((whole + fraction) * LOG_BRANCHING_ONE + 0.5);
}

static struct playout_loop loop_of(const struct variant *variant)
{
    const struct game_steps *steps = &variant->steps;
    return (struct playout_loop){steps->player,  steps->legal,  steps->apply,
                                 steps->outcome, steps->weight, variant->state_size};
}

static bool is_running(const struct variant *variant, const void *state)
{
    return variant->steps.player(variant->rules, state) >= PLAYER_CHANCE;
}

static int plain_playout(const struct variant *variant, const void *state, struct rng *rng)
{
    _Alignas(STATE_ALIGNMENT) char scratch[variant_state_stride(variant)];
    move_t moves[variant->max_moves + MOVE_SLACK];
    memcpy(scratch, state, variant->state_size);
    return playout_loop_run(loop_of(variant), variant->rules, scratch, moves, rng, NULL, 0);
}

int playout_one(const struct variant *variant, const void *state, struct rng *rng)
{
    if (variant->steps.playout && is_running(variant, state))
        return variant->steps.playout(variant->rules, state, rng);
    return plain_playout(variant, state, rng);
}

void playout_payoffs(const struct variant *variant, const void *state, struct rng *rng,
                     double payoffs[MAX_SEATS])
{
    if (!variant->more->payoffs && !variant->more->finish) {
        payoffs[0] = playout_one(variant, state, rng);
        payoffs[1] = -payoffs[0];
        return;
    }
    _Alignas(STATE_ALIGNMENT) char scratch[variant_state_stride(variant)];
    int player = PLAYER_FAILED;
    if (variant->more->finish && is_running(variant, state)) {
        struct rng before = *rng;
        memcpy(scratch, state, variant->state_size);
        player = variant->more->finish(variant->rules, scratch, rng);
        /* The plain loop then goes the same way, so that the failure trap sees it. */
        if (player == PLAYER_FAILED)
            *rng = before;
    }
    if (player == PLAYER_FAILED) {
        move_t moves[variant->max_moves + MOVE_SLACK];
        memcpy(scratch, state, variant->state_size);
        player = playout_loop_finish(loop_of(variant), variant->rules, scratch, moves, rng);
    }
    if (player == PLAYER_NONE)
        variant_payoffs(variant, scratch, payoffs);
    for (int seat = 0; seat < variant->players && player != PLAYER_NONE; seat++)
        payoffs[seat] = variant->payoff_range.even;
}

void playout_many(const struct variant *variant, const void *state, const struct playouts *batch)
{
    const struct game_steps *steps = &variant->steps;
    bool running = is_running(variant, state);
    if (running && steps->playouts && !(batch->extras & ~steps->playout_extras)) {
        steps->playouts(variant->rules, state, batch);
    } else if (running && steps->playout && !batch->extras) {
        for (int i = 0; i < batch->count; i++) {
            struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)i));
            batch->outcomes[i] = (int8_t)steps->playout(variant->rules, state, &rng);
        }
    } else if (running && steps->traced_playouts) {
        steps->traced_playouts(variant->rules, state, batch);
    } else {
        _Alignas(STATE_ALIGNMENT) char scratch[variant_state_stride(variant)];
        move_t moves[variant->max_moves + MOVE_SLACK];
        playout_loop_batch(loop_of(variant), variant->rules, state, scratch, moves, batch);
    }
}
