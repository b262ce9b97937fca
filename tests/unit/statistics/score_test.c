/* Inputs marked "fastchess" are from the tests of Disservin/fastchess (MIT). */
#include "tests/support/league.h"
#include "tests/support/testing.h"
#include "tourney/count/stop.h"
#include "tourney/model/summary.h"
#include "tourney/statistics/significance.h"
#include "tourney/statistics/sprt.h"

#include <math.h>

TEST(the_normal_distribution_agrees_with_libm_far_into_the_tail)
{
    for (int step = -3000; step < 800; step++)
        assert_near(normal_cdf(step / 100.0) / (erfc(-step / 100.0 / sqrt(2)) / 2), 1, 1e-11);
}

TEST(wilson_intervals_match_the_vectors)
{
    static const double cases[][4] = {{0, 10, 0, 0.277533},          {10, 10, 0.722467, 1},
                                      {5, 10, 0.236593, 0.763407},   {1, 1, 0.206549, 1},
                                      {60, 100, 0.502003, 0.690599}, {0, 0, 0, 1},
                                      {81, 263, 0.255289, 0.366210}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        assert_near(wilson_estimate(cases[i][0], cases[i][1]).low, cases[i][2], 1e-6);
        assert_near(wilson_estimate(cases[i][0], cases[i][1]).high, cases[i][3], 1e-6);
    }
}

TEST(elo_and_los_match_the_vectors)
{
    static const struct {
        struct sample sample;
        double score, elo, low, high, normalized, normalized_half, los;
    } cases[] = {
        /* fastchess */
        {{3, {89, 123, 76}}, .477431, -15.6935, -46.2724, 14.6436, -20.7564, 40.1260, .155326},
        {{3, {96, 111, 136}}, .558309, 40.7025, 10.5868, 71.4412, 49.7684, 36.7685, .996010},
        {{3, {356, 0, 34}}, .087179, -407.9884, -480.5257, -354.1967, -508.4353, 34.4818, 0},
        {{5, {34, 54, 63, 64, 75}}, .579310, 55.5798, 28.2762, 83.5830, 57.9356, 28.2754, .99997},
        {{5, {332, 433, 498, 333, 334}},
         .487565,
         -8.6427,
         -18.9845,
         1.6839,
         -9.1729,
         10.9605,
         .05047},
        {{5, {7895, 8757, 5685, 568, 9999}},
         .469753,
         -21.0435,
         -23.9903,
         -18.0998,
         -19.0128,
         2.6545,
         0},
        /* The same trials, by pairs and singly. */
        {{5, {5, 0, 80, 0, 15}}, .55, 34.8601, 5.0615, 65.18, 56.3615, 48.1512, .989109},
        {{3, {90, 0, 110}}, .55, 34.8601, -13.1726, 84.2679, 34.9186, 48.1512, .922391},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const struct sample *sample = &cases[i].sample;
        struct estimate normalized = sample_normalized_elo(sample);
        assert_near(sample_score(sample).value, cases[i].score, 1e-6);
        assert_near(sample_elo(sample).value, cases[i].elo, 1e-4);
        assert_near(sample_elo(sample).low, cases[i].low, 1e-4);
        assert_near(sample_elo(sample).high, cases[i].high, 1e-4);
        assert_near(normalized.value, cases[i].normalized, 1e-4);
        assert_near(normalized.high - normalized.value, cases[i].normalized_half, 1e-4);
        assert_near(sample_los(sample), cases[i].los, 1e-6);
    }
}

TEST(the_older_los_matches_the_vectors)
{
    assert_near(decisive_los(76, 89), 0.155757, 1e-6);
    assert_near(decisive_los(136, 96), 0.995682, 1e-6);
    assert_near(decisive_los(10, 0), 0.999217, 1e-6);
    assert_near(decisive_los(0, 0), 0.5, 0);
    /* Pairs without any spread of their own give the same. */
    assert_near(sample_los(&(struct sample){5, {0, 0, 0, 0, 5}}), 0.999217, 1e-6);
}

