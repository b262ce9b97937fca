/* MyoGo's worked examples, its turns and chance, and how it shows itself. */
#include "base/text.h"
#include "engines/check/conformance.h"
#include "tests/support/testing.h"

#include <stdlib.h>
#include <string.h>

/* The words of the worked examples, with their levels. */
static const char example_words[] =
    "さか\t4\nかな\t2\nさかな\t5\nきって\t5\nここ\t5\nころ\t3\nこころ\t4\n";

static struct registry registry;
static const char *words;

static struct variant *open_game(const char *settings)
{
    return testing_variant(&registry,
                           pool_format(&registry.pool, "myogo:words=%s,%s", words, settings));
}

struct totals {
    double first, second;
    int words;
};

static void check_totals(const char *settings, const char *moves, struct totals expected)
{
    struct variant *variant = open_game(
        pool_format(&registry.pool, "size=4,blocks=0,level_set=2,norepeat_set=2,%s", settings));
    const void *state = testing_position(variant, moves);
    double points[2];
    double measures[1][2];
    variant->steps.score(variant->rules, state, points);
    variant->steps.measure(variant->rules, state, measures);
    assert_near(points[0], expected.first, 1e-12);
    assert_near(points[1], expected.second, 1e-12);
    assert_near(measures[0][0], expected.words, 0);
    variant_close(variant);
}

static void check_worked_examples(void)
{
    check_totals("min_len=2", "a1さ c1な", (struct totals){0, 0, 0});
    check_totals("min_len=2", "a1さ c1な b1か", (struct totals){10.4, 4.4, 3});

    check_totals("length_set=2", "c1き b2つ a3て", (struct totals){20.0 / 3, 10.0 / 3, 1});
    check_totals("length_set=2", "c1て b2つ a3き", (struct totals){0, 0, 0});

    check_totals("min_len=2", "a1こ b1こ", (struct totals){2, 2, 1});
    check_totals("min_len=2", "a1こ b1こ c1ろ", (struct totals){8, 6, 3});
    check_totals("min_len=2", "a1こ b1こ c1ろ a4た", (struct totals){8, 6, 3});
    check_totals("min_len=2", "a1こ b1こ c1ろ a4た d4こ", (struct totals){4, 6, 3});
}

TEST(the_worked_examples_hold)
{
    check_worked_examples();
}

TEST(the_worked_examples_hold_with_the_whole_jlpt_list)
{
    const char *path = testing_data_path("jlpt/jlpt-words.tsv");
    const char *usual = words;
    words = path;
    check_worked_examples();
    words = usual;
}

TEST(words_run_only_in_the_chosen_directions_and_never_wrap)
{
    check_totals("directions=2", "c1き b2つ a3て", (struct totals){0, 0, 0});
    check_totals("directions=8", "c1て b2つ a3き", (struct totals){4, 2, 1});
    check_totals("directions=8,min_len=2", "a1こ b1こ", (struct totals){4, 4, 2});
    check_totals("min_len=2", "d1さ a2か", (struct totals){0, 0, 0});
}

static void check_players(const char *settings, const char *expected)
{
    struct variant *variant = open_game(settings);
    void *state = testing_position(variant, "");
    move_t *moves = variant_new_moves(variant, &variant->pool);
    char order[64] = "";
    int player = variant->steps.player(variant->rules, state);
    for (int i = 0; player != PLAYER_NONE; i++) {
        order[i] = "?XO"[player + 1];
        variant->steps.legal(variant->rules, state, moves);
        player = variant->steps.apply(variant->rules, state, moves[0]);
    }
    assert_string_equal(order, expected);
    variant_close(variant);
}

TEST(chance_moves_first_and_two_hand_turns_have_two_placements)
{
    check_players("size=4,blocks=2", "??XOXOXOXOXOXOXO");
    check_players("size=4,blocks=2,mode=two-hand", "??XOOXXOOXXOOXXO");
    check_players("size=4,blocks=1,mode=two-hand", "?XOOXXOOXXOOXXOO");
    check_players("size=4,blocks=0,hand=71", "XOXOXOXOXOXOXOXO");
    check_players("size=4,blocks=12,hand=2,mode=two-hand", "??????????????????XOOX");
}

static int legal_count(struct variant *variant, const char *moves)
{
    return variant->steps.legal(variant->rules, testing_position(variant, moves),
                                variant_new_moves(variant, &variant->pool));
}

TEST(the_opening_has_every_kana_in_every_free_cell)
{
    struct variant *small = open_game("size=4,blocks=2");
    struct variant *large = open_game("size=5");
    assert_int_equal(legal_count(small, "a1"), 15);
    assert_int_equal(legal_count(small, "a1 d4"), 994);
    assert_int_equal(legal_count(large, "a1 d4 e5"), 1562);
    variant_close(small);
    variant_close(large);
}

/* Leaves the top row, and deals あい, かき and あん. */
#define SMALL_GAME "size=4,blocks=12,hand=2,mode=two-hand,min_len=2"
#define SMALL_BLOCKS "a2 b2 c2 d2 a3 b3 c3 d3 a4 b4 c4 d4 "
#define SMALL_DEAL SMALL_BLOCKS "い あ か き ん あ "

