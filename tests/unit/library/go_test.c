#include "engines/games/go/go.h"
#include "engines/play/light_playout.h"
#include "engines/play/perft.h"
#include "tests/support/oracles.h"

#include <stdlib.h>

enum { SIDE = 9, MOST_BOARDS = 1024 };

static struct registry registry;

/* The rules as Tromp and Taylor word them, on a board of letters. */
struct naive {
    int size, mover, passes, board_count;
    char boards[MOST_BOARDS][SIDE * SIDE];
};

static bool reaches_from(const char *board, int size, int site, char wanted, bool *seen)
{
    seen[site] = true;
    const int beside[] = {site % size ? site - 1 : -1, (site + 1) % size ? site + 1 : -1,
                          site - size, site + size};
    for (int i = 0; i < 4; i++) {
        int next = beside[i];
        if (next >= 0 && next < size * size && !seen[next] &&
            (board[next] == wanted ||
             (board[next] == board[site] && reaches_from(board, size, next, wanted, seen))))
            return true;
    }
    return false;
}

static bool reaches(const char *board, int size, int site, char wanted)
{
    return reaches_from(board, size, site, wanted, (bool[SIDE * SIDE]){false});
}

static bool try_stone(const struct naive *go, int site, char *board)
{
    char placed[SIDE * SIDE];
    memcpy(placed, go->boards[go->board_count - 1], sizeof placed);
    if (placed[site] != '.')
        return false;
    placed[site] = "XO"[go->mover];
    memcpy(board, placed, sizeof placed);
    for (int i = 0; i < go->size * go->size; i++)
        if (placed[i] == "OX"[go->mover] && !reaches(placed, go->size, i, '.'))
            board[i] = '.';
    for (int i = 0; i < go->board_count; i++)
        if (memcmp(go->boards[i], board, sizeof placed) == 0)
            return false;
    return reaches(board, go->size, site, '.');
}

static void naive_start(void *self)
{
    struct naive *go = self;
    go->mover = go->passes = 0;
    go->board_count = 1;
    memset(go->boards[0], '.', sizeof go->boards[0]);
}

static int naive_player(const void *self)
{
    const struct naive *go = self;
    return go->passes == 2 ? PLAYER_NONE : go->mover;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive *go = self;
    int count = 0;
    char board[SIDE * SIDE];
    for (int site = 0; site < go->size * go->size; site++)
        if (try_stone(go, site, board))
            snprintf(texts[count++], MOVE_TEXT_SIZE, "%c%d", "abcdefghj"[site % go->size],
                     site / go->size + 1);
    snprintf(texts[count], MOVE_TEXT_SIZE, "pass");
    return count + 1;
}

static void naive_apply(void *self, const char *text)
{
    struct naive *go = self;
    go->passes = text[0] == 'p' ? go->passes + 1 : 0;
    if (!go->passes) {
        int site = (text[1] - '1') * go->size + text[0] - 'a' - (text[0] == 'j');
        try_stone(go, site, go->boards[go->board_count]);
        go->board_count++;
    }
    go->mover = !go->mover;
}

static void naive_score(const void *self, double points[2])
{
    const struct naive *go = self;
    const char *board = go->boards[go->board_count - 1];
    for (int player = 0; player < 2; player++) {
        points[player] = player;
        for (int i = 0; i < go->size * go->size; i++)
            points[player] += board[i] == "XO"[player] ||
                              (board[i] == '.' && reaches(board, go->size, i, "XO"[player]) &&
                               !reaches(board, go->size, i, "OX"[player]));
    }
}

static int naive_outcome(const void *self)
{
    double points[2];
    naive_score(self, points);
    return (points[0] > points[1]) - (points[0] < points[1]);
}

static struct variant *open_size(int size, double komi)
{
    return testing_variant(&registry,
                           pool_format(&registry.pool, "go:size=%d,komi=%g", size, komi));
}

TEST(go_agrees_with_naive_rules)
{
    static struct naive go;
    struct naive_game naive = {&go,         naive_start,   naive_player, naive_legal,
                               naive_apply, naive_outcome, naive_score};
    const int games[][2] = {{2, 300}, {3, 300}, {4, 100}, {5, 30}, {9, 2}};
    for (int i = 0; i < COUNT_OF(games); i++) {
        go.size = games[i][0];
        struct variant *variant = open_size(go.size, 1);
        oracle_check_naive(variant, &naive, games[i][1]);
        variant_close(variant);
    }
}

