/* The findings of playtesting on made-up results: how often they are wrong, and that they speak. */
#include "tourney/model/playtest.h"

#include "results/analysis/depth.h"
#include "results/report/findings/finders.h"
#include "tests/support/league.h"
#include "tests/support/planning.h"

#include <math.h>

enum { MOST_MOVES = 40 };

/* Gives every variant the first moves "m0", "m1", ... and the endings "usual" and "rare". */
static void open_with_legend(struct experiment *experiment, int variants, int moves, bool is_dealt)
{
    league_open(experiment, variants, 2);
    struct pool *pool = &experiment->pool;
    struct legend_entry *entries = pool_alloc(pool, (size_t)moves + 2, sizeof *entries);
    for (int i = 0; i < moves; i++)
        entries[i] =
            (struct legend_entry){TOPIC_FIRST_MOVE, pool_format(pool, "m%d", i), true, .bin = i};
    entries[moves] = (struct legend_entry){TOPIC_ENDING, "usual", true, .bin = 0};
    entries[moves + 1] = (struct legend_entry){TOPIC_ENDING, "rare", true, .bin = 1};
    struct legend legend = {.entries = entries, .entry_count = moves + 2, .is_dealt = is_dealt};
    for (int row = 0; row < variants; row++)
        experiment->variants[row].legend = legend_copy(&legend, pool);
}

struct truth {
    int moves, trials;
    double score, best_score; /* of the first moves, and of "m0" */
    double rare;              /* the share of the trials with that ending */
    bool in_twins;            /* the two trials of a pair are one game */
};

static void measure(struct match *match, struct truth truth, struct rng *rng)
{
    struct tally_entry entries[MOST_MOVES + 4] = {
        {playtest_key(TOPIC_TRIALS, PLAYTEST_ALL), {.count = truth.trials}},
        {playtest_key(TOPIC_TRIALS, PLAYTEST_BY_RULES), {.count = truth.trials}},
        {playtest_key(TOPIC_ENDING, 0)},
        {playtest_key(TOPIC_ENDING, 1)}};
    for (int move = 0; move < truth.moves; move++)
        entries[4 + move].key = playtest_key(TOPIC_FIRST_MOVE, move);
    for (int trial = 0, copies = 1 + truth.in_twins; trial < truth.trials; trial += copies) {
        int move = (int)rng_below(rng, (uint32_t)truth.moves);
        bool won = rng_unit(rng) < (move == 0 ? truth.best_score : truth.score);
        sums_add_integer(&entries[4 + move].sums, won, copies);
        sums_add_integer(&entries[2 + (rng_unit(rng) < truth.rare)].sums, won, copies);
    }
    progress_clear(&match->progress);
    tally_add(&match->progress.measured, entries, 4 + (size_t)truth.moves);
    match->progress.measured_trials = truth.trials;
}

typedef const char *finder(struct report *report);

static bool speaks(const struct experiment *experiment, finder *find, const char *words)
{
    struct report report = report_open(experiment);
    const char *text = find(&report);
    bool has_spoken = *text != '\0';
    if (has_spoken)
        assert_contains(text, words);
    report_close(&report);
    return has_spoken;
}

/* The share of experiments, each of self-play on so many variants, in which it says anything. */
static double alarm_rate(finder *find, const char *words, struct truth truth, int variants,
                         int runs)
{
    struct experiment experiment;
    open_with_legend(&experiment, variants, truth.moves, false);
    experiment.settings.opening_plies = truth.in_twins;
    for (int variant = 0; variant < variants; variant++)
        league_match(&experiment, variant, 0, 0);
    struct rng rng = rng_seeded(18);
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        for (int row = 0; row < variants; row++)
            measure(&experiment.matches[row], truth, &rng);
        alarms += speaks(&experiment, find, words);
    }
    experiment_close(&experiment);
    return (double)alarms / runs;
}

