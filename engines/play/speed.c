#include "engines/play/speed.h"

#include "base/clock.h"
#include "engines/play/light_playout.h"
#include "engines/play/trial.h"

/* Reading the CPU clock is a system call, so the work between two readings grows until it takes a
 * few hundredths of the time. */
struct stopwatch {
    double began, limit, elapsed;
    int64_t stride;
};

enum { READINGS = 40 };

static struct stopwatch stopwatch_start(double seconds)
{
    return (struct stopwatch){.began = clock_cpu(), .limit = seconds, .stride = 1};
}

/* `outside` is CPU time that other processes have used since the start. */
static bool stopwatch_has_time(struct stopwatch *watch, double outside)
{
    double before = watch->elapsed;
    watch->elapsed = clock_cpu() - watch->began + outside;
    if (watch->elapsed - before < watch->limit / READINGS)
        watch->stride *= 2;
    return watch->elapsed < watch->limit;
}

static double single_rate(const struct variant *variant, const void *start, double seconds)
{
    struct rng rng = rng_seeded(1);
    struct stopwatch watch = stopwatch_start(seconds);
    int64_t played = 0;
    do {
        double payoffs[MAX_SEATS];
        for (int64_t i = 0; i < watch.stride; i++, played++)
            if (variant->more->payoffs)
                playout_payoffs(variant, start, &rng, payoffs);
            else
                playout_one(variant, start, &rng);
    } while (stopwatch_has_time(&watch, 0));
    return (double)played / watch.elapsed;
}

typedef void batch_player(const struct variant *, const void *state, const struct playouts *);

static double batch_rate(batch_player *play, const struct variant *variant, const void *start,
                         double seconds)
{
    int8_t outcomes[SPEED_BATCH];
    struct playouts batch = {.count = SPEED_BATCH, .outcomes = outcomes};
    struct stopwatch watch = stopwatch_start(seconds);
    int64_t played = 0;
    do {
        for (int64_t i = 0; i < watch.stride; i++, played += batch.count) {
            batch.seed = hash_join(1, played);
            play(variant, start, &batch);
        }
    } while (stopwatch_has_time(&watch, 0));
    return (double)played / watch.elapsed;
}

bool speed_of_playouts(const struct variant *variant, double seconds, struct playout_speed *speed,
                       struct error *error)
{
    struct pool pool = {0};
    struct budget budget = {0};
    struct failure_trap trap;
    const void *start = variant_new_state(variant, &pool);
    failure_trap_open(&trap, variant, &pool);
    failure_trap_begin(&trap, NULL, &budget);
    speed->single = single_rate(trap.variant, start, seconds);
    speed->batch = speed->single; /* playouts that give payoffs come one at a time */
    if (!trap.failed && !variant->more->payoffs)
        speed->batch = batch_rate(playout_many, trap.variant, start, seconds);
    speed->light = 0;
    if (!trap.failed && variant->more->light_playouts)
        speed->light = batch_rate(light_playout_many, trap.variant, start, seconds);
    failure_trap_end(&trap);
    bool is_sound = failure_trap_is_clear(&trap, error);
    pool_free(&pool);
    return is_sound;
}

struct self_play {
    struct trial trial;
    struct trial_terms terms;
    int64_t trials;
    struct budget budget;
    struct agent_speed totals;
    double outside_cpu_seconds;
};

static bool play_trial(struct self_play *play, struct error *error)
{
    struct trial *trial = &play->trial;
    trial_start(trial, &play->terms, play->trials++);
    if (trial_play(trial, &play->budget, error) != TRIAL_FINISHED)
        return false;
    for (int seat = 0; seat < trial->seating.seats; seat++) {
        play->totals.simulations += (double)trial->efforts[seat].playouts;
        play->totals.nodes += (double)trial->efforts[seat].nodes;
        play->totals.moves += (double)trial->efforts[seat].choices;
        play->outside_cpu_seconds += trial->efforts[seat].outside_cpu_seconds;
    }
    return trial->end <= END_RESIGNED ||
           error_fail(error, "%s forfeited: %s", play->terms.agents[0]->spec,
                      trial->reason ? trial->reason : "it gave no reason");
}

bool speed_of_agents(const struct variant *variant, struct agent *const agents[MAX_SEATS],
                     double seconds, struct agent_speed *speed, struct error *error)
{
    struct self_play play = {.terms = {.max_plies = PLAYOUT_PLY_CAP, .is_untimed = true}};
    memcpy(play.terms.agents, agents, sizeof play.terms.agents);
    trial_open(&play.trial, variant);
    struct stopwatch watch = stopwatch_start(seconds);
    bool played = true;
    do {
        for (int64_t i = 0; i < watch.stride && played; i++)
            played = play_trial(&play, error);
    } while (stopwatch_has_time(&watch, play.outside_cpu_seconds) && played);
    trial_close(&play.trial);
    *speed = play.totals;
    speed->simulations /= watch.elapsed;
    speed->nodes /= watch.elapsed;
    speed->moves /= watch.elapsed;
    return played;
}
