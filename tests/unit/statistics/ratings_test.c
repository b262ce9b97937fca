/* Inputs marked "OpenSpiel" are from the tests of google-deepmind/open_spiel (Apache-2.0). */
#include "results/analysis/doubling.h"
#include "results/analysis/tables.h"
#include "tests/support/league.h"
#include "tests/support/testing.h"
#include "tourney/statistics/nash.h"

#include <math.h>

struct expected {
    double elo[4], half[4]; /* the agents, then the advantage; a half of 0 is not checked */
};

static void check_fit(const struct encounter *encounters, size_t count, int agents, int advantages,
                      struct expected expected)
{
    struct pool pool = {0};
    struct strengths fit = {encounters, count, agents, advantages};
    double variances[4] = {0};
    double weights[4] = {0};
    strengths_fit(&fit, &pool);
    strengths_agent_variances(&fit, variances);
    weights[agents] = 1;
    variances[agents] = advantages ? strengths_variance(&fit, weights) : 0;
    for (int i = 0; i < agents + advantages; i++) {
        assert_near(ELO_PER_LOGIT * fit.values[i], expected.elo[i], 1e-4);
        if (expected.half[i] > 0)
            assert_near(Z_95 * ELO_PER_LOGIT * sqrt(variances[i]), expected.half[i], 1e-4);
    }
    pool_free(&pool);
}

TEST(three_agents_match_the_vectors_with_and_without_the_advantage)
{
    struct encounter rows[] = {{0, 1, 0, 50, 35},  {1, 0, 0, 50, 25},  {0, 2, 0, 50, 41},
                               {2, 0, 0, 50, 16},  {1, 2, 0, 50, 34},  {2, 1, 0, 50, 23},
                               {0, 1, -1, 1, 0.5}, {0, 2, -1, 1, 0.5}, {1, 2, -1, 1, 0.5}};
    check_fit(rows, 6, 3, 1,
              (struct expected){{88.7735, 2.5430, -91.3165, 63.5351},
                                {35.2636, 33.6370, 35.3654, 42.6557}});
    check_fit(rows, 9, 3, 1,
              (struct expected){{87.7465, 2.5133, -90.2599, 63.3635},
                                {35.0207, 33.4401, 35.1194, 42.5886}});
    for (int i = 0; i < 6; i++)
        rows[i].advantage = NO_ADVANTAGE;
    check_fit(rows, 6, 3, 0,
              (struct expected){{86.0399, 2.4656, -88.5055}, {34.5715, 33.1206, 34.6647}});
}

TEST(small_fits_match_the_vectors)
{
    /* The first three: OpenSpiel */
    check_fit((struct encounter[]){{0, 1, -1, 3, 2}}, 1, 2, 0,
              (struct expected){{60.2060, -60.2060}});
    check_fit((struct encounter[]){{0, 1, -1, 5, 4}, {0, 2, -1, 5, 2}, {1, 2, -1, 5, 2}}, 3, 3, 0,
              (struct expected){{49.0636, -98.1271, 49.0636}});
    check_fit((struct encounter[]){{0, 1, -1, 5, 5}, {0, 2, -1, 5, 2}, {1, 2, -1, 5, 2}}, 3, 3, 0,
              (struct expected){{107.1799, -161.3578, 54.1779}});
    check_fit((struct encounter[]){{0, 1, 0, 100, 80}, {1, 0, 0, 100, 60}}, 2, 2, 1,
              (struct expected){{85.1937 / 2, -85.1937 / 2, 155.6303}, {0, 0, 54.9448}});
    check_fit((struct encounter[]){{0, 1, -1, 200, 120}}, 1, 2, 0,
              (struct expected){{70.4365 / 2, -70.4365 / 2}});
    check_fit((struct encounter[]){{0, 1, -1, 11, 10.5}}, 1, 2, 0,
              (struct expected){{264.4439, -264.4439}, {246.4218, 246.4218}});
    check_fit((struct encounter[]){{0, 1, -1, 12, 11}}, 1, 2, 0,
              (struct expected){{416.5571 / 2, -416.5571 / 2}});
    check_fit((struct encounter[]){{0, 1, -1, 102, 101}}, 1, 2, 0,
              (struct expected){{801.7285 / 2, -801.7285 / 2}});
}

