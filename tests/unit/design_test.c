#include "results/analysis/design.h"
#include "tests/support/league.h"
#include "tests/support/planning.h"
#include "tourney/count/stop.h"
#include "tourney/model/measures.h"

#include <math.h>

#define SELF_PLAY "games = ({game = \"toy\"; width = [4, 5];}); agents = (\"mock\");\n"

/* Plays one more pair of trials. */
typedef void source(struct match *match, double truth, struct rng *rng);

static void first_wins(struct match *match, double share, struct rng *rng)
{
    char results[] = {rng_unit(rng) < share ? 'w' : 'l', rng_unit(rng) < share ? 'l' : 'w', '\0'};
    league_record(match, results, 1);
}

/* As with a shared opening and agents that never vary. */
static void first_wins_both_or_none(struct match *match, double share, struct rng *rng)
{
    league_record(match, rng_unit(rng) < share ? "wl" : "lw", 1);
}

static void rare_draws(struct match *match, double share, struct rng *rng)
{
    char results[] = {rng_unit(rng) < share ? 'd' : 'w', rng_unit(rng) < share ? 'd' : 'w', '\0'};
    league_record(match, results, 1);
}

static void add_lengths(struct match *match, int length)
{
    uint64_t key = tally_key(MEASURE_LENGTH, SIDE_NONE);
    struct tally_entry entries[] = {{key}, {tally_bin_key(key, length), {.count = 2}}};
    sums_add_integer(&entries[0].sums, length, 2);
    tally_add(&match->progress.played, entries, 2);
    league_record(match, "wl", 1);
}

/* 20 moves, but for a rare pair of 40. */
static void rare_long_games(struct match *match, double share, struct rng *rng)
{
    add_lengths(match, rng_unit(rng) < share ? 40 : 20);
}

static void play_until_stopped(struct experiment *experiment, struct match *match, source *play,
                               double truth, struct rng *rng)
{
    struct progress *progress = &match->progress;
    progress_clear(progress);
    while (progress->judgement.verdict <= VERDICT_UNDECIDED &&
           progress->outcomes.trials < match->target) {
        int64_t look = stop_next_look(&experiment->settings.stop, 2, progress->outcomes.trials);
        while (progress->outcomes.trials < look && progress->outcomes.trials < match->target)
            play(match, truth, rng);
        progress->judgement = stop_judge(experiment, match);
    }
}

struct rates {
    double inside, outside, trials;
};

static struct rates simulate(const char *bands, source *play, double truth, int runs)
{
    char config[256];
    snprintf(config, sizeof config, SELF_PLAY "trials = 4000; design = {%s};", bands);
    struct experiment *plan = &planned_config(config)->plan;
    struct rng rng = rng_seeded(1);
    struct rates rates = {0};
    for (int run = 0; run < runs; run++) {
        const struct progress *progress = &plan->matches[0].progress;
        play_until_stopped(plan, &plan->matches[0], play, truth, &rng);
        rates.inside += progress->judgement.verdict == VERDICT_INSIDE;
        rates.outside += progress->judgement.verdict == VERDICT_OUTSIDE;
        rates.trials += (double)progress->outcomes.trials;
    }
    return (struct rates){rates.inside / runs, rates.outside / runs, rates.trials / runs};
}

TEST(verdicts_at_the_edge_of_a_band_stay_within_the_error_rate)
{
    const struct {
        const char *bands;
        source *play;
        double truth;
    } edges[] = {
        {"score_first = [0.45, 0.55]", first_wins, 0.55},
        {"score_first = [0.45, 0.55]", first_wins_both_or_none, 0.45},
        {"draw_share = [0, 0.003]", rare_draws, 0.003},
        {"draw_share = [0.02, 0.5]", rare_draws, 0.02},
        {"length_mean = [10, 20.4]", rare_long_games, 0.02},
        {"length_sd = [2.8, 10]", rare_long_games, 0.02},
    };
    for (int i = 0; i < COUNT_OF(edges); i++) {
        int runs = edges[i].play == rare_long_games ? 150 : 400;
        struct rates rates = simulate(edges[i].bands, edges[i].play, edges[i].truth, runs);
        require(rates.inside + rates.outside <= DESIGN_ERROR_RATE, "%s: %g inside, %g outside",
                edges[i].bands, rates.inside, rates.outside);
    }
}

