#include "engines/play/speed.h"

#include "base/clock.h"
#include "engines/api/playout.h"
#include "engines/play/table.h"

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
        for (int64_t i = 0; i < watch.stride; i++, played++)
            playout_one(variant, start, &rng);
    } while (stopwatch_has_time(&watch, 0));
    return (double)played / watch.elapsed;
}

static double batch_rate(const struct variant *variant, const void *start, double seconds)
{
    int8_t outcomes[SPEED_BATCH];
    struct playouts batch = {.count = SPEED_BATCH, .outcomes = outcomes};
    struct stopwatch watch = stopwatch_start(seconds);
    int64_t played = 0;
    do {
        for (int64_t i = 0; i < watch.stride; i++, played += batch.count) {
            batch.seed = hash_join(1, played);
            playout_many(variant, start, &batch);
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
    failure_trap_begin(&trap, &budget);
    speed->single = single_rate(variant, start, seconds);
    speed->batch = trap.failed ? 0 : batch_rate(variant, start, seconds);
    failure_trap_end(&trap);
    bool is_sound = failure_trap_is_clear(&trap, error);
    pool_free(&pool);
    return is_sound;
}

struct self_play {
    struct game_table table;
    struct rng rng;
    struct budget budget;
    struct agent_speed totals;
    double outside_cpu_seconds;
};

static bool play_game(struct self_play *play, struct agent *seats[2], struct error *error)
{
    struct game_table *table = &play->table;
    game_table_start(table, seats[0], seats[1]);
    while (table->player >= PLAYER_CHANCE && table->plies < PLAYOUT_PLY_CAP) {
        if (table->player == PLAYER_CHANCE) {
            game_table_apply(table, game_table_draw(table, &play->rng));
            continue;
        }
        struct choice choice = game_table_ask(table, &play->rng, &play->budget);
        play->totals.simulations += (double)choice.playouts;
        play->totals.nodes += (double)choice.nodes;
        play->totals.moves++;
        play->outside_cpu_seconds += choice.outside_cpu_seconds;
        if (choice.end == END_RESIGNED)
            return true;
        if (choice.end != END_RULES)
            return error_fail(error, "%s forfeited: %s", seats[table->player]->spec,
                              choice.reason ? choice.reason : "it gave no reason");
        game_table_apply(table, choice.move);
    }
    return table->player != PLAYER_FAILED || variant_failure(table->variant, table->state, error);
}

bool speed_of_agents(struct agent *seats[2], double seconds, struct agent_speed *speed,
                     struct error *error)
{
    struct pool pool = {0};
    struct self_play play = {.rng = rng_seeded(1)};
    game_table_open(&play.table, seats[0]->variant, &pool);
    struct stopwatch watch = stopwatch_start(seconds);
    bool played = true;
    do {
        for (int64_t i = 0; i < watch.stride && played; i++)
            played = play_game(&play, seats, error);
    } while (stopwatch_has_time(&watch, play.outside_cpu_seconds) && played);
    pool_free(&pool);
    *speed = play.totals;
    speed->simulations /= watch.elapsed;
    speed->nodes /= watch.elapsed;
    speed->moves /= watch.elapsed;
    return played;
}