TEST(openings_at_the_edge_of_the_fair_band_are_seldom_called_too_strong)
{
    static const struct {
        int moves, trials, variants;
        bool in_twins;
    } cases[] = {{2, 20, 1},    {2, 1000, 1},       {40, 200, 1},       {40, 1000, 1},
                 {10, 200, 10}, {10, 400, 1, true}, {40, 1000, 1, true}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct truth truth = {cases[i].moves, cases[i].trials, 0.55, 0.55, 0.5, cases[i].in_twins};
        double rate = alarm_rate(find_strong_opening, "too strong", truth, cases[i].variants, 600);
        require(rate <= 0.05, "case %d has a false alarm in %g of its runs", i, rate);
    }
}

TEST(an_opening_that_scores_78_percent_is_named)
{
    struct truth truth = {20, 3000, 0.5, 0.78, 0.5};
    assert_true(alarm_rate(find_strong_opening, "The opening m0 is too strong on v0", truth, 1,
                           100) > 0.95);
}

TEST(an_opening_is_not_blamed_for_its_player_its_deal_or_its_book)
{
    struct truth truth = {5, 2000, 0.4, 0.9, 0.5};
    struct rng rng = rng_seeded(1);
    for (int cause = 0; cause < 4; cause++) {
        struct experiment experiment;
        open_with_legend(&experiment, 1, truth.moves, cause == 1);
        struct match *match = league_match(&experiment, 0, 0, cause == 0);
        measure(match, truth, &rng);
        experiment.settings.openings[0] = cause == 2 ? 'a' : '\0';
        match->progress.repeats = cause == 3;
        assert_false(speaks(&experiment, find_strong_opening, ""));
        experiment.settings.opening_plies = 1;
        assert_int_equal(speaks(&experiment, find_strong_opening, "m0"), cause == 1);
        experiment_close(&experiment);
    }
}

TEST(a_rule_that_comes_up_in_two_percent_of_trials_is_seldom_called_dead)
{
    static const int counts[] = {100, 184, 300, 366, 600};
    for (int i = 0; i < 4 * COUNT_OF(counts); i++) {
        struct truth truth = {2, counts[i / 4], 0.5, 0.5, 0.02, i % 2};
        double rate = alarm_rate(find_dead_rule, "\"rare\"", truth, i & 2 ? 10 : 1, 300);
        require(rate <= 0.05, "case %d has a false alarm in %g of its runs", i, rate);
    }
}

TEST(a_dead_rule_is_named_only_after_enough_trials)
{
    /* Two endings share the 5%, and 0.98^183 is the first power below 2.5%. */
    const char *words = "on v0: the ending \"rare\" never came up in 183 trials";
    assert_true(alarm_rate(find_dead_rule, words, (struct truth){2, 183}, 1, 1) == 1);
    assert_true(alarm_rate(find_dead_rule, words, (struct truth){2, 182}, 1, 1) == 0);
}

/* The share of experiments in which twice the budget, with that true score, is called no help. */
static double even_rate(double score, int variants, int64_t pairs, int runs)
{
    struct experiment experiment;
    league_open(&experiment, variants, 2);
    for (int variant = 0; variant < variants; variant++)
        league_match(&experiment, variant, 1, 0);
    struct rng rng = rng_seeded(3);
    int alarms = 0;
    for (int run = 0; run < runs; run++) {
        for (int row = 0; row < variants; row++) {
            progress_clear(&experiment.matches[row].progress);
            league_play(&experiment.matches[row], (struct odds){elo_from_score(score)}, pairs,
                        &rng);
        }
        alarms += speaks(&experiment, find_lack_of_skill, "More search hardly wins v");
    }
    experiment_close(&experiment);
    return (double)alarms / runs;
}

TEST(a_game_that_search_wins_is_seldom_called_one_of_luck)
{
    double rates[] = {even_rate(0.55, 1, 1000, 500), even_rate(0.55, 8, 1000, 200)};
    assert_true(rates[0] <= 0.05 && rates[1] <= 0.05);
    assert_true(even_rate(0.5, 1, 20, 200) == 0);
    assert_true(even_rate(0.3, 1, 1000, 20) == 0);
    assert_true(even_rate(0.5, 1, 2000, 50) > 0.95);
}

