#include "engines/check/conformance.h"
#include "tests/support/oracles.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_SIZE = 10, EMPTY = -1 };

/* An array of cells, and a walk in each direction. */
struct naive {
    int size;
    double komi;
    bool misere;
    int cells[MAX_SIZE][MAX_SIZE]; /* by row and column */
    int turn;
};

struct cell {
    int row, column;
};

static void naive_start(void *self)
{
    struct naive *game = self;
    for (int row = 0; row < MAX_SIZE; row++)
        for (int column = 0; column < MAX_SIZE; column++)
            game->cells[row][column] = EMPTY;
    int half = game->size / 2;
    game->cells[half - 1][half] = game->cells[half][half - 1] = 0;
    game->cells[half - 1][half - 1] = game->cells[half][half] = 1;
    game->turn = 0;
}

static int owner_at(const struct naive *game, int row, int column)
{
    bool inside = row >= 0 && row < game->size && column >= 0 && column < game->size;
    return inside ? game->cells[row][column] : EMPTY;
}

/* Lists the discs that a move would flip. */
static int find_flips(const struct naive *game, int player, struct cell at, struct cell *flips)
{
    int count = 0;
    for (int direction = 0; direction < 9 && game->cells[at.row][at.column] == EMPTY; direction++) {
        int down = direction / 3 - 1;
        int right = direction % 3 - 1;
        int length = 1;
        while (owner_at(game, at.row + length * down, at.column + length * right) == !player)
            length++;
        if (owner_at(game, at.row + length * down, at.column + length * right) != player)
            continue;
        for (int i = 1; i < length; i++)
            flips[count++] = (struct cell){at.row + i * down, at.column + i * right};
    }
    return count;
}

static int list_placements(const struct naive *game, int player, char (*texts)[MOVE_TEXT_SIZE])
{
    struct cell flips[MAX_SIZE * MAX_SIZE];
    int count = 0;
    for (int row = 0; row < game->size; row++)
        for (int column = 0; column < game->size; column++)
            if (find_flips(game, player, (struct cell){row, column}, flips))
                sprintf(texts[count++], "%c%d", 'a' + column, row + 1);
    return count;
}

static int naive_player(const void *self)
{
    const struct naive *game = self;
    char texts[MAX_SIZE * MAX_SIZE][MOVE_TEXT_SIZE];
    bool can_move = list_placements(game, 0, texts) || list_placements(game, 1, texts);
    return can_move ? game->turn : PLAYER_NONE;
}

static int naive_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct naive *game = self;
    sprintf(texts[0], "pass");
    int count = list_placements(game, game->turn, texts);
    return count ? count : 1;
}

static void naive_apply(void *self, const char *text)
{
    struct naive *game = self;
    if (strcmp(text, "pass") != 0) {
        struct cell at = {(int)strtol(text + 1, NULL, 10) - 1, text[0] - 'a'};
        struct cell flips[MAX_SIZE * MAX_SIZE];
        for (int i = 0, count = find_flips(game, game->turn, at, flips); i < count; i++)
            game->cells[flips[i].row][flips[i].column] = game->turn;
        game->cells[at.row][at.column] = game->turn;
    }
    game->turn = !game->turn;
}

static void naive_score(const void *self, double points[2])
{
    const struct naive *game = self;
    points[0] = 0;
    points[1] = game->komi;
    for (int row = 0; row < game->size; row++)
        for (int column = 0; column < game->size; column++)
            if (game->cells[row][column] != EMPTY)
                points[game->cells[row][column]] += game->misere ? -1 : 1;
}

static int naive_outcome(const void *self)
{
    double points[2];
    naive_score(self, points);
    return points[0] > points[1] ? 1 : points[0] < points[1] ? -1 : 0;
}

static void naive_pieces(const void *self, struct piece *pieces)
{
    const struct naive *game = self;
    for (int row = 0; row < game->size; row++)
        for (int column = 0; column < game->size; column++)
            if (game->cells[row][column] != EMPTY)
                pieces[row * game->size + column] = (struct piece){1, game->cells[row][column]};
}

static struct registry registry;

static void check_variant(struct naive game)
{
    const char *spec = pool_format(&registry.pool, "reversi:size=%d,komi=%g,misere=%d", game.size,
                                   game.komi, game.misere);
    struct variant *variant = testing_variant(&registry, spec);
    struct naive_game naive = {&game,       naive_start,   naive_player, naive_legal,
                               naive_apply, naive_outcome, naive_score,  naive_pieces};
    oracle_check_naive(variant, &naive, 1000 / (game.size * game.size));
    oracle_check_cpu_levels(&registry, spec);
    struct error error;
    require_ok(conformance_check_playouts(variant, testing_position(variant, ""),
                                          40000 / (game.size * game.size), 1, &error),
               error);
    variant_close(variant);
}

TEST(it_agrees_with_a_naive_game_at_every_size)
{
    for (int size = 4; size <= MAX_SIZE; size += 2) {
        check_variant((struct naive){size, 0, false});
        check_variant((struct naive){size, 2, true});
        check_variant((struct naive){size, -3.5, false});
    }
}

TEST(perft_agrees_with_openspiel)
{
    oracle_check_perft(&registry, "reversi", 4000000);
}

TEST(random_play_agrees_with_openspiel)
{
    oracle_check_random_play(&registry, "reversi", 20000);
}

TEST(the_start_is_that_of_othello)
{
    struct variant *variant = testing_variant(&registry, "reversi");
    char text[512];
    FILE *out = fmemopen(text, sizeof text, "w");
    variant->steps.print(variant->rules, testing_position(variant, ""), out);
    fclose(out);
    assert_contains(text, " 3 . . . . . . . .\n"
                          " 4 . . . O X . . .\n"
                          " 5 . . . X O . . .\n");
    variant_close(variant);
}

TEST(the_game_ends_when_one_colour_is_wiped_out)
{
    struct variant *variant = testing_variant(&registry, "reversi:komi=13");
    const void *state = testing_position(variant, "e6 f4 e3 f6 g5 d6 e7 f5 c5");
    double points[2];
    variant->steps.score(variant->rules, state, points);
    assert_int_equal(variant->steps.player(variant->rules, state), PLAYER_NONE);
    assert_near(points[0], 13, 0);
    assert_near(points[1], 13, 0);
    assert_int_equal(variant->steps.outcome(variant->rules, state), 0);
    variant_close(variant);
}

TEST(the_heuristic_values_a_corner)
{
    struct variant *variant = testing_variant(&registry, "reversi");
    const struct game_steps *steps = &variant->steps;
    assert_near(steps->heuristic(variant->rules, testing_position(variant, "")), 0, 0);
    double taken = steps->heuristic(variant->rules, testing_position(variant, "d3 c3 b3 b2 b1 a1"));
    double left = steps->heuristic(variant->rules, testing_position(variant, "d3 c3 b3 b2 b1 e3"));
    assert_true(taken < 0 && taken < left - 0.2);
    variant_close(variant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_a_naive_game_at_every_size),
        cmocka_unit_test(perft_agrees_with_openspiel),
        cmocka_unit_test(random_play_agrees_with_openspiel),
        cmocka_unit_test(the_start_is_that_of_othello),
        cmocka_unit_test(the_game_ends_when_one_colour_is_wiped_out),
        cmocka_unit_test(the_heuristic_values_a_corner),
    };
    registry_open(&registry);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    registry_close(&registry);
    return failures;
}
