/* The thirteen games of S3Games, against figures measured with S3Games itself. */
#include "engines/check/conformance.h"
#include "engines/play/perft.h"
#include "engines/rules/steps.h"
#include "tests/support/rule_files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORIGINAL_PLY_CAP = 1000, GAMES = 13 };

static struct variant *open_original(struct registry *registry, const char *name)
{
    const char *folder = testing_data_path("s3games/games");
    return testing_variant(registry,
                           pool_format(&registry->pool, "rules:file=%s/%s", folder, name));
}

/* Reads the next row of a table: a name, then `count` numbers. */
static bool read_row(FILE *table, char name[256], double *numbers, int count)
{
    do {
        if (!fgets(name, 256, table))
            return false;
    } while (strncmp(name, "game,", 5) == 0);
    char *at = strchrnul(name, ',');
    *at = '\0';
    for (int i = 0; i < count; i++)
        numbers[i] = strtod(at + 1, &at);
    return true;
}

TEST(perft_counts_match)
{
    FILE *table = fopen(testing_data_path("s3games/perft.csv"), "r");
    struct registry registry;
    registry_open(&registry);
    struct variant *variant = NULL;
    char name[256];
    double row[2];
    int games = 0;
    while (read_row(table, name, row, 2)) {
        if (row[0] == 1 || !variant) {
            variant_close(variant);
            variant = open_original(&registry, name);
            games++;
        }
        int64_t count = 0;
        struct error error;
        require_ok(perft_count(variant, testing_position(variant, ""), (int)row[0], &count, &error),
                   error);
        require(count == row[1], "%s at depth %g: %ld, not %g", name, row[0], (long)count, row[1]);
    }
    assert_int_equal(games, GAMES);
    variant_close(variant);
    fclose(table);
    registry_close(&registry);
}

/* The shares of first-player wins, second-player wins, draws and capped games; the mean length. */
static void play_randomly(struct variant *variant, int games, double means[5])
{
    const struct game_steps *steps = &variant->steps;
    void *state = testing_position(variant, "");
    move_t *moves = variant_new_moves(variant, &variant->pool);
    struct rng rng = rng_seeded(1);
    for (int game = 0; game < games; game++) {
        int plies = 0;
        int player = 0;
        for (steps->start(variant->rules, state); player >= 0 && plies < ORIGINAL_PLY_CAP;
             plies++) {
            uint32_t count = (uint32_t)steps->legal(variant->rules, state, moves);
            player = steps->apply(variant->rules, state, moves[rng_below(&rng, count)]);
        }
        assert_int_not_equal(player, PLAYER_FAILED);
        static const int columns[] = {1, 2, 0};
        means[player >= 0 ? 3 : columns[steps->outcome(variant->rules, state) + 1]] += 1.0 / games;
        means[4] += (double)plies / games;
    }
}

TEST(random_play_matches)
{
    FILE *table = fopen(testing_data_path("s3games/random-play.csv"), "r");
    struct registry registry;
    registry_open(&registry);
    char name[256];
    double row[7];
    int checked = 0;
    for (; read_row(table, name, row, 7); checked++) {
        struct variant *variant = open_original(&registry, name);
        int games = (int)fmax(40000 / row[5], 200);
        double means[5] = {0};
        play_randomly(variant, games, means);
        for (int i = 0; i < 5; i++) {
            double share = (means[i] * games + row[1 + i] * row[0]) / (games + row[0]);
            double spread = i == 4 ? row[6] : sqrt(fabs(share * (1 - share)));
            double tolerance = 4 * spread * sqrt(1.0 / games + 1 / row[0]) + 1e-6;
            require(fabs(means[i] - row[1 + i]) <= tolerance, "%s, column %d: %g, not %g", name,
                    i + 3, means[i], row[1 + i]);
        }
        variant_close(variant);
    }
    assert_int_equal(checked, GAMES);
    fclose(table);
    registry_close(&registry);
}

TEST(each_is_wholly_compiled_and_conforms)
{
    FILE *table = fopen(testing_data_path("s3games/random-play.csv"), "r");
    struct registry registry;
    registry_open(&registry);
    char name[256];
    while (read_row(table, name, NULL, 0)) {
        struct variant *variant = open_original(&registry, name);
        const struct rule_game *game = variant->rules;
        struct error error;
        assert_true(game->program->lists);
        assert_int_equal(game->model->kept_cell, game->model->cell_count);
        assert_int_equal(rule_file_check_compiler(variant, 10, 1, name), 10);
        rule_file_check_compiler(variant, 3, 200, name);
        require_ok(conformance_check_variant(variant, 1, &error), error);
        variant_close(variant);
    }
    fclose(table);
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(perft_counts_match),
        cmocka_unit_test(random_play_matches),
        cmocka_unit_test(each_is_wholly_compiled_and_conforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
