#include "tests/support/scene.h"

struct naive_dots {
    int width, height;
    double komi;
    /* Dots have two even coordinates, edges one, and boxes none. 1 + who drew or closed it. */
    int grid[21][21];
    int points[2], mover;
};

static void naive_start(void *self)
{
    struct naive_dots *game = self;
    *game = (struct naive_dots){game->width, game->height, game->komi};
}

static int naive_player(const void *self)
{
    const struct naive_dots *game = self;
    return game->points[0] + game->points[1] == game->width * game->height ? PLAYER_NONE
                                                                           : game->mover;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_dots *game = self;
    int count = 0;
    for (int y = 0; y <= 2 * game->height; y++)
        for (int x = !(y % 2); x <= 2 * game->width; x += 2)
            if (!game->grid[y][x])
                cell_write(cell_write(texts[count++], x / 2, y / 2), (x + 1) / 2, (y + 1) / 2);
    return count;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_dots *game = self;
    int columns[2], rows[2], before = game->points[game->mover];
    cell_read(cell_read(text, &columns[0], &rows[0]), &columns[1], &rows[1]);
    int(*grid)[21] = game->grid;
    grid[rows[0] + rows[1]][columns[0] + columns[1]] = 1 + game->mover;
    for (int y = 1; y < 2 * game->height; y += 2) {
        for (int x = 1; x < 2 * game->width; x += 2) {
            if (!grid[y][x] && grid[y - 1][x] && grid[y + 1][x] && grid[y][x - 1] &&
                grid[y][x + 1]) {
                grid[y][x] = 1 + game->mover;
                game->points[game->mover]++;
            }
        }
    }
    if (game->points[game->mover] == before)
        game->mover = !game->mover;
}

static void naive_score(const void *self, double points[2])
{
    const struct naive_dots *game = self;
    points[0] = game->points[0];
    points[1] = game->points[1] + game->komi;
}

static int naive_outcome(const void *self)
{
    const struct naive_dots *game = self;
    double lead = game->points[0] - game->points[1] - game->komi;
    return lead > 0 ? 1 : lead < 0 ? -1 : 0;
}

/* Edges across, edges down, then boxes. */
static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_dots *game = self;
    for (int kind = 1; kind <= 3; kind++)
        for (int y = kind / 2; y <= 2 * game->height; y += 2)
            for (int x = kind % 2; x <= 2 * game->width; x += 2, pieces++)
                if (game->grid[y][x])
                    *pieces = (struct piece){1, kind == 3 ? game->grid[y][x] - 1 : OWNER_NONE};
}

TEST(dots_agrees_with_a_naive_game_at_every_size)
{
    for (int width = 1; width <= 10; width++) {
        for (int height = 1; height <= 10; height++) {
            struct naive_dots game = {width, height, (width + 2 * height) % 5 - 2};
            spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game), .score = naive_score},
                             width * height < 10 ? 10 : 1, "dots:width=%d,height=%d,komi=%g", width,
                             height, game.komi);
        }
    }
}

TEST(dots_has_openspiels_move_counts)
{
    game_check_perft("dots", 6000000);
}

TEST(dots_has_openspiels_random_play)
{
    game_check_random_play("dots", 30000);
}

TEST(shuffling_the_edges_is_random_play)
{
    spec_check_playouts("dots:width=3,height=2,komi=2", 1, 2000);
    spec_check_playouts("dots", 11, 1000);
    spec_check_playouts("dots:width=9,height=8,komi=-1.5", 50, 300);
}

TEST(one_edge_can_close_two_boxes)
{
    struct scene *scene = scene_open("dots:width=3,height=1", "a1b1 b1c1 a2b2 c2b2 a1a2 c1c2");
    assert_true(scene_facts(scene, "b1b2").tags & TAG_MOVE_AGAIN);
    assert_int_equal(scene_facts(scene, "d1d2").tags, TAG_ADD_DECISION);
    scene_play(scene, "b1b2");
    assert_string_equal(scene_picture(scene), "   a   b   c   d\n"
                                              " 1 +---+---+   +\n"
                                              "   | X | X |    \n"
                                              " 2 +---+---+   +\n"
                                              "Score: X 2, O 0\n"
                                              "First player (X) to move\n");
    scene_play(scene, "c1d1 c2d2 d1d2");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_SCORING, 1});
    scene_close(scene);
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("dots", 40, 0.95);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dots_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(dots_has_openspiels_move_counts),
        cmocka_unit_test(dots_has_openspiels_random_play),
        cmocka_unit_test(shuffling_the_edges_is_random_play),
        cmocka_unit_test(one_edge_can_close_two_boxes),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
