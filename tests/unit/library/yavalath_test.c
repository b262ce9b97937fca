#include "tests/support/scene.h"

enum { OUTSIDE = -1, MARGIN = 1 };

struct naive_yavalath {
    int size;
    bool swap;
    int cells[15 + 2 * MARGIN][15 + 2 * MARGIN]; /* OUTSIDE, 0, or 1 + the owner */
    int plies, empty, outcome;
};

static void naive_start(void *self)
{
    struct naive_yavalath *game = self;
    *game = (struct naive_yavalath){game->size, game->swap};
    for (int y = 0; y < 17; y++) {
        for (int x = 0; x < 17; x++) {
            int across = x - game->size, down = y - game->size;
            bool inside = abs(across) + abs(down) + abs(across + down) < 2 * game->size;
            game->cells[y][x] = inside ? 0 : OUTSIDE;
            game->empty += inside;
        }
    }
}

static int naive_player(const void *self)
{
    const struct naive_yavalath *game = self;
    return game->outcome || !game->empty ? PLAYER_NONE : game->plies % 2;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_yavalath *game = self;
    int count = 0;
    if (game->swap && game->plies == 1)
        snprintf(texts[count++], MOVE_TEXT_SIZE, "swap");
    for (int cell = 0; cell < 17 * 17; cell++)
        if (game->cells[cell / 17][cell % 17] == 0)
            cell_write(texts[count++], cell % 17 - MARGIN, cell / 17 - MARGIN);
    return count;
}

static int run_from(const struct naive_yavalath *game, int x, int y, int right, int down)
{
    return game->cells[y + down][x + right] == game->cells[y][x]
               ? 1 + run_from(game, x + right, y + down, right, down)
               : 0;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_yavalath *game = self;
    int player = game->plies++ % 2, x = 0, y = 0, longest = 0;
    if (strcmp(text, "swap") == 0) {
        for (int cell = 0; cell < 17 * 17; cell++)
            game->cells[cell / 17][cell % 17] += game->cells[cell / 17][cell % 17] == 1;
        return;
    }
    cell_read(text, &x, &y);
    game->cells[y += MARGIN][x += MARGIN] = 1 + player;
    game->empty--;
    for (int right = -1; right <= 1; right++) {
        int down = right < 1;
        int run = 1 + run_from(game, x, y, right, down) + run_from(game, x, y, -right, -down);
        longest = run > longest ? run : longest;
    }
    if (longest >= 3)
        game->outcome = (longest > 3) == (player == 0) ? 1 : -1;
}

static int naive_outcome(const void *self)
{
    return ((const struct naive_yavalath *)self)->outcome;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_yavalath *game = self;
    for (int cell = 0; cell < 17 * 17; cell++) {
        int content = game->cells[cell / 17][cell % 17];
        if (content > 0)
            *pieces = (struct piece){1, content - 1};
        pieces += content != OUTSIDE;
    }
}

TEST(yavalath_agrees_with_a_naive_game_at_every_size)
{
    for (int i = 4; i < 18; i++) {
        struct naive_yavalath game = {i / 2, i % 2};
        spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game)}, 60, "yavalath:size=%d,swap=%s",
                         game.size, game.swap ? "true" : "false");
    }
}

/* Ludii's random games, with the swap rule, last 19.62 moves, and 9% of them end in a four. */
TEST(random_games_are_like_ludiis)
{
    enum { GAMES = 10000 };
    struct scene *scene = scene_open("yavalath:swap=true", "");
    const struct variant *variant = scene->variant;
    struct rng rng = rng_seeded(1);
    double moves = 0, fours = 0;
    for (int game = 0; game < GAMES; game++) {
        variant->steps.start(variant->rules, scene->state);
        while (scene_play_random(scene, &rng))
            moves++;
        fours += variant->steps.ending(variant->rules, scene->state).result == 1;
    }
    assert_near(moves / GAMES, 19.62, 0.25);
    assert_near(fours / GAMES, 0.09, 0.06);
    scene_close(scene);
}

TEST(tuned_playouts_are_random_play)
{
    spec_check_playouts("yavalath:size=2,swap=true", 1, 4000);
    spec_check_playouts("yavalath", 3, 2000);
}

TEST(four_wins_even_when_the_stone_also_makes_three)
{
    struct scene *scene = scene_open("yavalath:size=3", "a3 c1 b3 e1 d3 e2 c4 a5 c2 c5 c3");
    assert_string_equal(scene_picture(scene), "   a b c d e\n"
                                              "  1     O . O\n"
                                              "   2   . X . O\n"
                                              "    3 X X X X .\n"
                                              "     4 . . X .\n"
                                              "      5 O . O\n"
                                              "First player (X) wins\n");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_LINE, 1});
    scene_close(scene);
}

TEST(three_alone_loses)
{
    struct scene *scene = scene_open("yavalath:size=3", "d2 c1 c3 e1 b4");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_LINE, -1});
    scene_close(scene);
}

TEST(a_full_board_is_a_draw)
{
    struct scene *scene = scene_open("yavalath:size=2", "b1 a2 c1 a3 c2 b3 b2");
    scene_check_end(scene, 0, (struct ending){END_FAMILY_NONE, 0});
    scene_close(scene);
}

TEST(the_heuristic_sees_a_block_that_would_make_three)
{
    struct scene *scene = scene_open("yavalath:size=3", "a3 c1 b3 c2 d3");
    assert_true(scene_heuristic(scene) > 0.9);
    scene_close(scene);
    spec_check_heuristic("yavalath", 100, 0.95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(yavalath_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(random_games_are_like_ludiis),
        cmocka_unit_test(tuned_playouts_are_random_play),
        cmocka_unit_test(four_wins_even_when_the_stone_also_makes_three),
        cmocka_unit_test(three_alone_loses),
        cmocka_unit_test(a_full_board_is_a_draw),
        cmocka_unit_test(the_heuristic_sees_a_block_that_would_make_three),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
