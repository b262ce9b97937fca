#include "engines/play/failure_trap.h"

#include "engines/api/playout.h"

#include <stdatomic.h>

/* A step is handed nothing but the game's rules, and a plugin's agent may look into those, so they
 * cannot be swapped for the trap. Each thread finds the trap that it has set here instead. A thread
 * that an agent starts has set none, and takes the latest: so such an agent cannot share its
 * process with a second trial in play. */
static _Thread_local struct failure_trap *of_this_thread;
static struct failure_trap *_Atomic latest;

static struct failure_trap *current_trap(void)
{
    return of_this_thread ? of_this_thread : latest;
}

void playout_report_failure(void)
{
    struct failure_trap *trap = current_trap();
    if (trap)
        trap->suspicious = true;
}

static int guarded_apply(const void *rules, void *state, move_t move)
{
    struct failure_trap *trap = current_trap();
    int player = trap->shared->steps.apply(rules, state, move);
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
    struct variant plain = *trap->watched;
    plain.steps.playout = NULL;
    plain.steps.playouts = NULL;
    plain.steps.traced_playouts = NULL;
    trap->suspicious = false;
    return plain;
}

static int guarded_playout(const void *rules, const void *state, struct rng *rng)
{
    struct failure_trap *trap = current_trap();
    if (trap->failed)
        return 0;
    struct rng before = *rng;
    int outcome = trap->shared->steps.playout(rules, state, rng);
    if (trap->suspicious) {
        struct variant plain = without_own_playouts(trap);
        playout_one(&plain, state, &before);
    }
    return outcome;
}

static void check_batch(const void *state, const struct playouts *batch)
{
    struct failure_trap *trap = current_trap();
    if (!trap->suspicious || trap->failed)
        return;
    struct variant plain = without_own_playouts(trap);
    playout_many(&plain, state, batch);
}

static void guarded_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    current_trap()->shared->steps.playouts(rules, state, batch);
    check_batch(state, batch);
}

static void guarded_traced_playouts(const void *rules, const void *state,
                                    const struct playouts *batch)
{
    current_trap()->shared->steps.traced_playouts(rules, state, batch);
    check_batch(state, batch);
}

struct variant *failure_trap_copy(const struct variant *variant, struct pool *pool)
{
    if (!variant->steps.failure)
        return NULL;
    struct variant *copy = pool_alloc(pool, 1, sizeof *copy);
    *copy = *variant;
    return copy;
}

void failure_trap_open(struct failure_trap *trap, const struct variant *variant, struct pool *pool)
{
    struct variant *copy = failure_trap_copy(variant, pool);
    *trap = (struct failure_trap){.variant = copy ? copy : variant,
                                  .state = copy ? variant_new_state(variant, pool) : NULL,
                                  .shared = variant,
                                  .own_copy = copy};
}

void failure_trap_begin(struct failure_trap *trap, struct variant *copy, struct budget *budget)
{
    if (!trap->own_copy)
        return;
    trap->watched = copy ? copy : trap->own_copy;
    trap->failed = trap->suspicious = false;
    trap->budget = budget;
    struct game_steps *steps = &trap->watched->steps;
    steps->apply = guarded_apply;
    steps->playout = steps->playout ? guarded_playout : NULL;
    steps->playouts = steps->playouts ? guarded_playouts : NULL;
    steps->traced_playouts = steps->traced_playouts ? guarded_traced_playouts : NULL;
    latest = of_this_thread = trap;
}

void failure_trap_end(struct failure_trap *trap)
{
    if (!trap->own_copy)
        return;
    trap->watched->steps = trap->shared->steps;
    trap->budget->expired = false;
    of_this_thread = NULL;
    atomic_compare_exchange_strong(&latest, &trap, NULL);
}

bool failure_trap_is_clear(const struct failure_trap *trap, struct error *error)
{
    if (!trap->failed)
        return variant_is_sound(trap->variant, error);
    variant_failure(trap->variant, trap->state, error);
    error->bad_input = false;
    return error_append(error, " (met while looking ahead)");
}