TEST(degenerate_samples_fall_back_on_wilson)
{
    assert_true(isnan(sample_elo(&(struct sample){5, {0}}).value));
    struct estimate perfect = sample_elo(&(struct sample){5, {0, 0, 0, 0, 5}});
    assert_near(perfect.low, 166.2015, 1e-4);
    assert_near(perfect.value, 528.8877, 1e-4);
    assert_near(perfect.high, 528.8877 + 2 * 246.4218, 1e-3);
    assert_near(sample_elo(&(struct sample){5, {50}}).high, -566.2015, 1e-4);
    assert_near(sample_elo(&(struct sample){5, {50}}).value, -921.2784, 1e-4);
    assert_near(sample_score(&(struct sample){5, {0, 0, 5}}).low, 0.236593, 1e-6);
    assert_near(sample_score(&(struct sample){5, {144, 3, 1}}).low, wilson_estimate(2.5, 296).low,
                1e-12);
}

TEST(the_llr_matches_the_vectors)
{
    static const struct {
        bool normalized;
        double elo0, elo1;
        struct sample sample;
        double llr;
    } cases[] = {
        /* The first ten: fastchess */
        {true, 0, 2, {5, {365, 16618, 36229, 16974, 390}}, 2.25037},
        {true, -1.75, 0.25, {5, {127, 4883, 10712, 5150, 104}}, 3.01015},
        {true, 0, 5, {5, {0, 0, 0, 0, 5550}}, 111.79756},
        {false, 0.5, 2.5, {5, {223, 9863, 21279, 10037, 246}}, -3.07413},
        {false, 0, 2, {5, {871, 26175, 55983, 26678, 821}}, -4.97867},
        {true, 0, 2, {3, {36027, 68692, 36433}}, 0.92329},
        {true, -1.75, 0.25, {3, {10650, 20431, 10871}}, 2.29750},
        {true, 0, 10, {3, {0, 0, 4250}}, 120.54827},
        {false, 0.5, 2.5, {3, {21184, 40708, 21404}}, -1.57189},
        {false, 0, 2, {3, {57030, 106593, 57433}}, -2.59302},
        {false, 0, 20, {5, {5, 0, 80, 0, 15}}, 2.13166},
        {true, 0, 20, {5, {5, 0, 80, 0, 15}}, 1.50720},
        {false, 0, 20, {5, {0, 0, 100, 0, 0}}, -5.91298},
        {true, 0, 20, {5, {0, 0, 100, 0, 0}}, -0.65389},
        {false, 0, 20, {5, {0, 0, 0, 0, 1}}, 0.05602},
        {false, 0, 20, {5, {0, 0, 0, 0, 60}}, 3.35463},
        {false, -1500, -500, {5, {144, 3, 1, 0, 0}}, 4.86780},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct stop_rule rule = {
            .elo0 = cases[i].elo0, .elo1 = cases[i].elo1, .normalized = cases[i].normalized};
        assert_near(sprt_llr(&rule, &cases[i].sample), cases[i].llr, 1e-5);
    }
    struct stop_rule wide = {.elo0 = -1500, .elo1 = -500, .normalized = true};
    assert_true(isnan(sprt_llr(&wide, &(struct sample){5, {144, 3, 1, 0, 0}})));
    struct stop_rule widest = {.elo0 = -200, .elo1 = 200, .normalized = true};
    assert_true(sprt_llr(&widest, &(struct sample){5, {144, 3, 1, 0, 0}}) < 0);
    widest.elo1 = 240;
    assert_true(isnan(sprt_llr(&widest, &(struct sample){5, {144, 3, 1, 0, 0}})));
    static const double limits[][4] = {{0.05, 0.05, -2.944439, 2.944439},
                                       {0.01, 0.01, -4.595120, 4.595120},
                                       {0.05, 0.10, -2.251292, 2.890372}};
    for (int i = 0; i < COUNT_OF(limits); i++) {
        struct stop_rule rule = {.alpha = limits[i][0], .beta = limits[i][1]};
        assert_near(sprt_limits(&rule).lower, limits[i][2], 1e-6);
        assert_near(sprt_limits(&rule).upper, limits[i][3], 1e-6);
    }
}