static const struct encounter with_draws[] = {
    {0, 1, 0, 50, 35, 10}, {1, 0, 0, 50, 25, 10}, {0, 2, 0, 50, 41, 6},
    {2, 0, 0, 50, 16, 8},  {1, 2, 0, 50, 34, 12}, {2, 1, 0, 50, 23, 10},
};

static double half_width(double variance)
{
    return Z_95 * ELO_PER_LOGIT * sqrt(variance);
}

TEST(sandwich_intervals_match_the_vectors)
{
    static const double halves[] = {31.0992, 29.8688, 31.1914, 37.6617};
    struct pool pool = {0};
    struct strengths fit = {with_draws, COUNT_OF(with_draws), 3, 1};
    double spreads[COUNT_OF(with_draws)];
    double variances[COUNT_OF(halves)];
    strengths_fit(&fit, &pool);
    for (int i = 0; i < COUNT_OF(with_draws); i++)
        spreads[i] = strengths_spread(&fit, &with_draws[i]);
    strengths_sandwich(&fit, spreads, variances);
    for (int i = 0; i < COUNT_OF(halves); i++)
        assert_near(half_width(variances[i]), halves[i], 1e-4);

    const struct encounter perfect[] = {{0, 1, -1, 10, 10}, {0, 1, -1, 1, 0.5}};
    fit = (struct strengths){perfect, 2, 2, 0};
    strengths_fit(&fit, &pool);
    strengths_sandwich(&fit, (double[]){strengths_spread(&fit, perfect), 0}, variances);
    assert_near(half_width(variances[0]), 51, 0.5);
    pool_free(&pool);
}

TEST(the_rao_kupper_fit_matches_the_vectors)
{
    static const double expected[] = {93.189, 1.800, -94.989, 64.128, 76.822};
    struct pool pool = {0};
    struct strengths fit = {with_draws, COUNT_OF(with_draws), 3, 1, .has_draw_width = true};
    strengths_fit(&fit, &pool);
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_near(ELO_PER_LOGIT * fit.values[i], expected[i], 1e-3);
    double likelihood = 0;
    for (const struct encounter *row = with_draws; row < with_draws + COUNT_OF(with_draws); row++) {
        double lead = fit.values[row->first] - fit.values[row->second] + fit.values[3];
        double win = 1 / (1 + exp(fit.values[4] - lead));
        double loss = 1 / (1 + exp(fit.values[4] + lead));
        double wins = row->points - row->draws / 2;
        likelihood += wins * log(win) + row->draws * log(1 - win - loss) +
                      (row->trials - wins - row->draws) * log(loss);
    }
    assert_near(-likelihood, 286.48606, 1e-5);
    pool_free(&pool);
}

TEST(nash_averages_match_the_vectors)
{
    static const struct {
        size_t size;
        double payoffs[16], weights[4], averages[4];
    } cases[] = {
        /* The first three: OpenSpiel */
        {3, {0, -1, -1, 1, 0, -1, 1, 1, 0}, {0, 0, 1}, {-1, -1, 0}},
        {3, {0, -1, 1, 1, 0, -1, -1, 1, 0}, {1. / 3, 1. / 3, 1. / 3}},
        {4,
         {0, 234, 34, -270, -234, 0, -38, -464, -34, 38, 0, -270, 270, 464, 270, 0},
         {0, 0, 0, 1},
         {-270, -464, -270, 0}},
        {4,
         {0, -1, 1, 1, 1, 0, -1, -1, -1, 1, 0, 0, -1, 1, 0, 0},
         {1. / 3, 1. / 3, 1. / 6, 1. / 6}},
        {3, {0, 1, -2, -1, 0, 3, 2, -3, 0}, {1. / 2, 1. / 3, 1. / 6}},
        {2, {0}, {0.5, 0.5}},
        /* Two are level, and a third that beats one of them bounds its weight. */
        {3, {0, 0, 1, 0, 0, -3, -1, 3, 0}, {0.75, 0.25, 0}},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        double weights[4];
        double averages[4];
        assert_true(nash_solve(cases[i].payoffs, cases[i].size, (struct nash){weights, averages}));
        for (size_t agent = 0; agent < cases[i].size; agent++) {
            assert_near(weights[agent], cases[i].weights[agent], 1e-6);
            assert_near(averages[agent], cases[i].averages[agent], 1e-6);
        }
    }
}

