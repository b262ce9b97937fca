#include "base/file.h"
#include "tests/support/playing.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/referee.h"
#include "tourney/concepts/series.h"
#include "tourney/model/measures.h"

#include <math.h>
#include <string.h>

static struct concept_estimate estimate_of(const struct batch_result *result, const char *name)
{
    require(concept_find(name) >= 0, "there is no concept %s", name);
    return concept_estimate(concept_find(name), &result->measured);
}

static double value_of(const struct batch_result *result, const char *name)
{
    return estimate_of(result, name).value;
}

static struct batch_result *play_randomly(struct playing *playing, const char *game, int64_t count)
{
    return playing_play(playing, playing_batch(playing, game, "random", "random", count));
}

TEST(the_aggregates_of_a_worked_series)
{
    double samples[] = {3, 5, 5, 4, 6, 7};
    const double expected[] = {5, 5, 7, 3, 1.666667, 0.8, 0.4, 0.628571, 0.6, 2, -1};
    const double of_one[AGGREGATE_COUNT] = {-2, -2, -2, -2};
    double out[3][AGGREGATE_COUNT];
    series_aggregate(samples, COUNT_OF(samples), out[0]);
    series_aggregate((double[]){-2}, 1, out[1]);
    series_aggregate(samples, 0, out[2]);
    for (int i = 0; i < AGGREGATE_COUNT; i++) {
        assert_near(out[0][i], expected[i], 1e-6);
        assert_near(out[1][i], of_one[i], 0);
        assert_near(out[2][i], 0, 0);
    }
}

TEST(swings_follow_their_definition)
{
    static const struct {
        const char *game;
        int swings;
    } cases[] = {
        {"script:players=0101,leads=+=++", 0},
        {"script:players=0101,leads==-=+", 1},
        {"script:players=01010,leads=+-+-+", 4},
        {"script:players=01010,leads=+-+-=", 3},
        {"script:players=00110,leads=-+-++", 0},
        {"script:players=010101,leads=-+-++-,simultaneous=true", 1},
    };
    struct playing playing;
    playing_open(&playing);
    for (int i = 0; i < 2 * COUNT_OF(cases); i++) {
        const char *game = pool_format(&playing.registry.pool, "%s,scored=%s", cases[i / 2].game,
                                       i % 2 ? "true" : "false");
        const struct batch_result *result = play_randomly(&playing, game, 2);
        int swings = cases[i / 2].swings;
        require(playing_row(result, 1).swings == swings, "%s", game);
        uint64_t bin = tally_bin_key(tally_key(MEASURE_SWINGS, SIDE_NONE), swings);
        assert_int_equal(tally_find(&result->measured, bin).count, 2);
    }
    playing_close(&playing);
}

TEST(the_referee_values_by_playouts_and_keeps_its_margin)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *variant = testing_variant(&registry, "mnk");
    struct referee referee = {.playouts = 100001, .margin = 0.25};
    struct referee_case start = {variant, testing_position(variant, ""), 1};
    assert_near(referee_value(&referee, start, NULL), 2 * 0.6484 - 1, 0.012);
    struct referee_case won = {variant, testing_position(variant, "a1 a2 b1 b2 c3 c2"), 1};
    assert_near(referee_value(&referee, won, NULL), -1, 0);
    struct lead lead = {.leader = PLAYER_NONE};
    const double values[] = {0.25, -0.26, 0.25, 0.26};
    const int leaders[] = {PLAYER_NONE, 1, 1, 0};
    for (int i = 0; i < COUNT_OF(values); i++) {
        assert_int_equal(
            referee_judge_lead(&referee, start, (double[]){values[i], -values[i]}, &lead), i == 3);
        assert_int_equal(lead.leader, leaders[i]);
    }
    variant_close(variant);
    registry_close(&registry);
}

