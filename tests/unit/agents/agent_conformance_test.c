/* What every algorithm of the registry must do, with each of its switches, on every kind of game.
 */
#include "base/clock.h"
#include "tests/support/sitting.h"

#include <math.h>
#include <string.h>

static const char *const games[] = {
    "connect4:width=5,height=4",
    "reversi:size=4",
    "hex:size=4,swap=true",
    "kalah:pits=3,seeds=2",
    "pig:target=12",
    "pig:target=12,players=3",
    "kuhn:players=3",
    "goofspiel:cards=3",
    "hearts",
    "slide:scramble=6",
    "thicket:chance=true",
    "thicket:moves=300,layers=3",
    "thicket:players=1,chance=true",
    "thicket:players=1,loops=true",
    "tetris",
};

/* Their searches would go on for a long time. */
static const char *const large_games[] = {
    "connect4:width=9",
    "thicket:chance=true,layers=60,moves=9,places=1000000",
    "slide:width=4,height=4,tiles=0 15 14 13 12 11 10 9 8 7 6 5 4 3 1 2",
};

enum { MOST_PLIES = 24 };

typedef void check_t(struct sitting *sitting, struct agent *agent);

static bool has_param(const struct about *about, const char *name)
{
    for (int i = 0; i < about->param_count; i++)
        if (strcmp(about->params[i].name, name) == 0)
            return true;
    return false;
}

/* Those of `settings` that the algorithm takes. */
static const char *spec_with(struct pool *pool, const struct about *about, const char *settings)
{
    struct spec spec;
    struct error error;
    require_ok(spec_parse(&spec, pool, pool_format(pool, "%s:%s", about->name, settings), &error),
               error);
    for (int i = spec.count - 1; i >= 0; i--)
        if (!has_param(about, spec.settings[i].key))
            spec_remove(&spec, spec.settings[i].key);
    return spec_text(&spec);
}

/* An algorithm may refuse a variant, with a reason. */
static bool check_spec(struct sitting *sitting, const char *spec, check_t *check)
{
    struct error error = {0};
    struct agent *agent = agent_open(&sitting->registry, spec, sitting->variant, &error);
    if (!agent) {
        assert_true(error.bad_input);
        assert_contains(error.message, " on ");
        return false;
    }
    check(sitting, agent);
    agent_close(agent);
    return true;
}

static int check_algorithm(struct sitting *sitting, const struct about *about, const char *settings,
                           check_t *check)
{
    struct pool *pool = &sitting->registry.pool;
    int checked = check_spec(sitting, spec_with(pool, about, settings), check);
    for (int i = 0; i < about->param_count; i++) {
        const struct param *param = &about->params[i];
        if (param->type != PARAM_TYPE_BOOL)
            continue;
        const char *flipped =
            pool_format(pool, "%s,%s=%d", settings, param->name, param->number == 0);
        checked += check_spec(sitting, spec_with(pool, about, flipped), check);
    }
    return checked;
}

static void check_all(const char *const *specs, int count, const char *settings, check_t *check)
{
    for (int game = 0; game < count; game++) {
        struct sitting sitting;
        sitting_open(&sitting, "%s", specs[game]);
        int checked = 0;
        for (int i = 0; i < sitting.registry.counts[ENGINE_ALGORITHM]; i++) {
            const struct about *about = sitting.registry.entries[ENGINE_ALGORITHM][i].about;
            if (strcmp(about->name, "external") != 0 && strcmp(about->name, "python") != 0)
                checked += check_algorithm(&sitting, about, settings, check);
        }
        assert_true(checked >= (sitting.variant->more->payoffs ? 7 : 9));
        sitting_close(&sitting);
    }
}