TEST(clear_cases_are_settled_early)
{
    struct rates fair = simulate("score_first = [0.45, 0.55]", first_wins, 0.5, 100);
    struct rates lopsided = simulate("score_first = [0.45, 0.55]", first_wins, 0.8, 100);
    assert_true(fair.inside >= 0.97 && fair.outside == 0 && fair.trials < 2200);
    assert_true(lopsided.outside == 1 && lopsided.trials < 120);
}

TEST(equal_trials_are_not_taken_for_certainty)
{
    /* A share of 0.01 goes unseen in 300 trials one time in twenty. */
    struct rates never = simulate("draw_share = [0, 0.01]", rare_draws, 0, 1);
    assert_true(never.inside == 1 && never.trials > 300);
    struct rates always = simulate("score_first = [0.45, 0.55]", rare_draws, 1, 1);
    assert_true(always.inside == 1 && always.trials > 60);
    assert_true(simulate("length_mean = [19, 21]", rare_long_games, 0, 1).trials > 100);
}

TEST(one_band_that_is_missed_decides)
{
    const char *bands = "score_first = [0.45, 0.55]; draw_share = [0.2, 0.4]";
    assert_true(simulate(bands, first_wins, 0.5, 20).outside == 1);
    /* No trial is measured here, so this band is never met. */
    struct rates rates =
        simulate("score_first = [0.3, 0.7]; gr_swing = [0, 1]", first_wins, 0.5, 5);
    assert_true(rates.inside == 0 && rates.outside == 0);
}

TEST(an_interval_is_the_normal_one_for_many_samples_and_chernoffs_for_none_seen)
{
    struct estimate many = bounded_mean_interval((struct bounded_mean){{1e6, 3, 4}, 0, 20}, 2);
    assert_near(many.low, 3 - 0.004, 5e-5);
    assert_near(many.high, 3 + 0.004, 5e-5);
    struct estimate none = bounded_mean_interval((struct bounded_mean){{100, 0, 0}, 0, 1}, 3);
    assert_near(none.low, 0, 0);
    assert_near(pow(1 - none.high, 100), exp(-4.5), 1e-9);
}

TEST(looks_start_late_and_ignore_the_cap)
{
    struct stop_rule rule = {.kind = STOP_DESIGN};
    assert_int_equal(stop_next_look(&rule, 2, 0), 16);
    for (int64_t look = 0; look < MAX_TRIALS; look = stop_next_look(&rule, 2, look)) {
        int64_t next = stop_next_look(&rule, 2, look);
        assert_true(next % 2 == 0 && (next - look == 16 || next - look <= look / 8));
        assert_int_equal(stop_next_look(&rule, 2, next - 1), next);
    }
}

