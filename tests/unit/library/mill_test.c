#include "tests/support/scene.h"

enum { POINTS = 24, MILLS = 16 };

/* In the order of the board's sites. */
static const char names[POINTS][3] = {"a7", "d7", "g7", "g4", "g1", "d1", "a1", "a4",
                                      "b6", "d6", "f6", "f4", "f2", "d2", "b2", "b4",
                                      "c5", "d5", "e5", "e4", "e3", "d3", "c3", "c4"};

static const char mills[MILLS][7] = {"a7d7g7", "b6d6f6", "c5d5e5", "a4b4c4", "e4f4g4", "c3d3e3",
                                     "b2d2f2", "a1d1g1", "a1a4a7", "b2b4b6", "c3c4c5", "d1d2d3",
                                     "d5d6d7", "e3e4e5", "f2f4f6", "g1g4g7"};

struct naive_mill {
    bool flying;
    int turn_limit;
    int cells[7][7]; /* 0, or 1 + the owner */
    int hands[2], men[2];
    int mover, turns;
    bool removing;
};

#define AT(game, name) ((game)->cells[(name)[0] - 'a'][(name)[1] - '1'])

static void naive_start(void *self)
{
    struct naive_mill *game = self;
    *game = (struct naive_mill){game->flying, game->turn_limit, .hands = {9, 9}, .men = {9, 9}};
}

static bool in_mill(const struct naive_mill *game, const char *name)
{
    for (int i = 0; i < MILLS; i++)
        if (AT(game, mills[i]) == AT(game, mills[i] + 2) &&
            AT(game, mills[i]) == AT(game, mills[i] + 4) && memmem(mills[i], 6, name, 2))
            return true;
    return false;
}

static bool are_neighbours(const char *first, const char *second)
{
    const char pair[4] = {first[0], first[1], second[0], second[1]};
    const char turned[4] = {second[0], second[1], first[0], first[1]};
    return memmem(mills, sizeof mills, pair, 4) || memmem(mills, sizeof mills, turned, 4);
}

static int list_removals(const struct naive_mill *game, bool any, char (*texts)[MOVE_TEXT_SIZE])
{
    int count = 0;
    for (int point = 0; point < POINTS; point++)
        if (AT(game, names[point]) == 2 - game->mover && (any || !in_mill(game, names[point])))
            snprintf(texts[count++], MOVE_TEXT_SIZE, "x%.2s", names[point]);
    return count || any ? count : list_removals(game, true, texts);
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive_mill *game = self;
    if (game->removing)
        return list_removals(game, false, texts);
    bool flies = game->flying && game->men[game->mover] == 3;
    int count = 0;
    for (int to = 0; to < POINTS; to++) {
        if (AT(game, names[to]))
            continue;
        if (game->hands[game->mover])
            snprintf(texts[count++], MOVE_TEXT_SIZE, "%.2s", names[to]);
        for (int from = 0; from < POINTS && !game->hands[game->mover]; from++)
            if (AT(game, names[from]) == 1 + game->mover &&
                (flies || are_neighbours(names[from], names[to])))
                snprintf(texts[count++], MOVE_TEXT_SIZE, "%.2s%.2s", names[from], names[to]);
    }
    return count;
}

static int naive_outcome(const void *self)
{
    const struct naive_mill *game = self;
    char texts[64][MOVE_TEXT_SIZE];
    if (game->men[game->mover] > 2 && naive_legal(game, texts))
        return 0;
    return game->mover ? 1 : -1;
}

static int naive_player(const void *self)
{
    const struct naive_mill *game = self;
    return game->turns == game->turn_limit || naive_outcome(game) ? PLAYER_NONE : game->mover;
}

static void naive_apply(void *self, const char *text)
{
    struct naive_mill *game = self;
    if (game->removing) {
        AT(game, text + 1) = 0;
        game->men[!game->mover]--;
        game->removing = false;
    } else {
        if (text[2]) {
            AT(game, text) = 0;
            text += 2;
        } else {
            game->hands[game->mover]--;
        }
        AT(game, text) = 1 + game->mover;
        game->removing = in_mill(game, text);
    }
    game->turns += !game->removing;
    game->mover = game->turns % 2;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive_mill *game = self;
    for (int point = 0; point < POINTS; point++)
        if (AT(game, names[point]))
            pieces[point] = (struct piece){1, AT(game, names[point]) - 1};
}

