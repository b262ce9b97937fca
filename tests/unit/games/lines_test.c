/* connect4 and mnk. */
#include "engines/check/conformance.h"
#include "tests/support/oracles.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SIDE = 19, EMPTY = -1 };

/* An array of cells, and a walk in each direction from the last stone. */
struct naive {
    bool gravity;
    int width, height, line;
    bool misere;
    int cells[MAX_SIDE][MAX_SIDE]; /* by row and column */
    int stones;
    int line_maker;
};

static void naive_start(void *self)
{
    struct naive *game = self;
    for (int row = 0; row < MAX_SIDE; row++)
        for (int column = 0; column < MAX_SIDE; column++)
            game->cells[row][column] = EMPTY;
    game->stones = 0;
    game->line_maker = EMPTY;
}

static int naive_player(const void *self)
{
    const struct naive *game = self;
    bool over = game->line_maker != EMPTY || game->stones == game->width * game->height;
    return over ? PLAYER_NONE : game->stones % 2;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive *game = self;
    int count = 0;
    for (int column = 0; column < game->width; column++) {
        if (game->gravity && game->cells[game->height - 1][column] == EMPTY)
            sprintf(texts[count++], "%d", column + 1);
        for (int row = 0; row < game->height && !game->gravity; row++)
            if (game->cells[row][column] == EMPTY)
                sprintf(texts[count++], "%c%d", 'a' + column, row + 1);
    }
    return count;
}

static int stones_beyond(const struct naive *game, int row, int column, int up, int right)
{
    int player = game->cells[row][column];
    for (int count = 0;; count++) {
        row += up;
        column += right;
        if (row < 0 || row >= game->height || column < 0 || column >= game->width ||
            game->cells[row][column] != player)
            return count;
    }
}

static void naive_apply(void *self, const char *text)
{
    struct naive *game = self;
    int number = (int)strtol(text + !game->gravity, NULL, 10) - 1;
    int column = game->gravity ? number : text[0] - 'a';
    int row = game->gravity ? 0 : number;
    while (game->cells[row][column] != EMPTY)
        row++;
    game->cells[row][column] = game->stones++ % 2;
    for (int up = -1; up <= 1; up++) {
        for (int right = -1; right <= 1; right++) {
            if (up == 0 && right == 0)
                continue;
            int length = stones_beyond(game, row, column, up, right) + 1 +
                         stones_beyond(game, row, column, -up, -right);
            if (length >= game->line)
                game->line_maker = game->cells[row][column];
        }
    }
}

static int naive_outcome(const void *self)
{
    const struct naive *game = self;
    if (game->line_maker == EMPTY)
        return 0;
    return (game->line_maker == 0) != game->misere ? 1 : -1;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive *game = self;
    for (int row = 0; row < game->height; row++)
        for (int column = 0; column < game->width; column++)
            if (game->cells[row][column] != EMPTY)
                pieces[row * game->width + column] = (struct piece){1, game->cells[row][column]};
}

static struct registry registry;

static const char *spec_of(const struct naive *game)
{
    return pool_format(&registry.pool, "%s:width=%d,height=%d,line=%d,misere=%d",
                       game->gravity ? "connect4" : "mnk", game->width, game->height, game->line,
                       game->misere);
}

static void check_naive(struct naive game, int games)
{
    struct variant *variant = testing_variant(&registry, spec_of(&game));
    struct naive_game naive = {&game,       naive_start,   naive_player,          naive_legal,
                               naive_apply, naive_outcome, .pieces = naive_pieces};
    oracle_check_naive(variant, &naive, games);
    variant_close(variant);
}

/* Large boards get short lines, to keep their games short; the longest lines have a test below. */
static void check_every_size(bool gravity, int max_side)
{
    struct rng rng = rng_seeded(1);
    for (int width = 1; width <= max_side; width++) {
        for (int height = 1; height <= max_side; height++) {
            bool small = width * height <= 64;
            struct naive game = {gravity, width, height, 2 + (int)rng_below(&rng, small ? 5 : 3),
                                 rng_below(&rng, 4) == 0};
            check_naive(game, small ? 4 : 1);
            if (small || width == height)
                oracle_check_cpu_levels(&registry, spec_of(&game));
        }
    }
}

TEST(connect4_agrees_with_a_naive_game_at_every_size)
{
    check_every_size(true, 16);
}

TEST(mnk_agrees_with_a_naive_game_at_every_size)
{
    check_every_size(false, 19);
}

/* The first player fills a line from both ends, so that the last stone joins two runs. The second
 * plays the same, a row higher, one stone short. */
static void check_row_of(const char *game, int width, int height, int line)
{
    const char *spec =
        pool_format(&registry.pool, "%s:width=%d,height=%d,line=%d", game, width, height, line);
    struct variant *variant = testing_variant(&registry, spec);
    void *state = testing_position(variant, "");
    for (int i = 0; i < line; i++) {
        move_t column = width - line + (i % 2 ? line - 1 - i / 2 : i / 2);
        move_t found = 0;
        assert_int_equal(variant->steps.winning_move(variant->rules, state, &found), i == line - 1);
        int next = variant->steps.apply(variant->rules, state, column);
        require(next == (i == line - 1 ? PLAYER_NONE : 1), "%s, at stone %d", spec, i + 1);
        if (next == 1)
            variant->steps.apply(variant->rules, state, column + (game[0] == 'm' ? width : 0));
    }
    assert_int_equal(variant->steps.outcome(variant->rules, state), 1);
    variant_close(variant);
}