TEST(concepts_of_the_value_in_a_worked_trial)
{
    /* For the first player, who wins: 0 at the start, then -0.01, 0, 0.01, -0.01, and 1. */
    struct playing playing;
    playing_open(&playing);
    const struct batch_result *won =
        play_randomly(&playing, "script:players=01010,leads=-=+-+,scored=true", 2);
    assert_near(value_of(won, "LeadChange"), 1, 1e-8);
    assert_near(value_of(won, "Stability"), 2 * (3e-4 / 5 - 4e-6), 1e-8);
    assert_near(value_of(won, "DecisivenessThreshold"), 0.01, 1e-8);
    assert_near(value_of(won, "DecisivenessMoves"), 1, 1e-8);
    assert_near(value_of(won, "DramaAverage"), 0.04 / 5, 1e-8);
    assert_near(value_of(won, "MoveEvaluationAverage"), 1.01 / 5, 1e-8);
    assert_near(value_of(won, "StateEvaluationDifferenceAverage"), 2.06 / 6, 1e-8);
    assert_near(value_of(won, "ScoreDifferenceAverage"), 4.0 / 6, 1e-8);
    assert_near(value_of(won, "SituationalRepetition"), 0.5, 1e-8);
    const struct batch_result *lost = play_randomly(&playing, "script:players=0101,leads==---", 2);
    assert_near(value_of(lost, "DecisivenessThreshold"), 0, 0);
    assert_near(value_of(lost, "DecisivenessMoves"), 0.5, 1e-8);
    playing_close(&playing);
}

/* Ludii ends a drawn game with two passes, which are put back here: each adds a turn. */
TEST(tic_tac_toe_has_its_exact_values)
{
    static const struct {
        const char *name;
        double exact;
    } row[] = {
        {"DurationTurns", 7.8802 - 2 * 0.1270},
        {"BoardCoverageDefault", 0.8474},
        {"BoardCoverageFull", 0.8474 * 9 / 49},
        {"AdvantageP1", 0.6484},
        {"Balance", 2 - 2 * 0.6484},
        {"Drawishness", 0.1270},
        {"DrawFrequency", 0.1270},
        {"LineWinFrequency", 1 - 0.1270},
        {"OutcomeUniformity", 0.1270 + 0.2968 * 0.2968},
        {"BoardSitesOccupiedAverage", 0.4343 - 0.1270 * (63.0 / 12 - 4.5) / 9},
        {"BranchingFactorAverage", 5.5946 + 0.1270 * (5 - 47.0 / 11)},
        {"DecisionFactorAverage", 5.8631},
        {"DecisionMoves", 0.9403 + 0.1270 * (8.0 / 9 - 8.0 / 11)},
        {"PieceNumberAverage", 3.9083 - 0.1270 * (63.0 / 12 - 4.5)},
    };
    struct playing playing;
    playing_open(&playing);
    playing.settings.referee.playouts = 1;
    const struct batch_result *result = play_randomly(&playing, "mnk", 20000);
    for (int i = 0; i < COUNT_OF(row); i++) {
        struct concept_estimate estimate = estimate_of(result, row[i].name);
        assert_true(estimate.standard_error > 0 && estimate.standard_error < 0.01);
        assert_near(estimate.value, row[i].exact, 4 * estimate.standard_error);
    }
    assert_near(value_of(result, "StateTreeComplexity"), 9 * log10(3), 1e-8);
    assert_near(value_of(result, "AddDecisionFrequency"), 1, 0);
    playing_close(&playing);
}

TEST(standard_errors_match_the_spread_between_matches)
{
    static const char *const names[] = {"DurationMoves", "DurationTurnsStdDev", "Balance",
                                        "OutcomeUniformity", "DrawFrequency"};
    struct sums values[COUNT_OF(names)] = {0};
    struct sums errors[COUNT_OF(names)] = {0};
    struct playing playing;
    playing_open(&playing);
    playing.settings.referee.playouts = 1;
    struct batch batch = playing_batch(&playing, "mnk", "random", "random", 100);
    for (; batch.stream <= 100; batch.stream++) {
        const struct batch_result *result = playing_play(&playing, batch);
        for (int i = 0; i < COUNT_OF(names); i++) {
            sums_add(&values[i], estimate_of(result, names[i]).value);
            sums_add(&errors[i], estimate_of(result, names[i]).standard_error);
        }
    }
    for (int i = 0; i < COUNT_OF(names); i++)
        assert_near(sqrt(sums_variance(values[i])) / sums_mean(errors[i]), 1, 0.3);
    playing_close(&playing);
}