TEST(a_hand_holds_distinct_kana_and_serves_its_whole_turn)
{
    struct variant *variant = open_game(SMALL_GAME);
    assert_int_equal(legal_count(variant, SMALL_BLOCKS "い"), 70);
    assert_int_equal(legal_count(variant, SMALL_BLOCKS "い あ"), 71);
    assert_int_equal(legal_count(variant, SMALL_DEAL), 8);
    void *state = testing_position(variant, SMALL_DEAL "a1い b1か c1か");
    struct error error;
    assert_false(variant_apply_text(variant, state, "d1か", &error));
    assert_contains(error.message, "the legal moves are d1あ d1ん");
    variant_close(variant);
}

static uint64_t hash_after(struct variant *variant, const char *moves)
{
    return variant->steps.hash(variant->rules, testing_position(variant, moves));
}

TEST(the_hash_knows_owners_and_the_hands_to_come)
{
    struct variant *dealt = open_game(SMALL_GAME);
    uint64_t hash = hash_after(dealt, SMALL_DEAL "a1い");
    assert_int_equal(hash, hash_after(dealt, SMALL_BLOCKS "う い き か あ ん a1い"));
    assert_int_not_equal(hash, hash_after(dealt, SMALL_BLOCKS "い あ か き ん い a1い"));
    struct variant *plain = open_game("blocks=0");
    assert_int_not_equal(hash_after(plain, "a1あ e5い"), hash_after(plain, "e5い a1あ"));
    variant_close(dealt);
    variant_close(plain);
}

TEST(a_move_may_be_typed_in_katakana_or_in_letters)
{
    struct variant *variant = open_game("blocks=0");
    uint64_t hash = hash_after(variant, "a1が e5つ c3ん");
    assert_int_equal(hash, hash_after(variant, "A1ガ e5っ c3ﾝ"));
    assert_int_equal(hash, hash_after(variant, "a1ga E5TSU c3n"));
    assert_int_equal(hash, hash_after(variant, "a1か\xe3\x82\x99 e5ッ c3ん"));
    static const char *const wrong[] = {"a1", "あ", "f1あ", "a6あ", "a1ー", "a1ああ", "a1\xe3"};
    struct error error;
    for (int i = 0; i < COUNT_OF(wrong); i++)
        assert_false(variant_apply_text(variant, testing_position(variant, ""), wrong[i], &error));
    variant_close(variant);
}

static void check_print(const char *settings, const char *moves, const char *expected)
{
    struct variant *variant = open_game(settings);
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    variant->steps.print(variant->rules, testing_position(variant, moves), out);
    fclose(out);
    assert_contains(text, expected);
    char *rest = strchr(text, '\n') + 1;
    for (int row = 0; row < 4; row++)
        assert_int_equal(text_width(strsep(&rest, "\n")), 18);
    free(text);
    variant_close(variant);
}

TEST(a_printed_board_lines_up)
{
    check_print("size=4,blocks=1", "b3 a1さ c1な b1か",
                "    a   b   c   d\n"
                " 1 Xさ Xか Oな  ..\n"
                " 2  ..  ..  ..  ..\n"
                " 3  ..  ##  ..  ..\n"
                " 4  ..  ..  ..  ..\n"
                "Score: 3.00 to 1.50, from 1 word\n"
                "Second player (O) to move\n");
    check_print(SMALL_GAME, SMALL_DEAL "a1い", "Hand: か き\nNext: あ ん\n");
}

TEST(pieces_show_their_kana)
{
    struct variant *variant = open_game("size=4,blocks=1");
    struct piece pieces[16] = {0};
    variant->steps.pieces(variant->rules, testing_position(variant, "d4 a1さ b2ぽ"), pieces);
    assert_true(pieces[0].owner == 0 && pieces[5].owner == 1 && pieces[15].owner == OWNER_NONE);
    assert_string_equal(pieces[5].glyph, "ぽ");
    assert_int_equal(pieces[1].count, 0);
    variant_close(variant);
}

TEST(settings_that_do_not_fit_are_refused)
{
    static const char *const cases[][2] = {{"directions=3", "must be 2, 4 or 8"},
                                           {"size=4,blocks=16", "keep blocks below 16"},
                                           {"default_words=", "has no parameter"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        const char *spec = pool_format(&registry.pool, "myogo:words=%s,%s", words, cases[i][0]);
        assert_null(variant_open(&registry, spec, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

/* The suite over the whole registry passes this game by where EDICT is missing. */
TEST(it_conforms_with_a_list_of_its_own)
{
    static const char *const settings[] = {"size=4,blocks=0,min_len=2", "hand=15,mode=two-hand",
                                           SMALL_GAME};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        struct variant *variant = open_game(settings[i]);
        struct error error;
        require_ok(conformance_check_variant(variant, 1, &error), error);
        variant_close(variant);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_worked_examples_hold),
        cmocka_unit_test(the_worked_examples_hold_with_the_whole_jlpt_list),
        cmocka_unit_test(words_run_only_in_the_chosen_directions_and_never_wrap),
        cmocka_unit_test(chance_moves_first_and_two_hand_turns_have_two_placements),
        cmocka_unit_test(the_opening_has_every_kana_in_every_free_cell),
        cmocka_unit_test(a_hand_holds_distinct_kana_and_serves_its_whole_turn),
        cmocka_unit_test(the_hash_knows_owners_and_the_hands_to_come),
        cmocka_unit_test(a_move_may_be_typed_in_katakana_or_in_letters),
        cmocka_unit_test(a_printed_board_lines_up),
        cmocka_unit_test(pieces_show_their_kana),
        cmocka_unit_test(settings_that_do_not_fit_are_refused),
        cmocka_unit_test(it_conforms_with_a_list_of_its_own),
    };
    registry_open(&registry);
    words = testing_scratch_file("examples.tsv", example_words);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failures;
}