TEST(a_line_of_any_length_ends_the_game_with_its_last_stone)
{
    for (int line = 1; line <= 19; line++) {
        check_row_of("mnk", 19, 2, line);
        check_row_of("mnk", 19, 19, line);
    }
    for (int line = 1; line <= 16; line++) {
        check_row_of("connect4", 16, 3, line);
        check_row_of("connect4", 16, 16, line);
    }
}

TEST(perft_agrees_with_openspiel)
{
    oracle_check_perft(&registry, "connect4", 2200000);
    oracle_check_perft(&registry, "mnk", 6000000);
}

TEST(random_play_agrees_with_openspiel)
{
    oracle_check_random_play(&registry, "connect4", 100000);
    oracle_check_random_play(&registry, "mnk", 20000);
}

TEST(tuned_playouts_are_uniformly_random_on_every_kind_of_board)
{
    static const struct {
        const char *spec, *moves;
    } cases[] = {
        {"connect4", "4 4 4 4 4 4 1 1 1 1 1 1 2"},
        {"connect4:width=8,height=7,misere=true", ""},
        {"connect4:width=9,height=6,line=5", "5"},
        {"connect4:width=4,height=3,line=3", ""},
        {"connect4:width=9,height=7", "5"},
        {"mnk:misere=true", "b2"},
        {"mnk:width=4,height=4,line=4", "a1"},
        {"mnk:width=6,height=5,line=4", ""},
        {"mnk:width=8,height=8,line=3", "c3"},
        {"mnk:width=16,height=4,line=4", "p4"},
        {"mnk:width=4,height=15,line=4,misere=true", "a15 b15"},
        {"mnk:width=8,height=8,line=8", ""},
        {"mnk:width=17,height=3,line=3", "q1"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct variant *variant = testing_variant(&registry, cases[i].spec);
        struct error error;
        require_ok(conformance_check_playouts(variant, testing_position(variant, cases[i].moves),
                                              10000, 1, &error),
                   error);
        variant_close(variant);
    }
}

static double heuristic_of(const char *spec, const char *moves)
{
    struct variant *variant = testing_variant(&registry, spec);
    double value = variant->steps.heuristic(variant->rules, testing_position(variant, moves));
    variant_close(variant);
    return value;
}

TEST(the_heuristic_counts_the_places_for_a_line)
{
    /* The foot of the middle column lies in seven of them, and a corner in three. */
    assert_near(heuristic_of("connect4", ""), 0, 0);
    assert_near(heuristic_of("connect4", "4"), 7.0 / 47, 1e-12);
    assert_near(heuristic_of("connect4", "1"), 3.0 / 43, 1e-12);
    assert_near(heuristic_of("connect4:misere=true", "4"), -7.0 / 47, 1e-12);
    /* Far from the other edges, a wide board has the values of a narrow one. */
    assert_near(heuristic_of("connect4:width=16,height=16", "1 2 2 3 1 1 2"),
                heuristic_of("connect4", "1 2 2 3 1 1 2"), 0);
}

TEST(a_disc_is_drawn_and_reported_where_it_lands)
{
    struct variant *variant = testing_variant(&registry, "connect4:width=4,height=3");
    const void *state = testing_position(variant, "2 2 3");
    char text[256];
    FILE *out = fmemopen(text, sizeof text, "w");
    variant->steps.print(variant->rules, state, out);
    fclose(out);
    assert_string_equal(text, " . . . .\n"
                              " . O . .\n"
                              " . X X .\n"
                              " 1 2 3 4\n"
                              "Second player (O) to move\n");
    struct move_facts facts = variant->steps.move_facts(variant->rules, state, 1);
    assert_string_equal(variant->board.sites[facts.to].name, "b3");
    variant_close(variant);
}

TEST(the_line_that_ends_a_misere_game_is_a_loss)
{
    struct variant *variant = testing_variant(&registry, "mnk:misere=true");
    const void *state = testing_position(variant, "a1 b1 a2 b2 a3");
    struct ending ending = variant->steps.ending(variant->rules, state);
    assert_int_equal(ending.family, END_FAMILY_LINE);
    assert_int_equal(ending.result, -1);
    assert_int_equal(variant->steps.outcome(variant->rules, state), -1);
    variant_close(variant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(connect4_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(mnk_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(a_line_of_any_length_ends_the_game_with_its_last_stone),
        cmocka_unit_test(perft_agrees_with_openspiel),
        cmocka_unit_test(random_play_agrees_with_openspiel),
        cmocka_unit_test(tuned_playouts_are_uniformly_random_on_every_kind_of_board),
        cmocka_unit_test(the_heuristic_counts_the_places_for_a_line),
        cmocka_unit_test(a_disc_is_drawn_and_reported_where_it_lands),
        cmocka_unit_test(the_line_that_ends_a_misere_game_is_a_loss),
    };
    registry_open(&registry);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failures;
}
