#include "engines/catalog/recipe.h"
#include "engines/play/trial.h"
#include "tests/support/testing.h"

#include <string.h>

struct appraisal {
    double points, heuristic;
    bool ends;
};

/* Of the position after a move, for the player who makes it. */
static struct appraisal appraise(struct trial *trial, move_t move)
{
    const struct variant *variant = trial->variant;
    double sign = trial->player ? -1 : 1;
    double points[2];
    memcpy(trial->scratch, trial->state, variant->state_size);
    if (variant->steps.apply(variant->rules, trial->scratch, move) == PLAYER_NONE)
        return (struct appraisal){.ends = true};
    variant->steps.score(variant->rules, trial->scratch, points);
    return (struct appraisal){sign * (points[0] - points[1]),
                              sign * variant->steps.heuristic(variant->rules, trial->scratch)};
}

/* Returns how many moves of the same score lost by the heuristic. */
static int check_choice(struct trial *trial, move_t choice)
{
    struct appraisal chosen = appraise(trial, choice);
    int beaten = 0;
    for (int i = 0, count = trial_legal(trial); i < count && !chosen.ends; i++) {
        struct appraisal other = appraise(trial, trial->legal[i]);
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
        struct trial trial;
        struct rng rng = rng_seeded(1);
        registry_open(&registry);
        struct variant *variant = variant_open(&registry, games[i], &error);
        struct agent *agent = agent_open(&registry, "greedy", variant, &error);
        trial_open(&trial, variant);
        trial_start_with(&trial, agent, 0);
        int beaten = 0;
        while (trial.player != PLAYER_NONE) {
            move_t move = trial_draw(&trial, &rng);
            if (trial.player == 0) {
                move = trial_ask(&trial, &rng, &(struct budget){0}).move;
                beaten += check_choice(&trial, move);
            }
            trial_apply(&trial, move);
        }
        assert_true(beaten > 0);
        trial_close(&trial);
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
