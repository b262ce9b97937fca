#include "tests/support/scene.h"

struct naive_kalah {
    int pits, seeds;
    double komi;
    int holes[32]; /* once round the board, stores included */
    int mover;
};

static int store_of(const struct naive_kalah *game, int player)
{
    return player ? 2 * game->pits + 1 : game->pits;
}

static int *row_of(struct naive_kalah *game, int player)
{
    return game->holes + store_of(game, player) - game->pits;
}

static void naive_start(void *self)
{
    struct naive_kalah *game = self;
    *game = (struct naive_kalah){game->pits, game->seeds, game->komi};
    for (int pit = 0; pit < game->pits; pit++)
        row_of(game, 0)[pit] = row_of(game, 1)[pit] = game->seeds;
}

static int naive_player(const void *self)
{
    return ((const struct naive_kalah *)self)->mover;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    struct naive_kalah game = *(const struct naive_kalah *)self;
    int count = 0;
    for (int pit = 0; pit < game.pits; pit++)
        if (row_of(&game, game.mover)[pit])
            snprintf(texts[count++], MOVE_TEXT_SIZE, "%d", pit + 1);
    return count;
}

static void end_if_a_row_is_empty(struct naive_kalah *game)
{
    int sums[2] = {0, 0};
    for (int i = 0; i < 2 * game->pits; i++)
        sums[i % 2] += row_of(game, i % 2)[i / 2];
    for (int player = 0; player < 2 && !(sums[0] && sums[1]); player++) {
        memset(row_of(game, player), 0, game->pits * sizeof(int));
        game->holes[store_of(game, player)] += sums[player];
        game->mover = PLAYER_NONE;
    }
}

static void naive_apply(void *self, const char *text)
{
    struct naive_kalah *game = self;
    int store = store_of(game, game->mover), first = store - game->pits;
    int hole = first + (int)strtol(text, NULL, 10) - 1, hand = game->holes[hole];
    for (game->holes[hole] = 0; hand > 0;) {
        hole = (hole + 1) % (2 * game->pits + 2);
        if (hole != store_of(game, !game->mover)) {
            game->holes[hole]++;
            hand--;
        }
    }
    int opposite = 2 * game->pits - hole;
    if (hole >= first && hole < store && game->holes[hole] == 1 && game->holes[opposite]) {
        game->holes[store] += 1 + game->holes[opposite];
        game->holes[hole] = game->holes[opposite] = 0;
    }
    if (hole != store)
        game->mover = !game->mover;
    end_if_a_row_is_empty(game);
}

static void naive_score(const void *self, double points[2])
{
    const struct naive_kalah *game = self;
    points[0] = game->holes[store_of(game, 0)];
    points[1] = game->holes[store_of(game, 1)] + game->komi;
}

static int naive_outcome(const void *self)
{
    double points[2];
    naive_score(self, points);
    return points[0] > points[1] ? 1 : points[0] < points[1] ? -1 : 0;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_kalah *game = self;
    for (int hole = 0; hole < 2 * game->pits + 2; hole++)
        if (game->holes[hole])
            pieces[hole] = (struct piece){game->holes[hole], OWNER_NONE};
}

TEST(kalah_agrees_with_a_naive_game_at_every_size)
{
    for (int pits = 1; pits <= 15; pits++) {
        for (int seeds = 1; seeds <= 20 && 2 * pits * seeds < 256; seeds++) {
            struct naive_kalah game = {pits, seeds, (pits + seeds) % 7 - 3};
            spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game), .score = naive_score}, 3,
                             "kalah:pits=%d,seeds=%d,komi=%g", pits, seeds, game.komi);
        }
    }
}

TEST(kalah_has_openspiels_move_counts)
{
    game_check_perft("kalah", 3000000);
}

TEST(kalah_has_openspiels_random_play)
{
    game_check_random_play("kalah", 30000);
}

TEST(tuned_playouts_are_random_play)
{
    spec_check_playouts("kalah", 5, 2000);
    spec_check_playouts("kalah:pits=2,seeds=20", 9, 1000);
    spec_check_playouts("kalah:pits=3,seeds=3,komi=2", 2, 2000);
    spec_check_playouts("kalah:pits=7,seeds=9,komi=-3.5", 23, 1000);
    spec_check_playouts("kalah:pits=6,seeds=20", 61, 500);
    spec_check_playouts("kalah:pits=9", 31, 500);
}

TEST(ending_in_the_store_moves_again)
{
    struct scene *scene = scene_open("kalah", "");
    assert_int_equal(scene_facts(scene, "3").tags, TAG_SOW | TAG_MOVE_AGAIN | TAG_SET_NEXT_PLAYER);
    scene_play(scene, "3");
    assert_string_equal(scene_picture(scene), "pit    6    5    4    3    2    1  second player\n"
                                              "    [  4][  4][  4][  4][  4][  4]\n"
                                              "  0                                 1\n"
                                              "    [  4][  4][  0][  5][  5][  5]\n"
                                              "pit    1    2    3    4    5    6  first player\n"
                                              "First player to move\n");
    scene_close(scene);
}

TEST(a_whole_lap_captures_and_an_empty_row_ends_the_game)
{
    struct scene *scene = scene_open("kalah:pits=1,seeds=3", "");
    assert_int_equal(scene_facts(scene, "1").tags, TAG_SOW | TAG_SOW_CAPTURE);
    scene_play(scene, "1");
    assert_contains(scene_picture(scene), "    [  0]\n"
                                          "  0        6\n"
                                          "    [  0]\n");
    scene_check_end(scene, 1, (struct ending){END_FAMILY_SCORING, 1});
    scene_close(scene);
}

TEST(a_capture_needs_seeds_opposite)
{
    struct scene *scene = scene_open("kalah:pits=4,seeds=1", "1 1 4");
    assert_contains(scene_picture(scene), "    [  1][  1][  2][  0]\n"
                                          "  0                       1\n"
                                          "    [  0][  2][  1][  0]\n");
    assert_int_equal(scene_facts(scene, "3").tags, TAG_SOW);
    scene_play(scene, "3");
    assert_contains(scene_picture(scene), "  0                       1\n"
                                          "    [  0][  2][  0][  1]\n");
    scene_close(scene);
}

TEST(komi_counts_for_the_second_player)
{
    struct scene *scene = scene_open("kalah:pits=1,seeds=3,komi=6", "1");
    scene_check_end(scene, 0, (struct ending){END_FAMILY_SCORING, 0});
    scene_close(scene);
    scene = scene_open("kalah:pits=1,seeds=3,komi=6.5", "1");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_SCORING, 1});
    scene_close(scene);
}

TEST(too_many_seeds_are_refused)
{
    spec_check_refused("kalah:pits=8,seeds=16", "256 seeds in all");
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("kalah", 200, 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kalah_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(kalah_has_openspiels_move_counts),
        cmocka_unit_test(kalah_has_openspiels_random_play),
        cmocka_unit_test(tuned_playouts_are_random_play),
        cmocka_unit_test(ending_in_the_store_moves_again),
        cmocka_unit_test(a_whole_lap_captures_and_an_empty_row_ends_the_game),
        cmocka_unit_test(a_capture_needs_seeds_opposite),
        cmocka_unit_test(komi_counts_for_the_second_player),
        cmocka_unit_test(too_many_seeds_are_refused),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
