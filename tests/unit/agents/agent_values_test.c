/* The values that searches report, against plain recursion over random graphs and real games. */
#include "engines/agents/search.h"
#include "tests/support/sitting.h"

#include <math.h>
#include <string.h>

enum { TO_THE_END = 1000, GRAPHS = 120 };

static double value_after(const struct variant *variant, const void *state, move_t move, int depth);

/* Expectiminimax for player 0. Chance's moves take no depth. */
static double naive_value(const struct variant *variant, const void *state, int depth)
{
    const struct game_steps *steps = &variant->steps;
    int player = steps->player(variant->rules, state);
    if (player == PLAYER_NONE)
        return steps->outcome(variant->rules, state);
    if (depth == 0)
        return steps->heuristic(variant->rules, state);
    move_t moves[variant->max_moves + MOVE_SLACK];
    int count = steps->legal(variant->rules, state, moves);
    double best = player == 0 ? -1 : 1;
    double sum = 0;
    double total = 0;
    for (int i = 0; i < count; i++) {
        double value = value_after(variant, state, moves[i], depth - (player != PLAYER_CHANCE));
        double weight = steps->weight ? steps->weight(variant->rules, state, moves[i]) : 1;
        best = player == 0 ? fmax(best, value) : fmin(best, value);
        sum += weight * value;
        total += weight;
    }
    return player == PLAYER_CHANCE ? sum / total : best;
}

static double value_after(const struct variant *variant, const void *state, move_t move, int depth)
{
    _Alignas(STATE_ALIGNMENT) char next[variant_state_stride(variant)];
    memcpy(next, state, variant->state_size);
    variant->steps.apply(variant->rules, next, move);
    return naive_value(variant, next, depth);
}

/* Both the value and the move must be right. */
static void assert_best(const struct sitting *sitting, struct choice choice, int depth,
                        double tolerance)
{
    int sign = sitting->trial.player == 0 ? 1 : -1;
    double value = naive_value(sitting->variant, sitting->trial.state, depth);
    assert_near(sign * choice.value, value, tolerance);
    assert_near(value_after(sitting->variant, sitting->trial.state, choice.move, depth - 1), value,
                2 * tolerance);
}

static const char *const provers[] = {
    "minimax:nodes=1e9",
    "alphabeta:depth=250",
    "alphabeta:prove=true",
    "alphabeta:prove=true,heuristic=false",
    "uct:solver=true,playouts=1e6",
    "uct:solver=true,playouts=1e6,grave=true,leaf_playouts=2",
    "uct:solver=true,prove_draws=true,playouts=1e6",
    "uct:solver=true,prove_draws=true,playouts=1e6,rave=true,leaf_playouts=2",
};

static void assert_all_prove(struct sitting *sitting)
{
    bool forced = trial_legal(&sitting->trial) == 1;
    for (int i = forced ? 2 : 0; i < COUNT_OF(provers); i++) {
        struct choice choice = sitting_ask(sitting, "%s", provers[i]);
        require(choice.proven, "%s proved nothing on %s", provers[i], sitting->variant->spec);
        assert_best(sitting, choice, TO_THE_END, 0);
    }
}

TEST(proofs_agree_with_plain_minimax_on_random_graphs)
{
    for (int seed = 0; seed < GRAPHS; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d,moves=%d", seed, 2 + seed % 4);
        assert_all_prove(&sitting);
        sitting_close(&sitting);
    }
}

TEST(proofs_agree_with_plain_minimax_on_real_games)
{
    static const struct {
        const char *spec;
        int plies;
    } games[] = {{"mnk", 2},
                 {"mnk:misere=true", 3},
                 {"connect4:width=4,height=3,line=3", 3},
                 {"reversi:size=4", 4},
                 {"kalah:pits=3,seeds=2", 3}};
    for (int game = 0; game < COUNT_OF(games); game++) {
        struct sitting sitting;
        sitting_open(&sitting, "%s", games[game].spec);
        struct trial *trial = &sitting.trial;
        for (int number = 0; number < 3; number++) {
            for (trial_start_with(trial, NULL, 0); trial->player >= 0;) {
                if (trial->plies >= games[game].plies)
                    assert_all_prove(&sitting);
                trial_apply(trial, trial_draw(trial, &sitting.rng));
            }
        }
        sitting_close(&sitting);
    }
}

TEST(uct_proves_whole_games_as_alphabeta_does)
{
    static const char *const games[] = {"mnk",
                                        "mnk:misere=true",
                                        "mnk:width=4,height=3",
                                        "mnk:width=5,height=2",
                                        "connect4:width=4,height=3,line=4",
                                        "connect4:width=3,height=4,line=3",
                                        "kalah:pits=3,seeds=2",
                                        "kalah:pits=2,seeds=3",
                                        "reversi:size=4",
                                        "dots:width=2,height=1",
                                        "hex:size=3"};
    int draws = 0;
    for (int game = 0; game < COUNT_OF(games); game++) {
        struct sitting sitting;
        sitting_open(&sitting, "%s", games[game]);
        double value = sitting_ask(&sitting, "alphabeta:prove=true").value;
        struct choice choice =
            sitting_ask(&sitting, "uct:solver=true,prove_draws=true,playouts=1e6");
        require(choice.proven && choice.value == value, "uct does not prove %s", games[game]);
        draws += value == 0;
        trial_apply(&sitting.trial, choice.move);
        double reply = sitting_ask(&sitting, "alphabeta:prove=true").value;
        require(search_sign(sitting.trial.player) * reply == value, "a bad move in %s",
                games[game]);
        sitting_close(&sitting);
    }
    assert_in_range(draws, 4, COUNT_OF(games) - 2);
}

