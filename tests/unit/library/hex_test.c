#include "tests/support/scene.h"

struct naive_hex {
    int size;
    bool swap;
    char cells[19][19]; /* by row and column: 0, 'X' or 'O' */
    const char *marks;  /* by player */
    int plies, winner;
};

static void naive_start(void *self)
{
    struct naive_hex *hex = self;
    *hex = (struct naive_hex){.size = hex->size, .swap = hex->swap, .marks = "XO", .winner = -1};
}

static int naive_player(const void *self)
{
    const struct naive_hex *hex = self;
    return hex->winner >= 0 ? PLAYER_NONE : hex->plies % 2;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_hex *hex = self;
    int count = 0;
    for (int cell = 0; cell < hex->size * hex->size; cell++)
        if (!hex->cells[cell / hex->size][cell % hex->size])
            cell_write(texts[count++], cell % hex->size, cell / hex->size);
    if (hex->swap && hex->plies == 1)
        snprintf(texts[count++], MOVE_TEXT_SIZE, "swap");
    return count;
}

/* Erases the group of a stone, and returns the sides that it touches as bits. */
static int erase_group(struct naive_hex *hex, int column, int row, char mark)
{
    static const int ways[6][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}};
    if (column < 0 || row < 0 || column >= hex->size || row >= hex->size ||
        hex->cells[row][column] != mark)
        return 0;
    hex->cells[row][column] = 0;
    int along = mark == 'X' ? row : column;
    int sides = (along == 0) | (along == hex->size - 1) << 1;
    for (int way = 0; way < 6; way++)
        sides |= erase_group(hex, column + ways[way][0], row + ways[way][1], mark);
    return sides;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_hex *hex = self;
    int player = hex->plies++ % 2, column = 0, row = 0;
    if (strcmp(text, "swap") == 0) {
        hex->marks = "OX";
        return;
    }
    cell_read(text, &column, &row);
    hex->cells[row][column] = hex->marks[player];
    struct naive_hex copy = *hex;
    if (erase_group(&copy, column, row, hex->marks[player]) == 3)
        hex->winner = player;
}

static int naive_outcome(const void *self)
{
    return ((const struct naive_hex *)self)->winner == 0 ? 1 : -1;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_hex *hex = self;
    for (int cell = 0; cell < hex->size * hex->size; cell++) {
        char mark = hex->cells[cell / hex->size][cell % hex->size];
        if (mark)
            pieces[cell] = (struct piece){1, mark == hex->marks[1]};
    }
}

TEST(hex_agrees_with_a_naive_game_at_every_size)
{
    for (int size = 2; size <= 19; size++) {
        struct naive_hex hex = {.size = size, .swap = size % 2};
        spec_check_naive(&(struct naive_game){NAIVE_STEPS(&hex)}, size < 7 ? 60 : 2,
                         "hex:size=%d,swap=%s", size, hex.swap ? "true" : "false");
    }
}

TEST(hex_has_openspiels_move_counts)
{
    game_check_perft("hex", 400000);
}

TEST(hex_has_openspiels_random_play)
{
    game_check_random_play("hex", 3000);
}

TEST(filling_the_board_is_random_play)
{
    spec_check_playouts("hex:size=2,swap=true", 1, 5000);
    spec_check_playouts("hex:size=5,swap=true", 3, 2000);
    spec_check_playouts("hex:size=9", 23, 500);
    spec_check_playouts("hex:size=13", 120, 200);
    spec_check_playouts("hex:size=16", 211, 100);
    spec_check_playouts("hex:size=17", 241, 100);
}

TEST(only_the_short_diagonal_joins)
{
    struct scene *scene = scene_open("hex:size=3", "a1 c1 b2 a2 c3 b1");
    assert_string_equal(scene_picture(scene), "   a b c\n"
                                              "  1 X O O\n"
                                              "   2 O X .\n"
                                              "    3 . . X\n"
                                              "X joins top and bottom, O left and right\n"
                                              "Second player (O) wins\n");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_CONNECTION, 1});
    scene_close(scene);
}

TEST(players_keep_their_seats_after_a_swap)
{
    struct scene *scene = scene_open("hex:size=2,swap=true", "b1");
    assert_string_equal(scene_moves(scene), "a1 a2 b2 swap");
    scene_play(scene, "swap");
    assert_int_equal(scene_player(scene), 0);
    assert_string_equal(scene_moves(scene), "a1 a2 b2");
    scene_play(scene, "a2 b2");
    assert_contains(scene_picture(scene), "  1 . X\n"
                                          "   2 O X\n");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_CONNECTION, 1});
    scene_close(scene);
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("hex:size=7,swap=true", 20, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hex_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(hex_has_openspiels_move_counts),
        cmocka_unit_test(hex_has_openspiels_random_play),
        cmocka_unit_test(filling_the_board_is_random_play),
        cmocka_unit_test(only_the_short_diagonal_joins),
        cmocka_unit_test(players_keep_their_seats_after_a_swap),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
