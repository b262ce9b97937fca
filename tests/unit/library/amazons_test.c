#include "tests/support/scene.h"

enum { EMPTY, FIRST, SECOND, ARROW };

struct naive_amazons {
    int size;
    int cells[15][15]; /* by row and column */
    int mover;
    bool shooting;
    int column, row; /* of the queen that moved last */
};

static void naive_start(void *self)
{
    struct naive_amazons *game = self;
    int last = game->size - 1, third = last / 3;
    *game = (struct naive_amazons){.size = game->size};
    game->cells[0][third] = game->cells[0][last - third] = FIRST;
    game->cells[third][0] = game->cells[third][last] = FIRST;
    game->cells[last][third] = game->cells[last][last - third] = SECOND;
    game->cells[last - third][0] = game->cells[last - third][last] = SECOND;
}

static int list_rays(const struct naive_amazons *game, int column, int row,
                     char (*texts)[MOVE_TEXT_SIZE])
{
    int count = 0;
    for (int way = 0; way < 9; way++) {
        int right = way % 3 - 1, up = way / 3 - 1;
        for (int x = column + right, y = row + up;
             x >= 0 && y >= 0 && x < game->size && y < game->size && game->cells[y][x] == EMPTY;
             x += right, y += up, count++)
            cell_write(game->shooting ? texts[count] : cell_write(texts[count], column, row), x, y);
    }
    return count;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_amazons *game = self;
    if (game->shooting)
        return list_rays(game, game->column, game->row, texts);
    int count = 0;
    for (int row = 0; row < game->size; row++)
        for (int column = 0; column < game->size; column++)
            if (game->cells[row][column] == FIRST + game->mover)
                count += list_rays(game, column, row, texts + count);
    return count;
}

static int naive_player(const void *self)
{
    char texts[256][MOVE_TEXT_SIZE];
    return naive_legal(self, texts) ? ((const struct naive_amazons *)self)->mover : PLAYER_NONE;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_amazons *game = self;
    text = cell_read(text, &game->column, &game->row);
    game->cells[game->row][game->column] = game->shooting ? ARROW : EMPTY;
    if (game->shooting) {
        game->mover = !game->mover;
    } else {
        cell_read(text, &game->column, &game->row);
        game->cells[game->row][game->column] = FIRST + game->mover;
    }
    game->shooting = !game->shooting;
}

static int naive_outcome(const void *self)
{
    return ((const struct naive_amazons *)self)->mover ? 1 : -1;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_amazons *game = self;
    for (int cell = 0; cell < game->size * game->size; cell++) {
        int content = game->cells[cell / game->size][cell % game->size];
        if (content != EMPTY)
            pieces[cell] = (struct piece){1, content == ARROW ? OWNER_NONE : content - FIRST};
    }
}

TEST(amazons_agrees_with_a_naive_game_at_every_size)
{
    for (int size = 4; size <= 15; size++) {
        struct naive_amazons game = {size};
        spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game)}, size < 7 ? 30 : 4,
                         "amazons:size=%d", size);
    }
}

TEST(amazons_has_openspiels_move_counts)
{
    game_check_perft("amazons", 5000000);
}

TEST(tuned_playouts_are_random_play)
{
    spec_check_playouts("amazons:size=4", 1, 2000);
    spec_check_playouts("amazons:size=6", 5, 1000);
    spec_check_playouts("amazons", 29, 500);
    spec_check_playouts("amazons:size=15", 131, 200);
}

TEST(an_arrow_may_land_on_the_square_that_its_queen_left)
{
    struct scene *scene = scene_open("amazons:size=4", "b1b2 c2 b4b3 b4 b2b1");
    assert_string_equal(scene_picture(scene), "   a b c d\n"
                                              " 4 . # O .\n"
                                              " 3 O O . O\n"
                                              " 2 X . # X\n"
                                              " 1 . X X .\n"
                                              "The queen on b1 shoots\n"
                                              "First player (X) to move\n");
    assert_string_equal(scene_moves(scene), "a1 b2");
    scene_close(scene);
    scene = scene_open("amazons", "");
    assert_int_equal(scene_facts(scene, "d1i6").distance, 5);
    scene_play(scene, "a4b4");
    assert_contains(scene_moves(scene), "a3 a4 a5");
    scene_close(scene);
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("amazons:size=8", 20, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(amazons_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(amazons_has_openspiels_move_counts),
        cmocka_unit_test(tuned_playouts_are_random_play),
        cmocka_unit_test(an_arrow_may_land_on_the_square_that_its_queen_left),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