TEST(what_cannot_happen_is_zero_and_what_does_not_apply_is_nan)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 20;
    const struct batch_result *hex = play_randomly(&playing, "hex", 4);
    assert_near(value_of(hex, "SowFrequency"), 0, 0);
    assert_int_equal(tally_find(&hex->measured, tally_key("SowFrequency", SIDE_NONE)).count, 0);
    assert_near(value_of(hex, "Timeouts"), 1, 0);
    assert_near(value_of(hex, "Drawishness"), 0, 0);
    assert_near(value_of(hex, "DurationTurnsNotTimeouts"), 20, 0);
    assert_near(value_of(hex, "BoardCoverageFull"), 20.0 / (121 + 286 + 406), 1e-8);
    assert_true(isnan(value_of(hex, "Narrowness")));
    const struct batch_result *slide =
        playing_play(&playing, playing_batch(&playing, "slide", "random", NULL, 4));
    assert_true(isnan(value_of(slide, "Balance")) && isnan(value_of(slide, "DramaMedian")));
    assert_true(value_of(slide, "PositionalRepetition") > 0);

    struct concept_keys keys;
    concept_keys_init(&keys);
    const struct tally empty = {0};
    const struct tally *tallies[] = {&hex->measured, &slide->measured, &empty};
    for (int t = 0; t < COUNT_OF(tallies); t++) {
        double values[MAX_CONCEPTS];
        concept_values(&keys, tallies[t], values);
        for (int i = 0; i < concept_count(); i++) {
            double alone = concept_estimate(i, tallies[t]).value;
            assert_true(isnan(alone) ? isnan(values[i]) : alone == values[i] && t < 2);
        }
    }
    playing_close(&playing);
}

TEST(clarity_values_every_move)
{
    /* Of a heap of two, taking both wins and taking one loses; of a heap of one there is no choice.
     */
    struct playing playing;
    playing_open(&playing);
    playing.settings.referee.clarity = true;
    const struct batch_result *result = play_randomly(&playing, "nim:heaps=2", 1);
    int length = playing_row(result, 0).length;
    assert_near(value_of(result, "Variance"), 2.0 / length, 1e-8);
    assert_near(value_of(result, "Narrowness"), 0.5 / length, 1e-8);
    playing_close(&playing);
}

TEST(no_two_measures_share_a_key)
{
    for (int i = 0; i < concept_count(); i++) {
        uint64_t key = tally_key(concept_at(i)->name, SIDE_NONE);
        for (int j = 0; j < i; j++)
            assert_true(key != tally_key(concept_at(j)->name, SIDE_NONE));
        for (int j = 0; core_measure_at(j); j++)
            assert_true(key != tally_key(core_measure_at(j)->name, SIDE_NONE));
    }
    assert_int_equal(concept_find("durationmoves"), 0);
    assert_int_equal(concept_find("Duration"), -1);
}

TEST(every_name_is_one_of_ludii)
{
    struct bytes ids = {0};
    struct error error;
    require_ok(file_read(testing_data_path("ludii/concept_ids.csv"), &ids, &error), error);
    for (int i = 0; i < concept_count(); i++) {
        char field[100];
        snprintf(field, sizeof field, ",%s,", concept_at(i)->name);
        require(strstr(bytes_text(&ids), field), "Ludii has no %s", concept_at(i)->name);
    }
    bytes_free(&ids);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_aggregates_of_a_worked_series),
        cmocka_unit_test(swings_follow_their_definition),
        cmocka_unit_test(the_referee_values_by_playouts_and_keeps_its_margin),
        cmocka_unit_test(concepts_of_the_value_in_a_worked_trial),
        cmocka_unit_test(tic_tac_toe_has_its_exact_values),
        cmocka_unit_test(standard_errors_match_the_spread_between_matches),
        cmocka_unit_test(what_cannot_happen_is_zero_and_what_does_not_apply_is_nan),
        cmocka_unit_test(clarity_values_every_move),
        cmocka_unit_test(no_two_measures_share_a_key),
        cmocka_unit_test(every_name_is_one_of_ludii),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
