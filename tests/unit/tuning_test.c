#include "tests/support/landscapes.h"
#include "tests/support/league.h"
#include "tests/support/planning.h"
#include "tourney/tuning/tuning.h"

#include <math.h>

#define SETTING "games = (\"toy\"); agents = (\"mock\", \"random\");\n"

TEST(the_search_comes_close_to_known_optima)
{
    /* In Elo, after 20,000 trials, in the order of the landscapes. */
    const double allowed[] = {2, 7, 2, 2, 8, 8, 30};
    for (int i = 0; i < COUNT_OF(allowed); i++) {
        const struct landscape *landscape = landscape_at(i);
        int runs = landscape->dimensions > 5 ? 1 : 8;
        double sum = 0;
        for (int run = 0; run < runs; run++)
            sum += landscape_shortfall(landscape, 20000, (uint64_t)run);
        require(sum / runs <= allowed[i], "%s: short by %g Elo", landscape->name, sum / runs);
    }
}

TEST(an_exact_quadratic_is_recovered)
{
    struct observation seen[200];
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < COUNT_OF(seen); i++) {
        double x = 2 * rng_unit(&rng) - 1;
        double y = 2 * rng_unit(&rng) - 1;
        seen[i] =
            (struct observation){{{x, y}}, 1e6 + 3 * x - y - 2 * x * x + y * y + 4 * x * y, 1};
    }
    struct surface surface = surface_fit((struct evidence){seen, COUNT_OF(seen), 2});
    assert_near(surface.slope[0], 3, 0.01);
    assert_near(surface.slope[1], -1, 0.01);
    assert_near(surface.bend[0][0], -2, 0.01);
    assert_near(surface.bend[1][1], 1, 0.01);
    assert_near(surface.bend[0][1], 2, 0.01);
}

TEST(values_that_are_all_alike_move_nothing)
{
    struct search search = search_open(1, (struct point){{0.25}}, 100);
    for (int i = 0; i < 10; i++)
        search_observe(&search, (struct point){{i / 10.0}}, 1);
    search_move(&search);
    assert_near(search.best.at[0], 0.25, 0);
    search_close(&search);
}

TEST(values_are_short_and_whole_numbers_share_their_range_evenly)
{
    struct knob real = {"c", 0.01, 100, .is_logarithmic = true};
    assert_near(knob_value(&real, 0), 0.01, 0);
    assert_near(knob_value(&real, 0.5), 1, 0);
    assert_near(knob_value(&real, 0.6), 2.51, 0);
    assert_near(knob_value(&real, 1), 100, 0);
    assert_near(knob_position(&real, 10), 0.75, 1e-12);
    struct knob whole = {"depth", -1, 2, .is_whole = true};
    for (int i = 0; i < 100; i++)
        assert_int_equal((int)knob_value(&whole, (i + 0.5) / 100), i / 25 - 1);
}

TEST(a_pace_keeps_to_the_budget_and_uses_most_of_it)
{
    for (int knobs = 1; knobs <= MAX_DIMENSIONS; knobs += 7) {
        for (int64_t trials = 480; trials < 1000000; trials += 1 + trials / 7) {
            struct goal goal = {.knob_count = knobs, .trials = trials, .rounds = 10};
            struct pace pace = goal_pace(&goal, 3, 2);
            int64_t used = pace.candidates * pace.trials * 30;
            assert_true(pace.candidates % 2 == 0 && pace.trials % 2 == 0);
            require(used <= trials && used >= trials * 3 / 4, "%d of %d", (int)used, (int)trials);
        }
    }
}

/* Best at c = 0.3 and 7 cores. */
static double elo_of(const struct recipe *agent)
{
    double c = log(recipe_value(agent, "c")->number / 0.3);
    double cores = recipe_value(agent, "cores")->number - 7;
    return 50 - 60 * c * c - 8 * cores * cores;
}

/* Gives each match the trials that its id decides. */
static void play_plan(const struct tuning *tuning, struct experiment *results)
{
    experiment_close(results);
    tuning_copy_plan(tuning, results);
    for (struct match *match = results->matches; match < results->matches + results->match_count;
         match++) {
        struct rng rng = rng_seeded(hash_join(match->id, (uint64_t)results->settings.seed));
        league_play(match, (struct odds){.elo = elo_of(match->played[0])}, match->target / 2, &rng);
    }
}

static void open_tuning(struct tuning *tuning, struct planned *planned, const char *config)
{
    require_ok(tuning_open(tuning, (struct planner){&planned->registry},
                           testing_scratch_file("tune.cfg", config), &planned->error),
               planned->error);
}

static void finish(struct tuning *tuning, struct planned *planned, struct experiment *results)
{
    experiment_open(results);
    while (!tuning->is_done) {
        play_plan(tuning, results);
        require_ok(tuning_advance(tuning, results, &planned->error), planned->error);
    }
}

