#include "engines/sentry.h"

#include "engines/playout.h"

/* A step is handed nothing but the game's rules, and a plugin's agent may look into those, so they
 * cannot be swapped for the sentry. It is found here instead, from sentry_begin to sentry_end,
 * also by any threads that such an agent starts. */
static struct sentry *current;

void playout_report_failure(void)
{
    if (current)
        current->suspicious = true;
}

static int guarded_apply(const void *rules, void *state, move_t move)
{
    struct sentry *sentry = current;
    int player = sentry->own.apply(rules, state, move);
    if (player == PLAYER_FAILED && !sentry->failed) {
        sentry->failed = true;
        memcpy(sentry->state, state, sentry->variant->state_size);
        sentry->budget->expired = true;
        sentry->budget->countdown = 0;
    }
    return player;
}

/* A game's own playouts keep their states to themselves. Where one failed, the plain loop goes the
 * same way again, through guarded_apply. This is the variant for that. */
static struct variant without_own_playouts(struct sentry *sentry)
{
    struct variant plain = *sentry->variant;
    plain.steps.playout = NULL;
    plain.steps.playouts = NULL;
    plain.steps.traced_playouts = NULL;
    sentry->suspicious = false;
    return plain;
}

static int guarded_playout(const void *rules, const void *state, struct rng *rng)
{
    struct sentry *sentry = current;
    if (sentry->failed)
        return 0;
    struct rng before = *rng;
    int outcome = sentry->own.playout(rules, state, rng);
    if (sentry->suspicious) {
        struct variant plain = without_own_playouts(sentry);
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

void sentry_open(struct sentry *sentry, const struct variant *variant, struct pool *pool)
{
    *sentry = (struct sentry){0};
    if (!variant->steps.failure)
        return;
    sentry->variant = (struct variant *)variant;
    sentry->state = variant_new_state(variant, pool);
}

void sentry_begin(struct sentry *sentry, struct budget *budget)
{
    if (!sentry->variant)
        return;
    struct game_steps *steps = &sentry->variant->steps;
    sentry->failed = sentry->suspicious = false;
    sentry->own = *steps;
    sentry->budget = budget;
    steps->apply = guarded_apply;
    steps->playout = steps->playout ? guarded_playout : NULL;
    steps->playouts = steps->playouts ? guarded_playouts : NULL;
    steps->traced_playouts = steps->traced_playouts ? guarded_traced_playouts : NULL;
    current = sentry;
}

void sentry_end(struct sentry *sentry)
{
    if (!sentry->variant)
        return;
    sentry->variant->steps = sentry->own;
    sentry->budget->expired = false;
    current = NULL;
}

bool sentry_is_clear(const struct sentry *sentry, struct error *error)
{
    if (!sentry->failed)
        return true;
    variant_failure(sentry->variant, sentry->state, error);
    error->bad_input = false;
    return error_append(error, " (met while looking ahead)");
}