TEST(a_band_that_cannot_be_judged_is_refused_at_its_line)
{
    const char *const cases[][2] = {
        {"design = {score_frist = [0, 1]}", "did you mean \"score_first\"?"},
        {"design = {draws = [0, 1]}", "did you mean \"draw_share\"?"},
        {"design = {length = [0, 1]}", "did you mean \"length_mean\"?"},
        {"design = {Drawishnes = [0, 1]}", "did you mean \"Drawishness\"?"},
        {"design = {trials = [0, 1]}", "name a mean or a share"},
        {"design = {score_first = [45, 55]}", "goes from 0 to 1"},
        {"design = {length_mean = [-2, -1]}", "never negative"},
        {"design = {solved_share = [0, 1]}", "needs a game for one player"},
        {"design = {gr_swing = [0, 1]}; measured = 0", "measured cannot be 0"},
        {"design = {Narrowness = [0, 1]}", "clarity = true"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char config[256];
        snprintf(config, sizeof config, SELF_PLAY "%s", cases[i][0]);
        planned_refusal(config, 2, cases[i][1]);
    }
    struct planned *planned = planned_config(SELF_PLAY "design = {durationmoves = [1, 2]}");
    assert_string_equal(planned->plan.settings.stop.bands[0].measure, "DurationMoves");
}

static struct table build(struct table (*builder)(const struct selection *),
                          const struct experiment *experiment)
{
    struct pool pool = {0};
    struct selection all = selection_of_active(experiment, &pool);
    struct table table = builder(&all);
    pool_free(&pool);
    return table;
}

static void assert_texts(const struct table *table, const char *column, const char *expected)
{
    struct bytes joined = {0};
    for (size_t row = 0; row < table->row_count; row++)
        bytes_printf(&joined, "%s%s", row ? "|" : "", table_column(table, column)->texts[row]);
    assert_string_equal(bytes_text(&joined), expected);
    bytes_free(&joined);
}

TEST(variants_are_ranked_by_all_their_matches_and_flagged)
{
    struct experiment *plan =
        &planned_config("games = ({game = \"toy\"; width = [4, 5, 6, 7, 8];}); trials = 4000;"
                        "agents = ({algorithm = \"mock\"; playouts = [100, 10];});"
                        "design = {score_first = [0.45, 0.55]}")
             ->plan;
    /* For each width, the strong agent's trials and then the weak one's. */
    static const char *const results[] = {"wlwl", "wllw", "dddd", "dddd", "wllw",
                                          "wlwl", "wllw", "wllw", "dddd", "wllw"};
    for (int row = 0; row < plan->match_count; row++) {
        league_record(&plan->matches[row], results[row], 1000);
        plan->matches[row].progress.outcomes.capped = row == 8 ? 4000 : 0;
        plan->matches[row].progress.judgement = stop_judge(plan, &plan->matches[row]);
    }
    struct table table = build(design_variants, plan);
    const int64_t order[] = {3, 1, 4, 0, 2};
    assert_memory_equal(table_column(&table, "variant")->integers, order, sizeof order);
    assert_texts(&table, "verdict", "inside|inside|inside|outside|outside");
    assert_texts(&table, "flag", "|mostly drawn|mostly capped||");
    assert_texts(&table, "fairness", "holds|holds|holds|fades|emerges");
    assert_near(table_column(&table, "score_first")->reals[4], 1, 0);
    assert_near(table_column(&table, "distance")->reals[4], 10, 1e-9);
    table_free(&table);
}

static double true_score(const struct experiment *plan, const struct match *match)
{
    const struct recipe *variant = plan->variants[match->variant].recipe;
    return 0.2 + 0.03 * recipe_value(variant, "komi")->number +
           0.2 * (recipe_value(variant, "width")->number == 5);
}

TEST(effects_hold_the_truth_although_matches_stop_early)
{
    enum { RUNS = 60 };
    struct experiment *plan =
        &planned_config("games = ({game = \"toy\"; width = [4, 13, 5]; height = [1, 2, 3];"
                        "  komi = [0, 1, 2, 3, 4, 5, 6, 7]; together = [\"width\", \"height\"];});"
                        "agents = (\"mock\"); trials = 1000; design = {score_first = [0.38, 0.42]}")
             ->plan;
    struct rng rng = rng_seeded(2);
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        for (struct match *match = plan->matches; match < plan->matches + plan->match_count;
             match++)
            play_until_stopped(plan, match, first_wins, true_score(plan, match), &rng);
        struct table table = build(design_effects, plan);
        assert_string_equal(table_column(&table, "parameter")->texts[0], "width, height");
        assert_string_equal(table_column(&table, "to")->texts[0], "5, 3");
        assert_string_equal(table_column(&table, "measure")->texts[0], "score_first");
        assert_int_equal(table_column(&table, "comparisons")->integers[0], 8);
        double low = table_column(&table, "effect_low")->reals[0];
        double high = table_column(&table, "effect_high")->reals[0];
        assert_true(high - low < 0.15);
        covered += low <= 0.2 && high >= 0.2;
        table_free(&table);
    }
    require(covered >= 0.9 * RUNS, "only %d of %d", covered, RUNS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(verdicts_at_the_edge_of_a_band_stay_within_the_error_rate),
        cmocka_unit_test(clear_cases_are_settled_early),
        cmocka_unit_test(equal_trials_are_not_taken_for_certainty),
        cmocka_unit_test(one_band_that_is_missed_decides),
        cmocka_unit_test(
            an_interval_is_the_normal_one_for_many_samples_and_chernoffs_for_none_seen),
        cmocka_unit_test(looks_start_late_and_ignore_the_cap),
        cmocka_unit_test(a_band_that_cannot_be_judged_is_refused_at_its_line),
        cmocka_unit_test(variants_are_ranked_by_all_their_matches_and_flagged),
        cmocka_unit_test(effects_hold_the_truth_although_matches_stop_early),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
