#include "engines/api/playout.h"
#include "tests/support/scene.h"

enum { MAX_TARGET = 12 };

/* Under random play, straight from the rules: the chance to win for a player who is about to roll,
 * by the points that each player still needs and those at stake. */
struct odds {
    double win[MAX_TARGET + 1][MAX_TARGET + 1][MAX_TARGET];
};

static double after_roll(const struct odds *odds, int own, int other, int stake)
{
    double sum = 1 - odds->win[other][own][0];
    for (int total = stake + 2; total <= stake + 6; total++)
        sum += total >= own
                   ? 1
                   : (odds->win[own][other][total] + 1 - odds->win[other][own - total][0]) / 2;
    return sum / 6;
}

static void settle_odds(struct odds *odds)
{
    for (int round = 0; round < 100; round++)
        for (int own = 1; own <= MAX_TARGET; own++)
            for (int other = 1; other <= MAX_TARGET; other++)
                for (int stake = 0; stake < own; stake++)
                    odds->win[own][other][stake] = after_roll(odds, own, other, stake);
}

static double first_player_share(const char *spec)
{
    enum { GAMES = 100000 };
    struct scene *scene = scene_open(spec, "");
    struct rng rng = rng_seeded(1);
    double wins = 0;
    for (int game = 0; game < GAMES; game++)
        wins += playout_one(scene->variant, scene->state, &rng) > 0;
    scene_close(scene);
    return wins / GAMES;
}

TEST(random_play_has_the_odds_that_the_rules_give)
{
    struct odds odds = {0};
    settle_odds(&odds);
    assert_near(first_player_share("pig:target=1"), 6.0 / 7, 0.006);
    assert_near(first_player_share("pig:target=12"), odds.win[12][12][0], 0.006);
    assert_near(first_player_share("pig:target=12,komi=4.5"), odds.win[12][8][0], 0.006);
    assert_near(first_player_share("pig:target=7,komi=-3"), odds.win[7][10][0], 0.006);
}

TEST(holding_banks_the_stake_and_a_one_loses_it)
{
    struct scene *scene = scene_open("pig", "");
    assert_string_equal(scene_moves(scene), "roll");
    scene_play(scene, "roll");
    assert_int_equal(scene_player(scene), PLAYER_CHANCE);
    assert_string_equal(scene_moves(scene), "1 2 3 4 5 6");
    scene_play(scene, "6 roll 3");
    assert_string_equal(scene_moves(scene), "hold roll");
    scene_play(scene, "hold roll 5 roll 1 roll 2");
    assert_string_equal(scene_picture(scene), "Banked: 9 to 0\n"
                                              "At stake: 2\n"
                                              "First player to move\n");
    scene_close(scene);
}

TEST(reaching_the_target_with_komi_wins_at_once)
{
    struct scene *scene = scene_open("pig:target=10,komi=2.5", "roll 1 roll 5 roll 2");
    assert_int_equal(scene_player(scene), 1);
    scene_play(scene, "roll 2");
    assert_contains(scene_picture(scene), "Banked: 0 to 11.5\n");
    scene_check_end(scene, -1, (struct ending){END_FAMILY_SCORING, 1});
    scene_close(scene);
    spec_check_refused("pig:target=10,komi=10", "keep it below target");
}

/* A naive game goes along, move by move, until its seat `roller` wins. */
static void check_table(struct scene *scene, int target, struct rng *rng)
{
    const struct variant *variant = scene->variant;
    int banked[MAX_SEATS] = {0};
    int roller = 0;
    variant->steps.start(variant->rules, scene->state);
    for (int stake = 0; banked[roller] + stake < target;) {
        double points[MAX_SEATS];
        variant->steps.score(variant->rules, scene->state, points);
        for (int seat = 0; seat < variant->players; seat++)
            assert_near(points[seat], banked[seat], 0);
        assert_int_equal(scene_player(scene), roller);
        assert_string_equal(scene_moves(scene), stake ? "hold roll" : "roll");
        bool holds = stake && rng_below(rng, 3) == 0;
        int face = 1 + (int)rng_below(rng, 6);
        scene_play(scene, holds ? "hold" : (char[]){'r', 'o', 'l', 'l', ' ', '0' + face, 0});
        banked[roller] += holds ? stake : 0;
        stake = holds || face == 1 ? 0 : stake + face;
        roller = stake ? roller : (roller + 1) % variant->players;
    }
    double payoffs[MAX_SEATS];
    assert_int_equal(scene_player(scene), PLAYER_NONE);
    variant_payoffs(variant, scene->state, payoffs);
    for (int seat = 0; seat < variant->players; seat++)
        assert_near(payoffs[seat], seat == roller ? 1 : -1, 0);
}

TEST(every_size_of_table_agrees_with_a_naive_implementation)
{
    struct rng rng = rng_seeded(1);
    for (int players = 2; players <= MAX_SEATS; players++) {
        char spec[64];
        snprintf(spec, sizeof spec, "pig:target=30,players=%d", players);
        struct scene *scene = scene_open(spec, "");
        for (int game = 0; game < 40; game++)
            check_table(scene, 30, &rng);
        scene_close(scene);
    }
}

TEST(the_heuristic_beats_random_play)
{
    spec_check_heuristic("pig", 200, 0.85);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_play_has_the_odds_that_the_rules_give),
        cmocka_unit_test(holding_banks_the_stake_and_a_one_loses_it),
        cmocka_unit_test(reaching_the_target_with_komi_wins_at_once),
        cmocka_unit_test(every_size_of_table_agrees_with_a_naive_implementation),
        cmocka_unit_test(the_heuristic_beats_random_play),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