TEST(trials_that_were_cut_short_show_no_dead_rule_and_no_lack_of_skill)
{
    struct experiment experiment;
    open_with_legend(&experiment, 1, 2, false);
    struct match *match = league_match(&experiment, 0, 1, 0);
    struct rng rng = rng_seeded(1);
    measure(match, (struct truth){2, 1000}, &rng);
    league_record(match, "dd", 500);
    assert_true(speaks(&experiment, find_dead_rule, "rare"));
    assert_true(speaks(&experiment, find_lack_of_skill, "p1 scores only 50.0%"));
    struct tally_entry capped = {playtest_key(TOPIC_TRIALS, PLAYTEST_ALL), {.count = 200}};
    tally_add(&match->progress.measured, &capped, 1);
    match->progress.outcomes.capped = 200;
    assert_false(speaks(&experiment, find_dead_rule, ""));
    assert_false(speaks(&experiment, find_lack_of_skill, ""));
    experiment_close(&experiment);
}

TEST(the_interval_of_depth_holds_the_truth)
{
    enum { RUNS = 500, ELO_PER_DOUBLING = 90 };
    struct experiment experiment;
    league_open(&experiment, 1, 3);
    struct match *match = league_match(&experiment, 0, 0, 2);
    struct rng rng = rng_seeded(5);
    int held = 0;
    for (int run = 0; run < RUNS; run++) {
        progress_clear(&match->progress);
        league_play(match, (struct odds){-2 * ELO_PER_DOUBLING}, 100, &rng);
        struct table table = depth_table(&(struct selection){&experiment, (int[]){0}, 1});
        assert_int_equal(table_column(&table, "agent")->integers[0], 2);
        held += table_column(&table, "depth_low")->reals[0] < ELO_PER_DOUBLING &&
                table_column(&table, "depth_high")->reals[0] > ELO_PER_DOUBLING;
        table_free(&table);
    }
    assert_in_range(held, 0.92 * RUNS, 0.99 * RUNS);
    experiment_close(&experiment);
}

#define ON_TOY "trials = 100; games = \"toy\";\n"

TEST(a_band_on_depth_adds_a_match_against_half_the_budget)
{
    struct planned *planned = planned_config(
        ON_TOY "design = { score_first = [0.4, 0.6]; depth = [50, 900]; };\n"
               "agents = ( { algorithm = \"mock\"; playouts = [20, 40]; }, \"random\" );");
    assert_string_equal(planned_pairs(planned),
                        "mock playouts=20/mock playouts=20|mock playouts=40/mock playouts=40|"
                        "random/random|mock playouts=20/mock playouts=10|"
                        "mock playouts=40/mock playouts=20");
    planned = planned_config(ON_TOY "design = { Depth = [50, 900]; }; agents = \"mock\";");
    assert_string_equal(planned_pairs(planned), "mock playouts=1000/mock playouts=500");
}

TEST(a_band_on_depth_that_cannot_be_measured_is_refused)
{
#define DEPTH "design = { depth = [50, 900]; };\n"
    planned_refusal(ON_TOY DEPTH "agents = \"random\";", 2, "depth needs an agent with a budget");
    planned_refusal(ON_TOY DEPTH "agents = \"mock:playouts=25\";", 3, "halves playouts=25");
    planned_refusal("trials = 100; games = \"kuhn\";\n" DEPTH "agents = \"ismcts\";", 2,
                    "depth needs a game without stakes");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(openings_at_the_edge_of_the_fair_band_are_seldom_called_too_strong),
        cmocka_unit_test(an_opening_that_scores_78_percent_is_named),
        cmocka_unit_test(an_opening_is_not_blamed_for_its_player_its_deal_or_its_book),
        cmocka_unit_test(a_rule_that_comes_up_in_two_percent_of_trials_is_seldom_called_dead),
        cmocka_unit_test(a_dead_rule_is_named_only_after_enough_trials),
        cmocka_unit_test(a_game_that_search_wins_is_seldom_called_one_of_luck),
        cmocka_unit_test(trials_that_were_cut_short_show_no_dead_rule_and_no_lack_of_skill),
        cmocka_unit_test(the_interval_of_depth_holds_the_truth),
        cmocka_unit_test(a_band_on_depth_adds_a_match_against_half_the_budget),
        cmocka_unit_test(a_band_on_depth_that_cannot_be_measured_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
