/* bfs, dfs, astar and idastar: on sliding tiles, and on graphs with loops and no distance. */
#include "tests/support/sitting.h"

#include <string.h>

static const char *const shortest_finders[] = {"bfs", "astar", "idastar"};

enum { PLACES = 60, UNSOLVED = -1 };

/* The length of the agent's solution from the trial's position. It may search only once. */
static int solve(struct sitting *sitting, const char *spec)
{
    struct trial trial;
    struct agent *agent = testing_agent(&sitting->registry, spec, sitting->variant);
    trial_open(&trial, sitting->variant);
    trial_start_with(&trial, agent, 0);
    memcpy(trial.state, sitting->trial.state, sitting->variant->state_size);
    trial.player = 0;
    bool solvable = true;
    while (trial.player == 0 && (solvable || trial.plies < 3)) {
        struct choice choice = trial_ask(&trial, &sitting->rng, &sitting->budget);
        assert_true(choice.proven);
        assert_int_equal(choice.nodes > 0, trial.plies == 0);
        solvable = choice.value == 1;
        trial_apply(&trial, choice.move);
    }
    if (solvable)
        assert_int_equal(sitting->variant->steps.outcome(sitting->variant->rules, trial.state), 1);
    agent_close(agent);
    int length = solvable ? trial.plies : UNSOLVED;
    trial_close(&trial);
    return length;
}

/* Spreads over all the places of a thicket's looping layer, one move at a time. */
static int naive_length(const struct variant *variant)
{
    bool reached[PLACES + 1] = {[PLACES] = true};
    for (int length = 1; length <= PLACES + 1; length++) {
        bool next[PLACES + 1] = {false};
        for (uint32_t index = 0; index <= PLACES; index++) {
            const uint32_t state[2] = {index < PLACES, index % PLACES};
            move_t moves[variant->max_moves + MOVE_SLACK];
            int count = reached[index] ? variant->steps.legal(variant->rules, state, moves) : 0;
            for (int i = 0; i < count; i++) {
                uint32_t child[2] = {state[0], state[1]};
                if (variant->steps.apply(variant->rules, child, moves[i]) == 0)
                    next[child[1]] = true;
                else if (variant->steps.outcome(variant->rules, child) == 1)
                    return length;
            }
        }
        memcpy(reached, next, sizeof next);
    }
    return UNSOLVED;
}

TEST(searches_find_a_shortest_way_or_prove_that_loops_lead_nowhere)
{
    int solvable = 0;
    for (int seed = 0; seed < 150; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:players=1,loops=true,moves=3,places=%d,seed=%d", PLACES,
                     seed);
        int length = naive_length(sitting.variant);
        for (int i = 0; i < COUNT_OF(shortest_finders); i++)
            assert_int_equal(solve(&sitting, shortest_finders[i]), length);
        int any_length = solve(&sitting, "dfs");
        assert_true(length == UNSOLVED ? any_length == UNSOLVED : any_length >= length);
        solvable += length != UNSOLVED;
        sitting_close(&sitting);
    }
    assert_in_range(solvable, 20, 130);
}

TEST(a_distance_changes_no_length)
{
    struct sitting sitting;
    sitting_open(&sitting, "slide:width=4,height=2,scramble=30");
    for (int trial = 0; trial < 12; trial++) {
        trial_start_with(&sitting.trial, NULL, 0);
        while (sitting.trial.player == PLAYER_CHANCE)
            trial_apply(&sitting.trial, trial_draw(&sitting.trial, &sitting.rng));
        int length = solve(&sitting, "bfs");
        assert_int_equal(solve(&sitting, "astar"), length);
        assert_int_equal(solve(&sitting, "idastar"), length);
        assert_true(solve(&sitting, "dfs") >= length);
    }
    sitting_close(&sitting);
}

/* One of the two hardest eight-puzzles (Reinefeld, 1993). */
TEST(the_hardest_eight_puzzle_takes_31_moves)
{
    struct sitting sitting;
    sitting_open(&sitting, "slide:tiles=8 0 6 5 4 7 2 3 1");
    for (int i = 0; i < COUNT_OF(shortest_finders); i++)
        assert_int_equal(solve(&sitting, shortest_finders[i]), 31);
    assert_false(sitting_ask(&sitting, "bfs:memory=1").proven);
    assert_false(sitting_ask(&sitting, "astar:nodes=100").proven);
    assert_int_equal(sitting_ask(&sitting, "idastar:nodes=100").nodes, 100);
    sitting_close(&sitting);
}

TEST(idastar_stays_exact_when_its_memory_is_full)
{
    struct sitting sitting;
    sitting_open(&sitting, "slide:width=4,height=4,scramble=44");
    int64_t roomy = 0;
    while (roomy < 100000) {
        trial_start_with(&sitting.trial, NULL, 0);
        while (sitting.trial.player == PLAYER_CHANCE)
            trial_apply(&sitting.trial, trial_draw(&sitting.trial, &sitting.rng));
        roomy = sitting_ask(&sitting, "idastar:nodes=0").nodes;
    }
    assert_true(sitting_ask(&sitting, "idastar:nodes=0,memory=1").nodes > roomy);
    assert_int_equal(solve(&sitting, "idastar:nodes=0,memory=1"), solve(&sitting, "astar:nodes=0"));
    sitting_close(&sitting);
}

TEST(a_plan_is_dropped_when_the_game_leaves_it)
{
    struct sitting sitting;
    sitting_open(&sitting, "slide:tiles=1 2 5 3 4 0 6 7 8");
    struct trial *trial = &sitting.trial;
    struct agent *agent = testing_agent(&sitting.registry, "astar", sitting.variant);
    trial_start_with(trial, agent, 0);
    trial_ask(trial, &sitting.rng, &sitting.budget);
    sitting_play(&sitting, "down");
    while (trial->player == 0 && trial->plies < 10)
        trial_apply(trial, trial_ask(trial, &sitting.rng, &sitting.budget).move);
    assert_int_equal(trial->plies, 4);
    agent_close(agent);
    sitting_close(&sitting);
}

TEST(a_game_of_two_players_is_refused)
{
    struct sitting sitting;
    struct error error;
    sitting_open(&sitting, "mnk");
    assert_null(agent_open(&sitting.registry, "bfs", sitting.variant, &error));
    assert_contains(error.message, "two players; try alphabeta");
    sitting_close(&sitting);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(searches_find_a_shortest_way_or_prove_that_loops_lead_nowhere),
        cmocka_unit_test(a_distance_changes_no_length),
        cmocka_unit_test(the_hardest_eight_puzzle_takes_31_moves),
        cmocka_unit_test(idastar_stays_exact_when_its_memory_is_full),
        cmocka_unit_test(a_plan_is_dropped_when_the_game_leaves_it),
        cmocka_unit_test(a_game_of_two_players_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