TEST(mill_agrees_with_a_naive_game)
{
    static const int limits[] = {1, 7, 18, 19, 200, 2000};
    for (int i = 0; i < 2 * COUNT_OF(limits); i++) {
        struct naive_mill game = {i % 2, limits[i / 2]};
        spec_check_naive(&(struct naive_game){NAIVE_STEPS(&game)}, 12,
                         "mill:flying=%s,turn_limit=%d", game.flying ? "true" : "false",
                         game.turn_limit);
    }
}

TEST(mill_has_openspiels_move_counts)
{
    game_check_perft("mill", 100000000);
}

TEST(mill_has_openspiels_random_play)
{
    game_check_random_play("mill", 10000);
}

TEST(tuned_playouts_are_random_play)
{
    spec_check_playouts("mill", 17, 700);
    spec_check_playouts("mill:flying=false,turn_limit=90", 15, 700);
    spec_check_playouts("mill:turn_limit=18", 3, 300);
}

TEST(men_in_mills_are_safe_unless_all_are)
{
    struct scene *scene = scene_open("mill", "a7 a1 d7 d1 b6 g1 xb6 g7");
    assert_contains(scene_picture(scene), " 7 X--------X--------X\n"
                                          " 6 |  .-----.-----.  |\n"
                                          " 5 |  |  .--.--.  |  |\n"
                                          " 4 .--.--.     .--.--.\n"
                                          " 3 |  |  .--.--.  |  |\n"
                                          " 2 |  .-----.-----.  |\n"
                                          " 1 O--------O--------O\n"
                                          "In hand: X 5, O 6");
    assert_string_equal(scene_moves(scene), "xa1 xd1 xg1");
    scene_close(scene);
    scene = scene_open("mill", "a7 a1 d7 d1 b6 g1 xb6 b6 c3 g7");
    assert_string_equal(scene_moves(scene), "xc3");
    scene_close(scene);
}

TEST(a_double_mill_takes_one_man)
{
    struct scene *scene = scene_open("mill", "d7 b6 g7 d5 a4 f2 a1 e3");
    assert_true(scene_facts(scene, "a7").tags & TAG_MOVE_AGAIN);
    scene_play(scene, "a7 xb6");
    assert_int_equal(scene_player(scene), 1);
    scene_close(scene);
}

TEST(a_blocked_player_loses_even_at_the_turn_limit)
{
    struct scene *scene =
        scene_open("mill:turn_limit=18", "c4 a7 c5 b4 d3 c3 d7 d2 e3 d5 f4 d6 f6 e4 g4 f2 g7 g1");
    assert_contains(scene_picture(scene), " 7 O--------X--------X\n"
                                          " 6 |  .-----O-----X  |\n"
                                          " 5 |  |  X--O--.  |  |\n"
                                          " 4 .--O--X     O--X--X\n"
                                          " 3 |  |  O--X--X  |  |\n"
                                          " 2 |  .-----O-----O  |\n"
                                          " 1 .--------.--------O\n");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_NO_MOVES, -1});
    scene_close(scene);
}

TEST(the_turn_limit_is_a_draw)
{
    struct scene *scene = scene_open("mill:turn_limit=5", "a7 a1 d7 d1 g7");
    assert_string_equal(scene_moves(scene), "xa1 xd1");
    scene_play(scene, "xa1");
    scene_check_end(scene, 0, (struct ending){END_FAMILY_NONE, 0});
    scene_close(scene);
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("mill", 40, 0.9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mill_agrees_with_a_naive_game),
        cmocka_unit_test(mill_has_openspiels_move_counts),
        cmocka_unit_test(mill_has_openspiels_random_play),
        cmocka_unit_test(tuned_playouts_are_random_play),
        cmocka_unit_test(men_in_mills_are_safe_unless_all_are),
        cmocka_unit_test(a_double_mill_takes_one_man),
        cmocka_unit_test(a_blocked_player_loses_even_at_the_turn_limit),
        cmocka_unit_test(the_turn_limit_is_a_draw),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
