#include "engines/catalog/recipe.h"
#include "engines/play/table.h"
#include "tests/support/testing.h"

#include <string.h>

struct appraisal {
    double points, heuristic;
    bool ends;
};

/* Of the position after a move, for the player who makes it. */
static struct appraisal appraise(struct game_table *table, move_t move)
{
    const struct variant *variant = table->variant;
    double sign = table->player ? -1 : 1;
    double points[2];
    memcpy(table->view, table->state, variant->state_size);
    if (variant->steps.apply(variant->rules, table->view, move) == PLAYER_NONE)
        return (struct appraisal){.ends = true};
    variant->steps.score(variant->rules, table->view, points);
    return (struct appraisal){sign * (points[0] - points[1]),
                              sign * variant->steps.heuristic(variant->rules, table->view)};
}

/* Returns how many moves of the same score lost by the heuristic. */
static int check_choice(struct game_table *table, move_t choice)
{
    struct appraisal chosen = appraise(table, choice);
    int beaten = 0;
    for (int i = 0, count = game_table_legal(table); i < count && !chosen.ends; i++) {
        struct appraisal other = appraise(table, table->moves[i]);
        if (other.ends || other.points < chosen.points)
            continue;
        assert_true(other.points == chosen.points && other.heuristic <= chosen.heuristic);
        beaten += other.heuristic < chosen.heuristic;
    }
    return beaten;
}

TEST(the_heuristic_decides_among_moves_of_the_best_score)
{
    static const char *const games[] = {"reversi", "tetris:max_rounds=20"};
    for (int i = 0; i < COUNT_OF(games); i++) {
        struct registry registry;
        struct error error;
        struct game_table table;
        struct rng rng = rng_seeded(1);
        registry_open(&registry);
        struct variant *variant = variant_open(&registry, games[i], &error);
        struct agent *agent = agent_open(&registry, "greedy", variant, &error);
        game_table_open(&table, variant, &registry.pool);
        game_table_start(&table, agent, NULL);
        int beaten = 0;
        while (table.player != PLAYER_NONE) {
            move_t move = game_table_draw(&table, &rng);
            if (table.player == 0) {
                move = game_table_ask(&table, &rng, &(struct budget){0}).move;
                beaten += check_choice(&table, move);
            }
            game_table_apply(&table, move);
        }
        assert_true(beaten > 0);
        agent_close(agent);
        variant_close(variant);
        registry_close(&registry);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_heuristic_decides_among_moves_of_the_best_score),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