TEST(the_sign_flip_test_agrees_with_enumeration)
{
    static const int margins[] = {2, 2, 2, 2, 2, -2, 1, 1, 1, 1, -1};
    int as_uneven = 0;
    for (int signs = 0; signs < 1 << COUNT_OF(margins); signs++) {
        int lead = 0;
        for (int i = 0; i < COUNT_OF(margins); i++)
            lead += signs >> i & 1 ? margins[i] : -margins[i];
        as_uneven += lead >= 11 || lead <= -11;
    }
    assert_near(significance_fixed((int64_t[]){1, 1, 9, 4, 5}), as_uneven / 2048.0, 1e-12);
    assert_near(significance_fixed((int64_t[]){0, 0, 9, 0, 0}), 1, 0);
    /* The exact test hands over smoothly to the normal one. */
    assert_near(significance_fixed((int64_t[]){50, 60, 0, 70, 76}),
                significance_fixed((int64_t[]){50, 61, 0, 71, 76}), 1e-3);
}

TEST(holm_steps_down_and_skips_what_was_not_compared)
{
    double p_values[] = {0.04, NAN, 0.01, 0.03, 0.005};
    significance_correct(p_values, COUNT_OF(p_values));
    assert_true(isnan(p_values[1]));
    assert_near(p_values[4], 0.02, 1e-12);
    assert_near(p_values[2], 0.03, 1e-12);
    assert_near(p_values[3], 0.06, 1e-12);
    assert_near(p_values[0], 0.06, 1e-12);
}

TEST(looks_are_even_frequent_and_the_same_from_anywhere)
{
    struct stop_rule rule = {.kind = STOP_SPRT};
    for (int64_t look = 0; look < MAX_TRIALS; look = stop_next_look(&rule, 2, look)) {
        int64_t next = stop_next_look(&rule, 2, look);
        assert_true(next % 2 == 0 && next > look && (next - look == 2 || next - look <= look / 32));
        assert_int_equal(stop_next_look(&rule, 2, next - 1), next);
    }
    assert_int_equal(stop_next_look(&(struct stop_rule){0}, 2, 10), INT64_MAX);
}

TEST(a_verdict_comes_only_at_a_look_or_the_target_and_is_about_a)
{
    struct experiment league;
    league_open(&league, 1, 2);
    league.settings.stop = (struct stop_rule){STOP_SPRT, .elo1 = 20, .alpha = 0.05, .beta = 0.05};
    struct match *match = league_match(&league, 0, 0, 1);
    league_record(match, "ww", 65);
    assert_int_equal(stop_judge(&league, match).verdict, VERDICT_UNDECIDED);
    match->target = 130;
    assert_int_equal(stop_judge(&league, match).verdict, VERDICT_H1);
    match->order.side_of[0] ^= 1;
    assert_int_equal(stop_judge(&league, match).verdict, VERDICT_H0);
    experiment_close(&league);
}

TEST(the_sprt_errs_as_often_as_it_claims)
{
    struct stop_rule rule = {STOP_SPRT, .elo1 = 50, .alpha = 0.05, .beta = 0.05};
    struct odds stronger = {59.8, 150, 0}; /* the seat's advantage hides some of the lead */
    assert_near(elo_from_score(odds_score(stronger)), 50, 0.1);
    struct stopping at_h0 = league_stop(rule, (struct odds){0, 150, 0}, 100000, 1000);
    struct stopping at_h1 = league_stop(rule, stronger, 100000, 1000);
    assert_near(at_h0.accepted, 0.0465, 0.02);
    assert_near(at_h1.accepted, 0.951, 0.02);
    assert_near((at_h0.mean_trials + at_h1.mean_trials) / 4, 114, 8);
}

TEST(precision_holds_even_when_nearly_all_results_are_alike)
{
    static const struct odds cases[] = {{0, 0, 0}, {100, 150, 0.3}, {600, 0, 0}, {400, 0, 0.95}};
    struct stop_rule rule = {STOP_PRECISION, .precision = 0.025};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct stopping stopping = league_stop(rule, cases[i], 100000, 1500);
        require(stopping.within > 0.935, "case %d: %g within", i, stopping.within);
        require(stopping.covered > 0.9, "case %d: %g covered", i, stopping.covered);
    }
    assert_false(sample_is_precise(&(struct sample){5, {0, 0, 20}}, 0.05));
    assert_false(sample_is_precise(&(struct sample){5, {0, 0, 20, 1}}, 0.05));
}

