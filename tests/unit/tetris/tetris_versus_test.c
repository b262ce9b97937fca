#include "engines/games/tetris/versus.h"
#include "engines/play/trial.h"
#include "tests/support/testing.h"
#include "tests/support/tetris_fields.h"

#include <string.h>

static const char double_slot[] = "##........ "
                                  "#...###### "
                                  "##.####### "
                                  ".#########";
static const char deep_well[] = "#########. #########. #########. #########. .#########";
static const struct placement spin_double = {MINO_T, FACING_2, SPIN_FULL, 2, 2};
static const struct placement upright = {MINO_I, FACING_R, SPIN_NONE, 9, 3};

static struct registry registry;
static struct variant *variant;

static int open_game(void **unused __attribute__((unused)))
{
    registry_open(&registry);
    variant = testing_variant(&registry, "tetris");
    return 0;
}

static int close_game(void **unused __attribute__((unused)))
{
    variant_close(variant);
    registry_close(&registry);
    return 0;
}

static void play(struct versus *versus, const char *moves)
{
    struct error error;
    require_ok(variant_apply_text(variant, versus, moves, &error), error);
}

static int attack_of(const char *picture, struct placement placement, struct streak streak)
{
    struct field field = tetris_field(picture);
    return streak_lock(&streak, &field, placement).attack;
}

TEST(clears_send_the_guideline_garbage)
{
    struct placement mini = spin_double;
    struct placement plain = spin_double;
    mini.spin = SPIN_MINI;
    plain.spin = SPIN_NONE;
    assert_int_equal(attack_of(double_slot, spin_double, (struct streak){0}), 4);
    assert_int_equal(attack_of(double_slot, mini, (struct streak){0}), 1);
    assert_int_equal(attack_of(double_slot, mini, (struct streak){.is_hard = true}), 2);
    assert_int_equal(attack_of(double_slot, plain, (struct streak){.is_hard = true}), 1);
    assert_int_equal(attack_of(deep_well, upright, (struct streak){0}), 4);
    assert_int_equal(attack_of(deep_well, upright, (struct streak){4, true}), 4 + 2 + 1);
    struct placement lower = {MINO_I, FACING_R, SPIN_NONE, 9, 2};
    assert_int_equal(
        attack_of("#########. #########. #########. #########.", lower, (struct streak){4, true}),
        10);
}

TEST(a_combo_grows_and_only_an_easy_clear_breaks_back_to_back)
{
    static const int bonuses[] = {0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 4, 5, 5, 5};
    struct placement flat = {MINO_I, FACING_0, SPIN_NONE, 1, 0};
    struct streak streak = {.is_hard = true};
    streak_lock(&streak, &(struct field){0}, flat);
    assert_true(streak.is_hard);
    for (int i = 0; i < COUNT_OF(bonuses); i++)
        assert_int_equal(
            streak_lock(&streak, (struct field[]){tetris_field(".........# ....######")}, flat)
                .attack,
            bonuses[i]);
    assert_false(streak.is_hard);
    streak_lock(&streak, &(struct field){0}, flat);
    assert_int_equal(streak.combo, 0);
}

TEST(an_attack_cancels_its_owners_garbage_and_the_rest_enters_a_round_later)
{
    struct versus *versus = testing_position(variant, "T O I L J S");
    versus->sides[0].field = tetris_field(double_slot);
    versus->sides[0].pending = 1;
    play(versus, "T2-c3-spin T0-b1 Z");
    assert_int_equal(versus->sides[0].pending, 0);
    assert_int_equal(versus->sides[1].pending, 3);
    play(versus, "O0-e2 O0-e1 hole-a");
    assert_int_equal(versus_weight(NULL, versus, VERSUS_HOLE), 73);
    assert_int_equal(versus_weight(NULL, versus, VERSUS_HOLE + 1), 3);
    play(versus, "hole-a hole-j T");
    struct field expected = tetris_field(".#..##.... ###.##.... .######### .######### #########.");
    assert_memory_equal(&versus->sides[1].field, &expected, sizeof expected);
    double values[2][2];
    variant->steps.measure(variant->rules, versus, values);
    assert_true(values[0][0] == 50 && values[1][0] == 200 && values[0][1] == 0);
}

TEST(attacks_of_one_round_cancel_and_at_most_ten_rows_enter)
{
    struct versus *versus = testing_position(variant, "T I O L J S");
    versus->sides[0].field = tetris_field(double_slot);
    versus->sides[0].streak.is_hard = true;
    versus->sides[1].field = tetris_field(deep_well);
    play(versus, "T2-c3-spin hold-IR-j4 Z O");
    assert_true(versus->sides[0].pending == 0 && versus->sides[1].pending == 1);
    assert_int_equal(versus->sides[1].hold, MINO_T);
    versus->sides[1].pending = 13;
    play(versus, "I0-f2 O0-e2");
    assert_true(versus->sides[1].rising == 10 && versus->sides[1].pending == 3);
}