TEST(nothing_beats_the_mixture_of_a_random_table_and_a_copy_shares_its_weight)
{
    enum { MOST = 24 };
    struct rng rng = rng_seeded(3);
    for (int run = 0; run < 300; run++) {
        size_t size = 3 + rng_below(&rng, MOST - 2);
        double payoffs[MOST * MOST] = {0};
        double weights[MOST];
        double averages[MOST];
        for (size_t i = 2; i < size; i++) {
            for (size_t j = 0; j < i; j++) {
                double drawn = run % 2 ? rng_unit(&rng) - 0.5 : (double)rng_below(&rng, 3) - 1;
                payoffs[i * size + j] = j == 1 ? payoffs[i * size] : drawn;
                payoffs[j * size + i] = -payoffs[i * size + j];
            }
        }
        require(nash_solve(payoffs, size, (struct nash){weights, averages}), "run %d", run);
        assert_near(weights[0], weights[1], 1e-6);
        for (size_t i = 0; i < size; i++)
            require(averages[i] <= 0 && weights[i] * averages[i] > -1e-6, "run %d", run);
    }
}

static double real_at(const struct table *table, const char *name, size_t row)
{
    return table_column(table, name)->reals[row];
}

TEST(degenerate_results_give_finite_ratings_with_notes)
{
    struct experiment league;
    league_open(&league, 1, 8);
    league_record(league_match(&league, 0, 0, 1), "ww", 5);
    league_record(league_match(&league, 0, 2, 3), "wl", 10);
    league_record(league_match(&league, 0, 4, 5), "dd", 10);
    league_record(league_match(&league, 0, 6, 7), "wd", 1);
    league_match(&league, 0, 0, 7);
    struct table table = analysis_ratings(&league);
    assert_int_equal(table.row_count, 8);
    for (int i = 0; i < table.column_count; i++)
        for (size_t row = 0; row < 8 && table.columns[i].type == COLUMN_REAL; row++)
            require(isfinite(table.columns[i].reals[row]), "%s", table.columns[i].name);
    const char **notes = table_column(&table, "note")->texts;
    assert_near(real_at(&table, "elo", 0), 264.4439, 1e-4);
    assert_near(real_at(&table, "prior", 0), 1, 0);
    assert_near(real_at(&table, "prior", 2), 0, 0);
    assert_near(real_at(&table, "advantage", 2), 645.1135, 1e-4);
    assert_true(real_at(&table, "elo_robust_high", 0) - real_at(&table, "elo", 0) > 200);
    assert_true(real_at(&table, "elo_robust_high", 4) > 30);
    assert_near(real_at(&table, "bayeselo", 0), real_at(&table, "elo", 0), 0);
    assert_near(real_at(&table, "draw_width", 0), 0, 0);
    /* Twenty draws and the imaginary trial: each side wins one time in 42. */
    assert_near(real_at(&table, "draw_width", 4), elo_from_score(41.0 / 42), 1e-6);
    assert_int_equal(table_column(&table, "group")->integers[7], 3);
    assert_contains(notes[0], "won every trial");
    assert_contains(notes[1], "never met");
    assert_contains(notes[4], "drew every trial");
    assert_contains(notes[6], "one pair");
    table_free(&table);
    experiment_close(&league);
}

TEST(only_significant_wins_make_a_cycle)
{
    struct experiment league;
    league_open(&league, 2, 4);
    for (int variant = 0; variant < 2; variant++) {
        for (int agent = 0; agent < 3; agent++) {
            league_record(league_match(&league, variant, agent, (agent + 1) % 3), "wwwl",
                          variant ? 2 : 20);
            league_record(league_match(&league, variant, agent, 3), "ww", 20);
        }
    }
    struct table table = analysis_ratings(&league);
    static const int64_t cycles[] = {0, 0, 0, -1, -1, -1, -1, -1};
    assert_memory_equal(table_column(&table, "cycle")->integers, cycles, sizeof cycles);
    assert_near(real_at(&table, "nash_weight", 1), 1.0 / 3, 1e-6);
    table_free(&table);
    experiment_close(&league);
}