TEST(the_interval_of_a_fixed_match_covers_the_truth)
{
    struct stop_rule never = {0};
    assert_near(league_stop(never, (struct odds){50, 100, 0.2}, 200, 4000).covered, 0.95, 0.015);
    assert_near(league_stop(never, (struct odds){0, 0, 0}, 1000, 4000).covered, 0.95, 0.015);
}

TEST(equal_agents_are_seldom_told_apart_however_often_one_looks)
{
    enum { RUNS = 1000 };
    struct rng rng = rng_seeded(2);
    int at_the_end = 0;
    int ever = 0;
    for (int run = 0; run < RUNS; run++) {
        int64_t pairs[MAX_CELLS] = {0};
        bool claimed = false;
        for (int pair = 0; pair < 400; pair++) {
            pairs[rng_below(&rng, MAX_CELLS)]++;
            claimed |= significance_sequential(pairs) <= SIGNIFICANCE_LEVEL;
        }
        at_the_end += significance_fixed(pairs) <= SIGNIFICANCE_LEVEL;
        ever += claimed;
    }
    assert_in_range(at_the_end, 30, 65);
    assert_in_range(ever, 1, 50);
}

static double binomial(int count, int wins, double chance)
{
    return exp(lgamma(count + 1) - lgamma(wins + 1) - lgamma(count - wins + 1) +
               wins * log(chance) + (count - wins) * log(1 - chance));
}

/* Exactly, over all results of a person who plays so many games in each seat, with these chances.
 */
static double share_significant(const int games[2], const double chances[2])
{
    double share = 0;
    for (int first = 0; first <= games[0]; first++) {
        for (int second = 0; second <= games[1]; second++) {
            struct outcomes outcomes = {
                .trials = games[0] + games[1],
                .results = {{games[0] - first, 0, first}, {games[1] - second, 0, second}},
                .is_unpaired = true};
            if (outcomes_p_value(&outcomes, &(struct stop_rule){0}) <= 0.05)
                share +=
                    binomial(games[0], first, chances[0]) * binomial(games[1], second, chances[1]);
        }
    }
    return share;
}

TEST(equal_people_are_seldom_told_apart_whatever_their_seats)
{
    static const int counts[] = {1, 2, 3, 5, 10, 15, 40, 100};
    static const double worths[] = {0.2, 0.5, 0.55, 0.7, 0.97};
    double worst = 0;
    for (int first = 0; first < COUNT_OF(counts); first++)
        for (int second = 0; second < COUNT_OF(counts); second++)
            for (int i = 0; i < COUNT_OF(worths); i++)
                worst = fmax(worst, share_significant((int[]){counts[first], counts[second]},
                                                      (double[]){worths[i], 1 - worths[i]}));
    assert_true(worst > 0.04 && worst <= 0.05);
    assert_true(share_significant((int[]){40, 10}, (double[]){0.9, 0.7}) > 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_normal_distribution_agrees_with_libm_far_into_the_tail),
        cmocka_unit_test(wilson_intervals_match_the_vectors),
        cmocka_unit_test(elo_and_los_match_the_vectors),
        cmocka_unit_test(the_older_los_matches_the_vectors),
        cmocka_unit_test(degenerate_samples_fall_back_on_wilson),
        cmocka_unit_test(the_llr_matches_the_vectors),
        cmocka_unit_test(the_sign_flip_test_agrees_with_enumeration),
        cmocka_unit_test(holm_steps_down_and_skips_what_was_not_compared),
        cmocka_unit_test(looks_are_even_frequent_and_the_same_from_anywhere),
        cmocka_unit_test(a_verdict_comes_only_at_a_look_or_the_target_and_is_about_a),
        cmocka_unit_test(the_sprt_errs_as_often_as_it_claims),
        cmocka_unit_test(precision_holds_even_when_nearly_all_results_are_alike),
        cmocka_unit_test(the_interval_of_a_fixed_match_covers_the_truth),
        cmocka_unit_test(equal_agents_are_seldom_told_apart_however_often_one_looks),
        cmocka_unit_test(equal_people_are_seldom_told_apart_whatever_their_seats),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
