/* How agents play: in positions that are drawn here, and over many games. */
#include "tests/support/sitting.h"

#include <string.h>

static const char *const tacticians[] = {
    "minimax:discount=0.9",
    "alphabeta",
    "uct:playouts=4000",
    "uct:solver=true",
    "uct:decisive=true",
    "uct:mast=true,playouts=20000",
    "uct:rave=true,c=0.5,playouts=4000",
    "uct:grave=true,c=0.5,playouts=4000",
};

/* Finds moves that place the `left` stones of a diagram, whose rows are `width` long. */
static bool place_stones(const struct variant *variant, void *state, const char *diagram, int width,
                         int left)
{
    int player = variant->steps.player(variant->rules, state);
    if (left == 0 || player < 0)
        return left == 0;
    move_t moves[variant->max_moves + MOVE_SLACK];
    _Alignas(STATE_ALIGNMENT) char next[variant_state_stride(variant)];
    for (int i = variant->steps.legal(variant->rules, state, moves); i-- > 0;) {
        int to = variant->steps.move_facts(variant->rules, state, moves[i]).to;
        const struct site *site = &variant->board.sites[to];
        if (diagram[(int)site->y * width + (int)site->x] != "XO"[player])
            continue;
        memcpy(next, state, variant->state_size);
        variant->steps.apply(variant->rules, next, moves[i]);
        if (place_stones(variant, next, diagram, width, left - 1)) {
            memcpy(state, next, variant->state_size);
            return true;
        }
    }
    return false;
}

static void open_diagram(struct sitting *sitting, const char *game, int width, const char *diagram)
{
    int stones = 0;
    for (const char *cell = diagram; *cell; cell++)
        stones += *cell != '.';
    sitting_open(sitting, "%s:width=%d,height=%d", game, width, (int)strlen(diagram) / width);
    require(place_stones(sitting->variant, sitting->trial.state, diagram, width, stones),
            "no game leads to this diagram");
    sitting_play(sitting, "");
}

static void assert_plays(struct sitting *sitting, const char *agent, const char *good_moves)
{
    for (int i = 0; i < 3; i++) {
        char move[MOVE_TEXT_SIZE];
        sitting->variant->steps.move_text(sitting->variant->rules, sitting->trial.state,
                                          sitting_ask(sitting, "%s", agent).move, move);
        require(strstr(good_moves, move), "%s played %s, not %s", agent, move, good_moves);
    }
}

TEST(agents_take_a_win_before_they_block)
{
    static const char *const others[] = {"greedy", "mc", "mcr2", "uct:playouts=1"};
    struct sitting sitting;
    open_diagram(&sitting, "connect4", 7,
                 "......."
                 "......O"
                 "......O"
                 "XXX...O");
    for (int i = 0; i < COUNT_OF(tacticians); i++)
        assert_plays(&sitting, tacticians[i], "4");
    for (int i = 0; i < COUNT_OF(others); i++)
        assert_plays(&sitting, others[i], "4");
    sitting_close(&sitting);
}

TEST(searches_stop_an_open_three_from_forming)
{
    struct sitting sitting;
    open_diagram(&sitting, "connect4", 7,
                 "......."
                 "......."
                 "...O..."
                 "..XX...");
    for (int i = 0; i < COUNT_OF(tacticians); i++)
        assert_plays(&sitting, tacticians[i], "2 5");
    sitting_close(&sitting);
}

TEST(searches_answer_two_corners_on_an_edge)
{
    struct sitting sitting;
    open_diagram(&sitting, "mnk", 3,
                 "X.."
                 ".O."
                 "..X");
    for (int i = 0; i < COUNT_OF(tacticians); i++)
        assert_plays(&sitting, tacticians[i], "a2 b1 b3 c2");
    sitting_close(&sitting);
}

TEST(alphabeta_resists_when_it_is_lost)
{
    struct sitting sitting;
    open_diagram(&sitting, "mnk", 3,
                 "XO."
                 ".X."
                 "...");
    assert_plays(&sitting, "alphabeta", "c1");
    assert_near(sitting_ask(&sitting, "alphabeta").value, -1, 0);
    sitting_close(&sitting);
}