/* OpenSpiel's go(board_size=9). */
TEST(perft_is_openspiels)
{
    struct variant *variant = open_size(9, 7.5);
    struct error error;
    int64_t count = 0;
    require_ok(perft_count(variant, testing_position(variant, ""), 4, &count, &error), error);
    assert_int_equal(count, 42002809);
    variant_close(variant);
}

static void *set_up(struct variant *variant, const char *text)
{
    struct error error;
    void *state = testing_position(variant, "");
    require_ok(variant->more->position_parse(variant->rules, state, text, &error), error);
    return state;
}

TEST(a_position_reads_back_and_a_bad_one_is_refused)
{
    struct variant *variant = open_size(3, 0);
    char text[POSITION_TEXT_SIZE];
    void *state = set_up(variant, "x../.O./..X w");
    variant->more->position_text(variant->rules, state, text);
    assert_string_equal(text, "X../.O./..X w");
    assert_int_equal(variant->steps.player(variant->rules, state), 1);
    const char *bad[] = {"",          ".../.../...",   ".../.../... ",  ".../.../... bw",
                         ".../... b", "..../.../.. b", "XO./O../... b", ".../..O/.OX b"};
    for (int i = 0; i < COUNT_OF(bad); i++)
        assert_false(
            variant->more->position_parse(variant->rules, state, bad[i], &(struct error){0}));
    variant_close(variant);
}

/* Black lives with two eyes and White's two stones are dead, so uniform play can go either way. */
TEST(light_playouts_keep_eyes_and_take_dead_stones)
{
    struct variant *variant = open_size(5, 24.5);
    void *state = set_up(variant, ".X.XX/XXXXX/XXXXX/XXXXX/XOO.X w");
    struct rng rng = rng_seeded(1);
    int light = 0, uniform = 0;
    for (int i = 0; i < 200; i++) {
        light += light_playout_one(variant, state, &rng);
        uniform += playout_one(variant, state, &rng);
    }
    assert_int_equal(light, 200);
    assert_true(uniform < 0);
    variant_close(variant);
}

/* Each is followed under the full rules, until superko forbids what simple ko allows. */
TEST(light_playouts_make_legal_moves_and_count_the_end_rightly)
{
    enum { COUNT = 200 };
    struct variant *variant = open_size(7, 0);
    int8_t outcomes[COUNT], plain[COUNT];
    uint16_t plies[COUNT][2];
    struct played_move *moves = memory_alloc((size_t)COUNT * PLAYOUT_PLY_CAP, sizeof *moves);
    void *state = testing_position(variant, "");
    light_playout_many(variant, state,
                       &(struct playouts){1, COUNT, PLAYOUT_LENGTH | PLAYOUT_MOVES, outcomes, plies,
                                          .moves = moves});
    light_playout_many(variant, state, &(struct playouts){1, COUNT, 0, plain});
    assert_memory_equal(outcomes, plain, COUNT);
    int finished = 0;
    for (int i = 0; i < COUNT; i++) {
        variant->steps.start(variant->rules, state);
        bool is_legal = true;
        for (int ply = 0; ply < plies[i][0] + plies[i][1] && is_legal; ply++) {
            char text[MOVE_TEXT_SIZE];
            variant->steps.move_text(variant->rules, state, moves[i * PLAYOUT_PLY_CAP + ply].move,
                                     text);
            is_legal = variant_apply_text(variant, state, text, &(struct error){0});
        }
        if (is_legal && variant->steps.player(variant->rules, state) == PLAYER_NONE) {
            assert_int_equal(variant->steps.outcome(variant->rules, state), outcomes[i]);
            finished++;
        }
    }
    require(finished > COUNT * 3 / 4, "only %d were legal to the end", finished);
    free(moves);
    variant_close(variant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(go_agrees_with_naive_rules),
        cmocka_unit_test(perft_is_openspiels),
        cmocka_unit_test(a_position_reads_back_and_a_bad_one_is_refused),
        cmocka_unit_test(light_playouts_keep_eyes_and_take_dead_stones),
        cmocka_unit_test(light_playouts_make_legal_moves_and_count_the_end_rightly),
    };
    registry_open(&registry);
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failed;
}