TEST(a_draw_that_is_no_longer_visited_still_counts_under_chance)
{
    for (int seed = 0; seed < GRAPHS / 2; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d,layers=4,chance=true", seed);
        assert_best(&sitting,
                    sitting_ask(&sitting, "uct:solver=true,prove_draws=true,playouts=20000,c=1"),
                    TO_THE_END, 0.08);
        sitting_close(&sitting);
    }
}

TEST(alphabeta_gives_the_value_at_each_depth)
{
    for (int seed = 0; seed < GRAPHS; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d,layers=12,chance=%d", seed, seed % 3 == 0);
        /* With chance, ways of different depths meet, and the table would see further. */
        int depth = seed % 3 == 0 ? 1 : 1 + seed % 7;
        assert_best(&sitting, sitting_ask(&sitting, "alphabeta:depth=%d", depth), depth, 1e-4);
        sitting_close(&sitting);
    }
}

TEST(searches_take_the_expectation_over_chance)
{
    int proofs = 0;
    for (int seed = 0; seed < GRAPHS / 2; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d,layers=4,chance=true", seed);
        assert_best(&sitting, sitting_ask(&sitting, "minimax:nodes=1e9"), TO_THE_END, 1e-12);
        assert_best(&sitting, sitting_ask(&sitting, "uct:playouts=20000,c=1"), TO_THE_END, 0.08);
        struct choice choice = sitting_ask(&sitting, "alphabeta:depth=250");
        assert_best(&sitting, choice, TO_THE_END, choice.proven ? 1e-12 : 1e-3);
        choice = sitting_ask(&sitting, "uct:solver=true");
        if (choice.proven)
            assert_best(&sitting, choice, TO_THE_END, 1e-12);
        proofs += choice.proven;
        sitting_close(&sitting);
    }
    assert_in_range(proofs, 5, GRAPHS / 2 - 5);
}

TEST(a_search_that_is_cut_short_proves_nothing_false)
{
    static const char *const budgets[] = {"minimax:heuristic=true,nodes",
                                          "alphabeta:nodes",
                                          "alphabeta:prove=true,nodes",
                                          "uct:solver=true,playouts",
                                          "uct:solver=true,prune=true,playouts",
                                          "uct:solver=true,prove_draws=true,playouts",
                                          "minimax_stochastic:nodes"};
    int proofs = 0;
    for (int seed = 0; seed < 2 * GRAPHS; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d", seed);
        for (int i = 0; i < COUNT_OF(budgets); i++) {
            struct choice choice = sitting_ask(&sitting, "%s=%d", budgets[i], 1 + 3 * seed);
            if (choice.proven)
                assert_best(&sitting, choice, TO_THE_END, 0);
            proofs += choice.proven;
        }
        sitting_close(&sitting);
    }
    assert_in_range(proofs, GRAPHS, 8 * GRAPHS);
}

static int sign_of_move(const char *answers, const char *move)
{
    const char *answer = strcasestr(answers, move);
    require(answer, "%s is not among %s", move, answers);
    return answer[4] == '0' ? 0 : answer[3] == '+' ? 1 : -1;
}

TEST(alphabeta_solves_the_othello_endgames)
{
    FILE *file = fopen(testing_data_path("positions/fforum-1-19.obf"), "r");
    require(file, "cannot read the endgames");
    int solved = 0;
    for (char line[256]; fgets(line, sizeof line, file) && strlen(line) > 68; solved++) {
        struct sitting sitting;
        sitting_open(&sitting, "reversi:position=%.66s", line);
        struct choice choice = sitting_ask(&sitting, "alphabeta:prove=true,memory=1");
        char move[MOVE_TEXT_SIZE];
        sitting.variant->steps.move_text(sitting.variant->rules, sitting.trial.state, choice.move,
                                         move);
        assert_true(choice.proven);
        assert_int_equal((int)choice.value, sign_of_move(line + 68, ""));
        assert_int_equal((int)choice.value, sign_of_move(line + 68, move));
        sitting_close(&sitting);
    }
    assert_int_equal(solved, 19);
    fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(proofs_agree_with_plain_minimax_on_random_graphs),
        cmocka_unit_test(proofs_agree_with_plain_minimax_on_real_games),
        cmocka_unit_test(uct_proves_whole_games_as_alphabeta_does),
        cmocka_unit_test(a_draw_that_is_no_longer_visited_still_counts_under_chance),
        cmocka_unit_test(alphabeta_gives_the_value_at_each_depth),
        cmocka_unit_test(searches_take_the_expectation_over_chance),
        cmocka_unit_test(a_search_that_is_cut_short_proves_nothing_false),
        cmocka_unit_test(alphabeta_solves_the_othello_endgames),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