TEST(a_blocked_entry_or_a_hidden_piece_loses_and_two_losses_draw)
{
    struct versus *versus = testing_position(variant, "O T I L J S");
    versus->sides[0].field.columns[4] = rows_below(19);
    struct versus both = *versus;
    struct versus hidden = *versus;
    play(versus, "O0-e20 O0-a1 Z");
    assert_true(versus->player == PLAYER_NONE && versus_outcome(NULL, versus) == -1);
    both.sides[1].field = both.sides[0].field;
    play(&both, "O0-e20 O0-e20 Z");
    assert_true(both.player == PLAYER_NONE && versus_outcome(NULL, &both) == 0);
    hidden.sides[1].field.columns[4] = hidden.sides[1].field.columns[6] = rows_below(20);
    play(&hidden, "O0-a1 O0-g21 Z");
    assert_true(hidden.player == PLAYER_NONE && versus_outcome(NULL, &hidden) == 1);
}

TEST(the_last_round_goes_to_the_greater_attack)
{
    struct versus *versus = testing_position(variant, "T O I L J S");
    versus->sides[0].pieces = versus->sides[1].pieces = 499;
    versus->sides[1].field = tetris_field(double_slot);
    play(versus, "T0-b1 T2-c3-spin Z");
    assert_true(versus->player == PLAYER_NONE && versus_outcome(NULL, versus) == -1);
}

TEST(the_second_player_sees_nothing_of_the_firsts_placement)
{
    struct versus *left = testing_position(variant, "T O I L J S T0-b1");
    struct versus *right = testing_position(variant, "T O I L J S hold-O0-i1");
    versus_view(NULL, left, 1);
    versus_view(NULL, right, 1);
    assert_memory_equal(left, right, sizeof *left);
    assert_int_equal(left->queued, 6);
    play(left, "T0-e1 T0-b1 Z");
    assert_memory_equal(left, testing_position(variant, "T O I L J S T0-b1 T0-e1 Z"), sizeof *left);
}

/* The finished game, with every bag checked on the way. */
static struct versus duel(const char *game, const char *first, const char *second, uint64_t seed)
{
    struct variant *played = testing_variant(&registry, game);
    struct agent *agents[] = {testing_agent(&registry, first, played),
                              testing_agent(&registry, second, played)};
    struct trial trial;
    trial_open(&trial, played);
    trial_start(&trial, &(struct trial_terms){.agents = {agents[0], agents[1]}}, 0);
    struct rng rng = rng_seeded(seed);
    for (unsigned drawn = 0; trial.player != PLAYER_NONE;) {
        struct choice choice = {0};
        if (trial.player == PLAYER_CHANCE)
            choice.move = trial_draw(&trial, &rng);
        else
            choice = trial_ask(&trial, &rng, &(struct budget){0});
        assert_int_equal(choice.end, END_RULES);
        if (choice.move < MINO_COUNT) {
            assert_false(drawn >> choice.move & 1);
            drawn = (drawn | 1U << choice.move) % 127;
        }
        trial_apply(&trial, choice.move);
    }
    struct versus end = *(struct versus *)trial.state;
    trial_close(&trial);
    agent_close(agents[0]);
    agent_close(agents[1]);
    variant_close(played);
    return end;
}

TEST(each_level_beats_the_one_below)
{
    static const char *const ladder[] = {"random", "beam:level=easy", "beam", "beam:level=hard"};
    for (int i = 1; i < COUNT_OF(ladder); i++) {
        int lead = 0;
        for (uint64_t seed = 0; seed < 6; seed++) {
            struct versus end = duel("tetris:max_rounds=120", ladder[i - 1], ladder[i], seed);
            lead -= versus_outcome(NULL, &end);
        }
        require(lead >= 4, "%s leads by %d", ladder[i], lead);
    }
}

TEST(beam_goes_for_tspins_only_when_it_values_them)
{
    struct versus end =
        duel("tetris:max_rounds=200", "beam:width=8,depth=3", "beam:width=8,depth=3,tspins=0", 1);
    assert_true(end.sides[0].tspins >= end.sides[0].pieces / 25);
    assert_true(end.sides[0].tspins > 4 * end.sides[1].tspins);
}

TEST(beam_keeps_to_the_rules_and_its_budget)
{
    struct versus end = duel("tetris:hold=false,previews=1,max_rounds=40", "beam:depth=7",
                             "beam:level=hard,nodes=1", 1);
    assert_true(end.sides[0].pieces == 40 && end.sides[0].hold == MINO_NONE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clears_send_the_guideline_garbage),
        cmocka_unit_test(a_combo_grows_and_only_an_easy_clear_breaks_back_to_back),
        cmocka_unit_test(an_attack_cancels_its_owners_garbage_and_the_rest_enters_a_round_later),
        cmocka_unit_test(attacks_of_one_round_cancel_and_at_most_ten_rows_enter),
        cmocka_unit_test(a_blocked_entry_or_a_hidden_piece_loses_and_two_losses_draw),
        cmocka_unit_test(the_last_round_goes_to_the_greater_attack),
        cmocka_unit_test(the_second_player_sees_nothing_of_the_firsts_placement),
        cmocka_unit_test(each_level_beats_the_one_below),
        cmocka_unit_test(beam_goes_for_tspins_only_when_it_values_them),
        cmocka_unit_test(beam_keeps_to_the_rules_and_its_budget),
    };
    return cmocka_run_group_tests(tests, open_game, close_game);
}