/* Plays the agent against random moves, and returns a hash of all that it answered. */
static uint64_t play_trial(struct sitting *sitting, struct agent *agent, uint64_t seed)
{
    struct trial *trial = &sitting->trial;
    bool second = sitting->variant->players == 2 && seed % 2;
    struct rng rng = rng_seeded(seed);
    uint64_t hash = 0;
    int most_plies = sitting->variant->simultaneous ? 4 : MOST_PLIES;
    trial_start_with(trial, agent, second);
    while (trial->player >= PLAYER_CHANCE && trial->plies < most_plies) {
        if (trial->player != second) {
            trial_apply(trial, trial_draw(trial, &rng));
            continue;
        }
        struct choice choice = trial_ask(trial, &rng, &sitting->budget);
        require(choice.end == END_RULES, "%s on %s: %s", agent->spec, sitting->variant->spec,
                choice.reason);
        assert_false(fabs(choice.value) > 1);
        assert_true(!choice.proven || choice.value == round(choice.value));
        hash = hash_join(hash_join(hash, choice.move), (uint64_t)(choice.nodes + choice.playouts));
        trial_apply(trial, choice.move);
    }
    return hash;
}

static void check_independence(struct sitting *sitting, struct agent *agent)
{
    assert_false(agent->unrepeatable);
    uint64_t fresh = play_trial(sitting, agent, 1);
    play_trial(sitting, agent, 2);
    require(play_trial(sitting, agent, 1) == fresh, "%s on %s remembers an earlier trial",
            agent->spec, sitting->variant->spec);
}

TEST(agents_play_legal_moves_that_depend_on_the_trial_alone)
{
    check_all(games, COUNT_OF(games) - 1, "playouts=60,nodes=200", check_independence);
    check_all(games + COUNT_OF(games) - 1, 1, "playouts=3,nodes=20", check_independence);
}

static bool stop_at_third_pulse(void *context)
{
    return ++*(int *)context < 3;
}

static bool searches(const struct agent *agent)
{
    return has_param(&agent->algorithm->about, "ms");
}

static void check_stop(struct sitting *sitting, struct agent *agent)
{
    int pulses = 0;
    sitting->budget = (struct budget){.pulse = stop_at_third_pulse, .context = &pulses};
    sitting_ask_agent(sitting, agent);
    require(sitting->budget.stopped || !searches(agent), "%s never polled", agent->spec);
    /* A stop that was asked for before the move holds too. */
    sitting_ask_agent(sitting, agent);
}

TEST(agents_obey_a_stop_and_still_move)
{
    check_all(large_games, COUNT_OF(large_games), "playouts=1e9,nodes=1e12,keep_own=1", check_stop);
}

static void check_clock(struct sitting *sitting, struct agent *agent)
{
    double start = clock_cpu();
    sitting_ask_agent(sitting, agent);
    assert_int_equal(agent->unrepeatable, searches(agent));
    require(clock_cpu() - start >= 0.002 || !searches(agent), "%s kept to its count", agent->spec);
}

TEST(ms_replaces_the_counted_budget)
{
    check_all(large_games, 1, "playouts=1,nodes=1,ms=2,keep_own=1", check_clock);
    check_all(large_games + 2, 1, "playouts=1,nodes=1,ms=2,keep_own=1", check_clock);
}

static void check_cap(struct sitting *sitting, struct agent *agent)
{
    if (has_param(&agent->algorithm->about, "memory"))
        assert_true(sitting_ask_agent(sitting, agent).nodes > 0);
}

TEST(agents_move_at_the_memory_cap)
{
    static const char *const cheap_playouts[] = {"thicket:layers=8,moves=12,places=1000000"};
    check_all(cheap_playouts, 1, "memory=1,playouts=60000,nodes=200000", check_cap);
    check_all(large_games + 2, 1, "memory=1,playouts=1,nodes=200000", check_cap);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_play_legal_moves_that_depend_on_the_trial_alone),
        cmocka_unit_test(agents_obey_a_stop_and_still_move),
        cmocka_unit_test(ms_replaces_the_counted_budget),
        cmocka_unit_test(agents_move_at_the_memory_cap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
