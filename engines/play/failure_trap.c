#include "engines/play/failure_trap.h"

#include "engines/api/playout.h"

/* A step is handed nothing but the game's rules, and a plugin's agent may look into those, so they
 * cannot be swapped for the trap. It is found here instead, from failure_trap_begin to
 * failure_trap_end, also by any threads that such an agent starts. */
static struct failure_trap *current;

void playout_report_failure(void)
{
    if (current)
        current->suspicious = true;
}

static int guarded_apply(const void *rules, void *state, move_t move)
{
    struct failure_trap *trap = current;
    int player = trap->own.apply(rules, state, move);
    if (player == PLAYER_FAILED && !trap->failed) {
        trap->failed = true;
        memcpy(trap->state, state, trap->variant->state_size);
        trap->budget->expired = true;
        trap->budget->countdown = 0;
    }
    return player;
}

/* A game's own playouts keep their states to themselves. Where one failed, the plain loop goes the
 * same way again, through guarded_apply. This is the variant for that. */
static struct variant without_own_playouts(struct failure_trap *trap)
{
    struct variant plain = *trap->variant;
    plain.steps.playout = NULL;
    plain.steps.playouts = NULL;
    plain.steps.traced_playouts = NULL;
    trap->suspicious = false;
    return plain;
}

static int guarded_playout(const void *rules, const void *state, struct rng *rng)
{
    struct failure_trap *trap = current;
    if (trap->failed)
        return 0;
    struct rng before = *rng;
    int outcome = trap->own.playout(rules, state, rng);
    if (trap->suspicious) {
        struct variant plain = without_own_playouts(trap);
        playout_one(&plain, state, &before);
    }
    return outcome;
}

static void check_batch(const void *state, const struct playouts *batch)
{
    if (!current->suspicious || current->failed)
        return;
    struct variant plain = without_own_playouts(current);
    playout_many(&plain, state, batch);
}

static void guarded_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    current->own.playouts(rules, state, batch);
    check_batch(state, batch);
}

static void guarded_traced_playouts(const void *rules, const void *state,
                                    const struct playouts *batch)
{
    current->own.traced_playouts(rules, state, batch);
    check_batch(state, batch);
}

void failure_trap_open(struct failure_trap *trap, const struct variant *variant, struct pool *pool)
{
    *trap = (struct failure_trap){0};
    if (!variant->steps.failure)
        return;
    trap->variant = (struct variant *)variant;
    trap->state = variant_new_state(variant, pool);
}

void failure_trap_begin(struct failure_trap *trap, struct budget *budget)
{
    if (!trap->variant)
        return;
    struct game_steps *steps = &trap->variant->steps;
    trap->failed = trap->suspicious = false;
    trap->own = *steps;
    trap->budget = budget;
    steps->apply = guarded_apply;
    steps->playout = steps->playout ? guarded_playout : NULL;
    steps->playouts = steps->playouts ? guarded_playouts : NULL;
    steps->traced_playouts = steps->traced_playouts ? guarded_traced_playouts : NULL;
    current = trap;
}

void failure_trap_end(struct failure_trap *trap)
{
    if (!trap->variant)
        return;
    trap->variant->steps = trap->own;
    trap->budget->expired = false;
    current = NULL;
}

bool failure_trap_is_clear(const struct failure_trap *trap, struct error *error)
{
    if (!trap->failed)
        return true;
    variant_failure(trap->variant, trap->state, error);
    error->bad_input = false;
    return error_append(error, " (met while looking ahead)");
}
