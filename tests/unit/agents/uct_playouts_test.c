/* The searches that look at their playouts' moves: RAVE, GRAVE and MAST. */
#include "engines/api/playout.h"
#include "engines/check/conformance.h"
#include "tests/support/sitting.h"

#include <string.h>

/* A hash of the root's visits, in the searches of a game's first moves. */
static uint64_t digest_searches(const char *game, const char *spec, bool is_portable)
{
    struct sitting sitting;
    sitting_open(&sitting, "mnk");
    if (is_portable)
        sitting.registry.cpu = 0;
    struct variant *variant = testing_variant(&sitting.registry, game);
    struct agent *agent = testing_agent(&sitting.registry, spec, variant);
    struct trial trial;
    trial_open(&trial, variant);
    trial_start(&trial, &(struct trial_terms){.agents = {agent, agent}}, 0);
    uint64_t digest = 0;
    while (trial.player >= PLAYER_CHANCE && trial.plies < 6) {
        if (trial.player == PLAYER_CHANCE) {
            trial_apply(&trial, trial_draw(&trial, &sitting.rng));
            continue;
        }
        struct choice choice = trial_ask(&trial, &sitting.rng, &sitting.budget);
        for (int i = 0; i < choice.visit_count; i++)
            digest = hash_join(digest, (uint64_t)choice.visits[i].count);
        trial_apply(&trial, choice.move);
    }
    trial_close(&trial);
    agent_close(agent);
    variant_close(variant);
    sitting_close(&sitting);
    return digest;
}

static void assert_paths_agree(const char *game, const char *spec)
{
    require(digest_searches(game, spec, true) == digest_searches(game, spec, false),
            "%s on %s depends on the processor", spec, game);
}

TEST(rave_searches_alike_on_any_processor)
{
    static const char *const others[] = {"mnk", "breakthrough", "pig", "thicket:moves=300"};
    for (int i = 0; i < COUNT_OF(others); i++) {
        assert_paths_agree(others[i], "uct:playouts=300,rave=true,c=0,solver=true");
        assert_paths_agree(others[i], "uct:playouts=300,grave=true,c=0.2,grave_visits=5");
    }
    for (int size = 2; size <= 17; size++) {
        char game[32];
        snprintf(game, sizeof game, "hex:size=%d,swap=%d", size, size % 2);
        assert_paths_agree(game, "uct:playouts=60,rave=true,c=0");
        assert_paths_agree(game, "uct:playouts=60,grave=true,c=0,fill_board=true");
    }
}

TEST(steering_stops_only_when_its_plies_are_spent)
{
    /* A leaf of Tic-Tac-Toe has at most 8 moves left. */
    uint64_t whole = digest_searches("mnk", "uct:mast=true", false);
    assert_true(digest_searches("mnk", "uct:mast=true,steered_plies=8", false) == whole);
    assert_true(digest_searches("mnk", "uct:mast=true,steered_plies=7", false) != whole);
    assert_paths_agree("hex:size=5", "uct:mast=true,rave=true,steered_plies=3,playouts=200");
}

TEST(options_that_would_do_nothing_are_refused)
{
    static const char *const cases[][3] = {
        {"hex", "uct:steered_plies=4", "needs mast=true"},
        {"hex", "uct:fill_board=true", "needs rave=true"},
        {"hex", "uct:fill_board=true,rave=true,mast=true", "without mast"},
        {"mnk", "uct:fill_board=true,rave=true", "cannot fill the board"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct sitting sitting;
        struct error error;
        sitting_open(&sitting, "%s", cases[i][0]);
        assert_null(agent_open(&sitting.registry, cases[i][1], sitting.variant, &error));
        assert_contains(error.message, cases[i][2]);
        sitting_close(&sitting);
    }
}

TEST(a_wide_mnk_traces_the_very_moves_of_the_plain_loop)
{
    static const char *const games[] = {"width=15,height=15,line=5", "width=19,height=19,line=9",
                                        "width=9,height=9,line=3,misere=true"};
    static struct played_move moves[2][PLAYOUT_PLY_CAP];
    for (int i = 0; i < 10 * COUNT_OF(games); i++) {
        struct sitting sitting;
        sitting_open(&sitting, "mnk:%s", games[i % COUNT_OF(games)]);
        sitting_play(&sitting, i % 2 ? "c3" : "a1 b2");
        memset(moves, 0, sizeof moves);
        int8_t outcomes[2];
        uint16_t plies[2][2];
        for (int way = 0; way < 2; way++) {
            playout_many(sitting.variant, sitting.trial.state,
                         &(struct playouts){(uint64_t)i, 1, PLAYOUT_LENGTH | PLAYOUT_MOVES,
                                            &outcomes[way], &plies[way], NULL, moves[way]});
            sitting.variant->steps.traced_playouts = NULL;
        }
        assert_int_equal(outcomes[0], outcomes[1]);
        assert_memory_equal(plies[0], plies[1], sizeof plies[0]);
        assert_memory_equal(moves[0], moves[1], sizeof moves[0]);
        sitting_close(&sitting);
    }
}

static struct more_steps sound;

static bool fill_for_the_loser(const void *rules, const void *state, struct rng *rng,
                               struct filling *out)
{
    bool filled = sound.fill_board(rules, state, rng, out);
    out->outcome = -out->outcome;
    return filled;
}

static bool fill_alike(const void *rules, const void *state, struct rng *rng, struct filling *out)
{
    (void)rng;
    struct rng fixed = rng_seeded(1);
    return sound.fill_board(rules, state, &fixed, out);
}

static void assert_caught(struct more_steps faulty, const char *message)
{
    struct sitting sitting;
    struct error error;
    sitting_open(&sitting, "hex:size=4");
    sound = *sitting.variant->more;
    sitting.variant->more = &faulty;
    assert_false(conformance_check_variant(sitting.variant, 1, &error));
    assert_contains(error.message, message);
    sitting_close(&sitting);
}

TEST(a_wrong_filling_is_caught)
{
    assert_caught((struct more_steps){MORE_STEPS, .fill_board = fill_for_the_loser},
                  "gives its outcome");
    assert_caught((struct more_steps){MORE_STEPS, .fill_board = fill_alike},
                  "`fill_board` is not uniformly random");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rave_searches_alike_on_any_processor),
        cmocka_unit_test(steering_stops_only_when_its_plies_are_spent),
        cmocka_unit_test(options_that_would_do_nothing_are_refused),
        cmocka_unit_test(a_wide_mnk_traces_the_very_moves_of_the_plain_loop),
        cmocka_unit_test(a_wrong_filling_is_caught),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
