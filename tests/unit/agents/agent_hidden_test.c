/* Agents at larger tables, with stakes, and with hidden cards. */
#include "engines/agents/cfr/cfr.h"
#include "tests/support/sitting.h"

#include <math.h>
#include <string.h>

static const char *const hidden_games[] = {
    "kuhn:players=3",      "leduc",  "liars_dice:dice=2", "goofspiel:cards=4",
    "goofspiel:players=3", "hearts",
};

static const char *small_spec(struct pool *pool, const struct about *about)
{
    static const char *const budgets[] = {"playouts", "nodes", "iterations"};
    for (int i = 0; i < about->param_count; i++)
        for (int k = 0; k < COUNT_OF(budgets); k++)
            if (strcmp(about->params[i].name, budgets[k]) == 0)
                return pool_format(pool, "%s:%s=40", about->name, budgets[k]);
    return about->name;
}

static struct choice ask_afresh(struct trial *trial, struct agent *agent, const void *state)
{
    struct rng rng = rng_seeded(7);
    const struct variant *variant = trial->variant;
    trial_start_with(trial, agent, variant->steps.player(variant->rules, state));
    memcpy(trial->state, state, variant->state_size);
    trial->player = variant->steps.player(variant->rules, state);
    return trial_ask(trial, &rng, &(struct budget){0});
}

/* Returns how often the hidden cards were really changed. */
static int check_blindness(struct sitting *sitting, struct agent *agent)
{
    struct variant *variant = sitting->variant;
    struct trial *game = &sitting->trial;
    struct trial asked;
    trial_open(&asked, variant);
    void *other = variant_new_state(variant, &variant->pool);
    int changed = 0;
    for (int games = 0; changed < 12 && games < 50; games++) {
        for (trial_start_with(game, NULL, 0); game->player != PLAYER_NONE;
             trial_apply(game, trial_draw(game, &sitting->rng))) {
            if (game->player == PLAYER_CHANCE)
                continue;
            variant_resample(variant, trial_view(game), game->player, &sitting->rng, other);
            changed += memcmp(other, game->state, variant->state_size) != 0;
            struct choice one = ask_afresh(&asked, agent, game->state);
            struct choice two = ask_afresh(&asked, agent, other);
            require(one.end == END_RULES && one.move == two.move && one.nodes == two.nodes &&
                        (one.value == two.value || isnan(one.value)),
                    "%s peeks in %s", agent->spec, variant->spec);
        }
    }
    trial_close(&asked);
    return changed;
}

TEST(no_agents_choice_changes_with_the_hidden_cards)
{
    for (int game = 0; game < COUNT_OF(hidden_games); game++) {
        struct sitting sitting;
        sitting_open(&sitting, "%s", hidden_games[game]);
        int checked = 0;
        for (int i = 0; i < sitting.registry.counts[ENGINE_ALGORITHM]; i++) {
            struct error error;
            const char *spec = small_spec(&sitting.registry.pool,
                                          sitting.registry.entries[ENGINE_ALGORITHM][i].about);
            struct agent *agent = agent_open(&sitting.registry, spec, sitting.variant, &error);
            assert_true(!agent || check_blindness(&sitting, agent) >= 12);
            checked += agent != NULL;
            agent_close(agent);
        }
        assert_true(checked >= 7);
        sitting_close(&sitting);
    }
}

/* The mean payoff, above even, of one agent against a field of `random`. */
static double edge_over_random(const char *game, const char *spec, int rotations)
{
    struct sitting sitting;
    sitting_open(&sitting, "%s", game);
    const struct variant *variant = sitting.variant;
    struct trial_terms terms = {.stream = 1, .chance_stream = 2};
    for (int side = 0; side < variant->players; side++)
        terms.agents[side] = testing_agent(&sitting.registry, side ? "random" : spec, variant);
    int trials = rotations * variant->players;
    double sum = 0;
    for (int number = 0; number < trials; number++) {
        struct error error;
        trial_start(&sitting.trial, &terms, number);
        assert_int_equal(trial_play(&sitting.trial, &sitting.budget, &error), TRIAL_FINISHED);
        sum += sitting.trial.payoffs[seating_seat(sitting.trial.seating, 0)];
    }
    for (int side = 0; side < variant->players; side++)
        agent_close(terms.agents[side]);
    sum = sum / trials - variant->payoff_range.even;
    sitting_close(&sitting);
    return sum;
}

