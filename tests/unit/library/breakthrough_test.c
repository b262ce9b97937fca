#include "tests/support/scene.h"

struct naive_breakthrough {
    int width, height;
    int cells[16][16]; /* by row and column: 0, or 1 + the owner */
    int mover, outcome;
};

static void naive_start(void *self)
{
    struct naive_breakthrough *game = self;
    *game = (struct naive_breakthrough){.width = game->width, .height = game->height};
    for (int row = 0; row < game->height; row++)
        for (int column = 0; column < game->width; column++)
            game->cells[row][column] = row < 2 ? 1 : row >= game->height - 2 ? 2 : 0;
}

static int naive_player(const void *self)
{
    const struct naive_breakthrough *game = self;
    return game->outcome ? PLAYER_NONE : game->mover;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_breakthrough *game = self;
    int count = 0, own = 1 + game->mover;
    for (int cell = 0; cell < game->width * game->height; cell++) {
        int row = cell / game->width, column = cell % game->width;
        int ahead = game->mover ? row - 1 : row + 1;
        for (int to = column - 1; to <= column + 1 && game->cells[row][column] == own; to++) {
            if (to < 0 || to >= game->width || game->cells[ahead][to] == own)
                continue;
            if (to != column || !game->cells[ahead][to])
                cell_write(cell_write(texts[count++], column, row), to, ahead);
        }
    }
    return count;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_breakthrough *game = self;
    int column = 0, row = 0, enemies = 0;
    text = cell_read(text, &column, &row);
    game->cells[row][column] = 0;
    cell_read(text, &column, &row);
    game->cells[row][column] = 1 + game->mover;
    for (int cell = 0; cell < 256; cell++)
        enemies += game->cells[cell / 16][cell % 16] == 2 - game->mover;
    if (row == 0 || row == game->height - 1 || !enemies)
        game->outcome = game->mover ? -1 : 1;
    game->mover = !game->mover;
}

static int naive_outcome(const void *self)
{
    return ((const struct naive_breakthrough *)self)->outcome;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_breakthrough *game = self;
    for (int row = 0; row < game->height; row++)
        for (int column = 0; column < game->width; column++, pieces++)
            if (game->cells[row][column])
                *pieces = (struct piece){1, game->cells[row][column] - 1};
}

TEST(breakthrough_agrees_with_a_naive_game_at_every_size)
{
    for (int width = 2; width <= 16; width++) {
        for (int height = 4; height <= 16; height++) {
            struct naive_breakthrough game = {width, height};
            spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game)}, width * height < 20 ? 40 : 1,
                             "breakthrough:width=%d,height=%d", width, height);
        }
    }
}

TEST(breakthrough_has_openspiels_move_counts)
{
    game_check_perft("breakthrough", 7000000);
}

TEST(breakthrough_has_openspiels_random_play)
{
    game_check_random_play("breakthrough", 10000);
}

TEST(tuned_playouts_are_random_play)
{
    spec_check_playouts("breakthrough", 13, 1000);
    spec_check_playouts("breakthrough:width=2,height=9", 3, 1000);
    spec_check_playouts("breakthrough:width=16,height=4", 1, 1000);
    spec_check_playouts("breakthrough:width=10,height=10", 45, 200);
    spec_check_playouts("breakthrough:width=13,height=13", 95, 100);
}

TEST(a_pawn_captures_diagonally_and_never_straight)
{
    struct scene *scene = scene_open("breakthrough:width=2,height=4", "");
    assert_string_equal(scene_picture(scene), "   a b\n"
                                              " 4 O O\n"
                                              " 3 O O\n"
                                              " 2 X X\n"
                                              " 1 X X\n"
                                              "First player (X) to move\n");
    assert_string_equal(scene_moves(scene), "a2b3 b2a3");
    assert_true(scene_facts(scene, "a2b3").tags & TAG_REPLACEMENT_CAPTURE);
    scene_play(scene, "a2b3 a3b2 b3a4");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_REACH, 1});
    scene_close(scene);
}

TEST(losing_the_last_pawn_loses)
{
    struct scene *scene =
        scene_open("breakthrough:width=2,height=4", "a2b3 a4b3 b2a3 b4a3 a1b2 a3b2 b1a2 b3a2");
    assert_contains(scene_picture(scene), " 4 . .\n"
                                          " 3 . .\n"
                                          " 2 O O\n"
                                          " 1 . .\n");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_NO_OWN_PIECES, -1});
    scene_close(scene);
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("breakthrough", 40, 0.95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(breakthrough_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(breakthrough_has_openspiels_move_counts),
        cmocka_unit_test(breakthrough_has_openspiels_random_play),
        cmocka_unit_test(tuned_playouts_are_random_play),
        cmocka_unit_test(a_pawn_captures_diagonally_and_never_straight),
        cmocka_unit_test(losing_the_last_pawn_loses),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
