#include "tests/support/playing.h"

#include <string.h>

static void use_openings(struct playing *playing, const char *text)
{
    const struct input *file = inputs_add(&playing->registry.inputs, "book", text, strlen(text));
    memcpy(playing->settings.openings, file->sha256, SHA256_TEXT_SIZE);
}

static void assert_refused(struct input file, int random_plies, const char *message)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *variant = testing_variant(&registry, "mnk");
    struct openings openings = {.random_plies = random_plies};
    struct error error;
    assert_false((!file.content || openings_read(&openings, &file, &error)) &&
                 openings_check(&openings, variant, &error));
    assert_true(error.bad_input);
    assert_contains(error.message, message);
    openings_free(&openings);
    variant_close(variant);
    registry_close(&registry);
}

#define BOOK(text) ((struct input){.name = "book", .content = (text), .size = sizeof(text) - 1})

TEST(a_bad_opening_is_refused_with_its_line)
{
    assert_refused(BOOK("a1\r\n\r\nb2 b2\r\n"), 0, "book:3: on mnk, move 2: \"b2\" is not a legal");
    assert_refused(BOOK("# x\ra1 a2 b1 b2 c1"), 0, "book:2: this opening ends the game");
    assert_refused(BOOK("a1 a2 b1 b2 c1 c2"), 0, "comes after the end");
    assert_refused(BOOK("# nothing\n \n"), 0, "book:1: it holds no opening");
    assert_refused(BOOK(""), 0, "book: the file is empty");
    assert_refused(BOOK("a1\n\0"), 0, "book:2: this is not plain text");
    assert_refused(BOOK("a1\nb\xe9\n"), 0, "book:2: this line is not UTF-8");
    assert_refused(BOOK("a1\na1 a2 b1\n"), 6, "book:2: 6 random moves ended mnk");
    assert_refused((struct input){0}, 9, "lower opening_plies");
}

TEST(pairs_take_the_lines_in_turn)
{
    static const char *const lines[] = {"4 4 ", "1 2 3 ", "7 "};
    struct playing playing;
    playing_open(&playing);
    use_openings(&playing, "\xef\xbb\xbf"
                           "4 4\r\n\n# caf\xe9\n\t1  2\t3 # low\r7");
    const struct batch_result *result =
        playing_play(&playing, playing_batch(&playing, "connect4", "random", "random", 14));
    for (int i = 0; i < 14; i++)
        assert_memory_equal(playing_row(result, i).moves, lines[i / 2 % 3],
                            strlen(lines[i / 2 % 3]));
    playing_close(&playing);
}

TEST(a_pair_shares_random_moves_that_leave_the_game_running)
{
    enum { PLIES = 8, TRIALS = 60 };
    struct playing playing;
    playing_open(&playing);
    use_openings(&playing, "b2");
    playing.settings.opening_plies = PLIES - 1;
    const struct batch_result *result =
        playing_play(&playing, playing_batch(&playing, "mnk", "random", "uct:playouts=2", TRIALS));
    int changes = 0;
    for (int i = 0; i < TRIALS; i += 2) {
        struct trial_row row = playing_row(result, i);
        assert_int_equal(row.length, PLIES + 1);
        assert_memory_equal(row.moves, "b2 ", 3);
        assert_string_equal(row.moves, playing_row(result, i + 1).moves);
        changes += strcmp(row.moves, playing_row(result, 0).moves) != 0;
    }
    assert_true(changes > TRIALS / 2 - 4);
    playing_close(&playing);
}

TEST(a_pair_shares_its_dice)
{
    struct playing playing;
    playing_open(&playing);
    const struct batch_result *result =
        playing_play(&playing, playing_batch(&playing, "pig:target=15", "quitter", "quitter", 4));
    assert_string_equal(playing_row(result, 2).moves, playing_row(result, 3).moves);
    assert_string_not_equal(playing_row(result, 1).moves, playing_row(result, 2).moves);
    playing_close(&playing);
}

TEST(the_cap_cuts_an_opening_short)
{
    struct playing playing;
    playing_open(&playing);
    use_openings(&playing, "1 2 3 4");
    playing.settings.max_plies = 3;
    struct trial_row row = playing_row(
        playing_play(&playing, playing_batch(&playing, "connect4", "random", "random", 1)), 0);
    assert_string_equal(row.moves, "1 2 3");
    assert_int_equal(row.end, END_CAPPED);
    playing_close(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_opening_is_refused_with_its_line),
        cmocka_unit_test(pairs_take_the_lines_in_turn),
        cmocka_unit_test(a_pair_shares_random_moves_that_leave_the_game_running),
        cmocka_unit_test(a_pair_shares_its_dice),
        cmocka_unit_test(the_cap_cuts_an_opening_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