TEST(greedy_goes_by_the_score_and_else_by_the_heuristic)
{
    struct sitting sitting;
    sitting_open(&sitting, "reversi");
    sitting_play(&sitting, "d3 c3 b3 d2 e1");
    /* Only a3 flips two, b3 and c3. */
    assert_plays(&sitting, "greedy", "a3");
    sitting_close(&sitting);
    sitting_open(&sitting, "mnk");
    assert_plays(&sitting, "greedy", "b2");
    sitting_close(&sitting);
}

TEST(ties_fall_evenly)
{
    static const char *const agents[] = {"minimax:nodes=1", "alphabeta:depth=2,heuristic=false",
                                         "uct:playouts=7", "mc:playouts=7"};
    struct sitting sitting;
    sitting_open(&sitting, "connect4:line=8");
    for (int i = 0; i < COUNT_OF(agents); i++) {
        struct agent *agent = testing_agent(&sitting.registry, agents[i], sitting.variant);
        int counts[7] = {0};
        for (int decision = 0; decision < 1400; decision++)
            counts[sitting_ask_agent(&sitting, agent).move]++;
        for (int column = 0; column < 7; column++)
            assert_in_range(counts[column], 150, 250);
        agent_close(agent);
    }
    sitting_close(&sitting);
}

TEST(counted_budgets_are_spent_exactly)
{
    struct sitting sitting;
    sitting_open(&sitting, "connect4");
    assert_int_equal(sitting_ask(&sitting, "uct").playouts, 1000);
    assert_int_equal(sitting_ask(&sitting, "uct").nodes, 1000);
    assert_int_equal(sitting_ask(&sitting, "uct:leaf_playouts=64").playouts, 960);
    assert_int_equal(sitting_ask(&sitting, "mcr:playouts=9001").playouts, 9001);
    assert_int_equal(sitting_ask(&sitting, "minimax:nodes=1").nodes, 49);
    assert_int_equal(sitting_ask(&sitting, "minimax:nodes=700").nodes, 700);
    assert_int_equal(sitting_ask(&sitting, "alphabeta:nodes=500").nodes, 500);
    sitting_close(&sitting);
}

TEST(uct_grows_to_its_memory_cap_at_no_more_than_32_bytes_a_node)
{
    static const char *const games[] = {"connect4", "hex:size=19"};
    for (int i = 0; i < COUNT_OF(games); i++) {
        struct sitting sitting;
        sitting_open(&sitting, "%s", games[i]);
        struct choice choice = sitting_ask(&sitting, "uct:memory=1,playouts=150000");
        assert_int_equal(choice.playouts, 150000);
        assert_in_range(choice.nodes, (1 << 20) / 32, 140000);
        sitting_close(&sitting);
    }
}

TEST(uct_keeps_to_promising_moves_when_it_prunes)
{
    for (int seed = 0; seed < 20; seed++) {
        struct sitting sitting;
        sitting_open(&sitting, "thicket:seed=%d,moves=9", seed);
        assert_int_equal(sitting_ask(&sitting, "uct:prune=true,playouts=200").move % 2, 0);
        sitting_close(&sitting);
    }
}

TEST(uct_tries_each_of_many_moves_once_before_any_twice)
{
    struct sitting sitting;
    sitting_open(&sitting, "thicket:moves=1500,layers=1");
    assert_int_equal(sitting_ask(&sitting, "uct:playouts=1500").nodes, 1500);
    assert_int_equal(sitting_ask(&sitting, "uct:playouts=3000").nodes, 1500);
    sitting_close(&sitting);
}