TEST(a_tuning_finds_the_optimum_and_catches_up_from_its_results)
{
    const char *config = SETTING "tune = {trials = 30000; parameters = {cores = [1, 12];"
                                 "  c = {from = 0.01; to = 10; scale = \"log\";};};};";
    struct planned *planned = planned_start();
    struct tuning first;
    struct tuning again;
    struct experiment results;
    open_tuning(&first, planned, config);
    finish(&first, planned, &results);
    assert_near(first.after.best.at[0], 7, 0);
    assert_near(first.after.best.at[1], 0.3, 0.06);
    assert_true(first.gain.low > 0.3);
    open_tuning(&again, planned, config);
    require_ok(tuning_advance(&again, &results, &planned->error), planned->error);
    assert_true(again.is_done);
    assert_string_equal(again.after.recipe->spec, first.after.recipe->spec);
    experiment_close(&results);
    tuning_close(&first);
    tuning_close(&again);
}

TEST(the_confirmation_holds_the_true_gain_however_poor_the_search)
{
    enum { RUNS = 200 };
    struct planned *planned = planned_start();
    int covered = 0;
    for (int seed = 0; seed < RUNS; seed++) {
        char config[256];
        snprintf(config, sizeof config,
                 "seed = %d; games = (\"toy\"); agents = (\"mock:c=0.3,cores=7\", \"random\");"
                 "tune = {trials = 32; rounds = 1; parameters = {c = [0.1, 1];};};",
                 seed);
        struct tuning tuning;
        struct experiment results;
        open_tuning(&tuning, planned, config);
        finish(&tuning, planned, &results);
        double truth = score_from_elo(elo_of(tuning.after.recipe)) -
                       score_from_elo(elo_of(tuning.before.recipe));
        covered += tuning.gain.low <= truth && truth <= tuning.gain.high;
        experiment_close(&results);
        tuning_close(&tuning);
    }
    require(covered >= 0.92 * RUNS && covered < RUNS, "%d of %d", covered, RUNS);
}

TEST(the_plan_of_a_tuning_config_is_the_untuned_agent_against_the_rest)
{
    struct planned *planned =
        planned_config("games = (\"toy\"); agents = (\"random\", \"mock\", \"greedy\");"
                       "tune = {agent = \"mock\"; trials = 12000; parameters = {c = [0, 1]}}");
    assert_string_equal(planned_pairs(planned), "mock/random|mock/greedy");
    assert_int_equal(planned->plan.settings.trials, 600);
    assert_int_equal(planned->plan.settings.measured, 0);
    assert_contains(planned->notices, "only marathon tune searches");
}

TEST(a_bad_goal_is_refused_at_its_line)
{
    const char *const cases[][2] = {
        {"trials = 999", "1 to 32 parameters"},
        {"parameters = {c = [0, 1]}", "tune needs trials"},
        {"trials = 100; parameters = {c = [0, 1]}", "at least 192 trials"},
        {"trials = 999; parameters = {playout = [1, 2]}", "did you mean \"playouts\"?"},
        {"trials = 999; parameters = {book = [1, 2]}", "is not a number"},
        {"trials = 999; parameters = {c = 1}", "needs a range"},
        {"trials = 999; parameters = {c = [1, 2, 3]}", "needs a range"},
        {"trials = 999; parameters = {c = [2, 1]}", "from a lower number"},
        {"trials = 999; parameters = {playouts = [1.5, 3]}", "whole number"},
        {"trials = 999; parameters = {playouts = [1, 13]}", "13"},
        {"trials = 999; parameters = {c = {from = 0; to = 1; scale = \"log\"}}", "above 0"},
        {"trials = 999; parameters = {c = [0, 1]}; agent = \"mok\"", "did you mean \"mock\"?"},
        {"trials = 999; parameters = {c = [0, 1]}; maximize = \"point_a\"", "\"points_a\"?"},
        {"trials = 999; parameters = {c = [0, 1]}; minimize = \"gr_swing\"", "with design"},
        {"trials = 999; parameters = {c = [0, 1]}}; stop = {precision = 0.1", "stop"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char config[256];
        snprintf(config, sizeof config, SETTING "tune = {%s}", cases[i][0]);
        planned_refusal(config, 2, cases[i][1]);
    }
#define TUNE_C "tune = {trials = 999; parameters = {c = [0, 1]}}; games = "
    planned_refusal(TUNE_C "\"toy\";\nagents = {algorithm = \"mock\"; playouts = [1, 2]}", 2,
                    "cannot sweep");
    planned_refusal(TUNE_C
                    "\"toy\";\nagents = {algorithm = \"mock\"; per_game = {game = \"toy\"; c = 1}}",
                    2, "per_game cannot set it");
    planned_refusal(TUNE_C "\"toy:alone=true\";\nagents = (\"mock\", \"random\")", 2,
                    "list only the agent to tune");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_comes_close_to_known_optima),
        cmocka_unit_test(an_exact_quadratic_is_recovered),
        cmocka_unit_test(values_that_are_all_alike_move_nothing),
        cmocka_unit_test(values_are_short_and_whole_numbers_share_their_range_evenly),
        cmocka_unit_test(a_pace_keeps_to_the_budget_and_uses_most_of_it),
        cmocka_unit_test(a_tuning_finds_the_optimum_and_catches_up_from_its_results),
        cmocka_unit_test(the_confirmation_holds_the_true_gain_however_poor_the_search),
        cmocka_unit_test(the_plan_of_a_tuning_config_is_the_untuned_agent_against_the_rest),
        cmocka_unit_test(a_bad_goal_is_refused_at_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