TEST(overall_ratings_and_the_gain_of_a_doubling_cover_the_truth)
{
    enum { RUNS = 400, AGENTS = 5, GAIN = 60 };
    struct rng rng = rng_seeded(4);
    int ratings_covered = 0;
    int gains_covered = 0;
    for (int run = 0; run < RUNS; run++) {
        struct experiment league;
        struct pool pool = {0};
        league_open(&league, 2, AGENTS);
        for (int variant = 0; variant < 2; variant++)
            for (int a = 0; a < AGENTS; a++)
                for (int b = a + 1; b < AGENTS; b++)
                    league_play(league_match(&league, variant, a, b),
                                (struct odds){GAIN * (a - b), variant ? 250 : -100, 0}, 15, &rng);
        struct selection active = selection_of_active(&league, &pool);
        struct ratings ratings = ratings_fit(&active, &pool);
        for (int agent = 0; agent < AGENTS; agent++)
            ratings_covered += ratings.items[agent].elo.low <= GAIN * (agent - 2) &&
                               ratings.items[agent].elo.high >= GAIN * (agent - 2);
        struct doublings doublings = doublings_find(&league, &ratings, &pool);
        assert_int_equal(doublings.count, 1);
        gains_covered += doublings.items[0].elo.low <= GAIN && GAIN <= doublings.items[0].elo.high;
        pool_free(&pool);
        experiment_close(&league);
    }
    assert_near((double)ratings_covered / (RUNS * AGENTS), 0.95, 0.02);
    assert_near((double)gains_covered / RUNS, 0.95, 0.03);
}

TEST(robust_intervals_are_narrower_among_draws_and_still_cover_the_truth)
{
    enum { RUNS = 500 };
    struct odds odds = {300, 0, 0.7};
    double truth = elo_from_score(odds_score(odds)) / 2;
    struct rng rng = rng_seeded(5);
    int covered = 0;
    for (int run = 0; run < RUNS; run++) {
        struct experiment league;
        league_open(&league, 1, 2);
        league_play(league_match(&league, 0, 0, 1), odds, 200, &rng);
        struct table table = analysis_ratings(&league);
        double low = real_at(&table, "elo_robust_low", 0);
        double high = real_at(&table, "elo_robust_high", 0);
        assert_true(high - low <
                    0.7 * (real_at(&table, "elo_high", 0) - real_at(&table, "elo_low", 0)));
        assert_true(real_at(&table, "bayeselo", 0) > real_at(&table, "elo", 0));
        covered += low <= truth && truth <= high;
        table_free(&table);
        experiment_close(&league);
    }
    assert_near((double)covered / RUNS, 0.96, 0.025);
}

TEST(a_gauntlet_too_large_for_a_dense_matrix_is_rated_and_says_so)
{
    struct experiment league;
    league_open(&league, 1, MOST_EXACT_STRENGTHS + 1);
    for (int agent = 1; agent < league.agent_count; agent++)
        league_record(league_match(&league, 0, 0, agent), "wwwwwllw", 2);
    struct table table = analysis_ratings_overall(&league);
    assert_near(real_at(&table, "elo", 0) - real_at(&table, "elo", 1), elo_from_score(0.75), 1e-6);
    assert_near(real_at(&table, "elo_high", 1) - real_at(&table, "elo", 1),
                Z_95 * ELO_PER_LOGIT / sqrt(3), 1e-6);
    assert_contains(table_column(&table, "note")->texts[1], "approximate");
    table_free(&table);
    experiment_close(&league);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(three_agents_match_the_vectors_with_and_without_the_advantage),
        cmocka_unit_test(small_fits_match_the_vectors),
        cmocka_unit_test(sandwich_intervals_match_the_vectors),
        cmocka_unit_test(the_rao_kupper_fit_matches_the_vectors),
        cmocka_unit_test(nash_averages_match_the_vectors),
        cmocka_unit_test(nothing_beats_the_mixture_of_a_random_table_and_a_copy_shares_its_weight),
        cmocka_unit_test(degenerate_results_give_finite_ratings_with_notes),
        cmocka_unit_test(only_significant_wins_make_a_cycle),
        cmocka_unit_test(overall_ratings_and_the_gain_of_a_doubling_cover_the_truth),
        cmocka_unit_test(robust_intervals_are_narrower_among_draws_and_still_cover_the_truth),
        cmocka_unit_test(a_gauntlet_too_large_for_a_dense_matrix_is_rated_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