/* The share of `trials` that the first agent wins, with seats alternating. */
static double win_share(const char *game, const char *first, const char *second, int trials)
{
    struct sitting sitting;
    sitting_open(&sitting, "%s", game);
    struct trial *trial = &sitting.trial;
    struct agent *agents[] = {testing_agent(&sitting.registry, first, sitting.variant),
                              testing_agent(&sitting.registry, second, sitting.variant)};
    int wins = 0;
    for (int number = 0; number < trials; number++) {
        trial_start(trial, &(struct trial_terms){.agents = {agents[0], agents[1]}}, number);
        while (trial->player >= 0)
            trial_apply(trial, trial_ask(trial, &sitting.rng, &sitting.budget).move);
        int outcome = sitting.variant->steps.outcome(sitting.variant->rules, trial->state);
        wins += outcome == (number % 2 ? -1 : 1);
    }
    agent_close(agents[0]);
    agent_close(agents[1]);
    sitting_close(&sitting);
    return (double)wins / trials;
}

/* The figures were measured with OpenSpiel, over 2000 and 600 games. It gives a finished game no
 * bonus for exploration. */
TEST(uct_is_as_strong_as_openspiels)
{
    const char *few = "uct:playouts=100,c=1,certain_ends=true";
    assert_near(win_share("connect4", few, "random", 2000), 0.986, 0.01);
    assert_near(win_share("connect4", "uct:c=1,certain_ends=true", few, 300), 0.96, 0.04);
}

TEST(each_option_of_uct_helps_where_it_should)
{
    static const struct {
        const char *game, *option;
        double least;
    } cases[] = {
        {"hex:size=5", "rave=true", 0.65},
        {"hex:size=5", "grave=true", 0.65},
        {"breakthrough:width=4,height=6", "mast=true", 0.6},
        {"breakthrough:width=4,height=6", "decisive=true", 0.6},
        {"connect4", "solver=true", 0.56},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char spec[64];
        snprintf(spec, sizeof spec, "uct:playouts=50,c=0.4,%s", cases[i].option);
        double share = win_share(cases[i].game, spec, "uct:playouts=50,c=0.4", 200);
        require(share > cases[i].least, "%s won only %.2f", spec, share);
    }
}

/* The nodes that the second of two searches adds, in a game that the first has seen whole. */
static int64_t nodes_of_second_search(const char *spec, bool same_trial)
{
    struct sitting sitting;
    sitting_open(&sitting, "mnk");
    struct trial *trial = &sitting.trial;
    struct agent *agent = testing_agent(&sitting.registry, spec, sitting.variant);
    trial_start_with(trial, agent, 0);
    sitting_play(&sitting, "b2 a1 a2 c2");
    trial_apply(trial, trial_ask(trial, &sitting.rng, &sitting.budget).move);
    trial_apply(trial, trial_draw(trial, &sitting.rng));
    if (!same_trial)
        agent->algorithm->reset(agent, 0);
    int64_t nodes = trial_ask(trial, &sitting.rng, &sitting.budget).nodes;
    agent_close(agent);
    sitting_close(&sitting);
    return nodes;
}

TEST(a_reused_tree_saves_new_nodes)
{
    assert_int_equal(nodes_of_second_search("uct:playouts=5000,c=9,reuse=true", true), 0);
    assert_true(nodes_of_second_search("uct:playouts=5000,c=9,reuse=true", false) >= 3);
    assert_true(nodes_of_second_search("uct:playouts=5000,c=9", true) >= 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(agents_take_a_win_before_they_block),
        cmocka_unit_test(searches_stop_an_open_three_from_forming),
        cmocka_unit_test(searches_answer_two_corners_on_an_edge),
        cmocka_unit_test(alphabeta_resists_when_it_is_lost),
        cmocka_unit_test(greedy_goes_by_the_score_and_else_by_the_heuristic),
        cmocka_unit_test(ties_fall_evenly),
        cmocka_unit_test(counted_budgets_are_spent_exactly),
        cmocka_unit_test(uct_grows_to_its_memory_cap_at_no_more_than_32_bytes_a_node),
        cmocka_unit_test(uct_keeps_to_promising_moves_when_it_prunes),
        cmocka_unit_test(uct_tries_each_of_many_moves_once_before_any_twice),
        cmocka_unit_test(uct_is_as_strong_as_openspiels),
        cmocka_unit_test(each_option_of_uct_helps_where_it_should),
        cmocka_unit_test(a_reused_tree_saves_new_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