TEST(searches_beat_a_field_of_random_players)
{
    static const char *const agents[] = {"mc:playouts=100", "mcr:playouts=100", "mcr2:playouts=100",
                                         "uct:playouts=100", "ismcts:playouts=100"};
    static const struct {
        const char *game;
        int rotations;
        double edge;
    } bars[] = {
        {"leduc:players=3", 200, 1},
        {"liars_dice:players=3", 150, 0.4},
        {"pig:players=4,target=15", 60, 0.3},
        {"hearts", 30, 2},
    };
    for (int i = 0; i < COUNT_OF(bars); i++) {
        for (int k = 0; k < COUNT_OF(agents); k++) {
            double edge = edge_over_random(bars[i].game, agents[k], bars[i].rotations);
            require(edge > bars[i].edge, "%s gains only %g in %s", agents[k], edge, bars[i].game);
        }
    }
    assert_true(edge_over_random("hearts", "greedy", 200) > 0.3);
    assert_true(edge_over_random("connect4", "ismcts:playouts=100", 20) > 0.9);
}

TEST(each_seat_of_a_search_seeks_its_own_payoff)
{
    /* Against a bet, the lowest card loses 2 by calling and 1 by folding, and the king wins. */
    static const char *const agents[] = {"greedy", "mc", "mcr", "mcr2", "uct", "ismcts", "cfr"};
    for (int i = 0; i < COUNT_OF(agents); i++) {
        for (int king = 0; king < 2; king++) {
            struct sitting sitting;
            sitting_open(&sitting, "kuhn:players=3");
            sitting_play(&sitting, king ? "Q J K bet pass" : "Q J T bet pass");
            assert_int_equal(sitting_ask(&sitting, "%s", agents[i]).move, king);
            sitting_close(&sitting);
        }
    }
}

static struct cfr_worth worth_of(const char *game, const char *spec)
{
    struct sitting sitting;
    sitting_open(&sitting, "%s", game);
    struct agent *agent = testing_agent(&sitting.registry, spec, sitting.variant);
    struct cfr_worth worth = cfr_worth_of(agent);
    agent_close(agent);
    sitting_close(&sitting);
    return worth;
}

TEST(cfr_reaches_the_known_values)
{
    struct cfr_worth kuhn = worth_of("kuhn", "cfr");
    struct cfr_worth leduc = worth_of("leduc", "cfr");
    assert_near(kuhn.payoffs[0], -1.0 / 18, 1e-5);
    assert_near(leduc.payoffs[0], -0.0856, 1e-4);
    assert_int_equal(kuhn.information_sets, 12);
    assert_int_equal(leduc.information_sets, 936);
    assert_true(kuhn.gains[0] + kuhn.gains[1] < 1e-3 && leduc.gains[0] + leduc.gains[1] < 1e-3);
}

/* One iteration averages only the uniform strategy. Its NashConv is 11/12 in Kuhn. */
TEST(the_gain_of_a_best_reply_to_uniform_play_is_the_known_one)
{
    struct cfr_worth kuhn = worth_of("kuhn", "cfr:iterations=1");
    assert_near(kuhn.payoffs[0], 0.125, 1e-12);
    assert_near(kuhn.gains[0] + kuhn.gains[1], 11.0 / 12, 1e-12);
}

static void check_refusal(const char *game, const char *spec, const char *cause)
{
    struct sitting sitting;
    struct error error;
    sitting_open(&sitting, "%s", game);
    assert_null(agent_open(&sitting.registry, spec, sitting.variant, &error));
    assert_contains(error.message, cause);
    sitting_close(&sitting);
}

TEST(an_agent_that_cannot_play_a_game_says_why)
{
    check_refusal("pig:players=3", "alphabeta", "more than two seats");
    check_refusal("kuhn", "minimax", "played for payoffs");
    check_refusal("hearts", "uct:rave=true", "takes only playouts, ms, c and memory");
    check_refusal("liars_dice", "uct:reuse=true", "no subtree can be kept");
    check_refusal("hearts", "cfr", "try ismcts");
    check_refusal("connect4", "cfr", "hidden information");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_agents_choice_changes_with_the_hidden_cards),
        cmocka_unit_test(searches_beat_a_field_of_random_players),
        cmocka_unit_test(each_seat_of_a_search_seeks_its_own_payoff),
        cmocka_unit_test(cfr_reaches_the_known_values),
        cmocka_unit_test(the_gain_of_a_best_reply_to_uniform_play_is_the_known_one),
        cmocka_unit_test(an_agent_that_cannot_play_a_game_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
