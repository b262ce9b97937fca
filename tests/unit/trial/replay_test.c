#include "results/replay/replay.h"
#include "tests/support/playing.h"
#include "tourney/plan/plan.h"

#include <math.h>

/* A store of one match, which keeps no rows. */
struct stage {
    struct playing playing;
    struct store store;
    struct progress *progress;
    struct replay replay;
    struct error error;
};

static void stage_open(struct stage *stage, const char *game, const char *first, const char *second)
{
    *stage = (struct stage){0};
    playing_open(&stage->playing);
    struct single_match match = {game, {first, second}, stage->playing.settings};
    struct planner planner = {.registry = &stage->playing.registry};
    require_ok(plan_from_match(&stage->store.experiment, planner, &match, &stage->error),
               stage->error);
    stage->progress = &stage->store.experiment.matches[0].progress;
}

static void stage_close(struct stage *stage)
{
    replay_close(&stage->replay);
    experiment_close(&stage->store.experiment);
    playing_close(&stage->playing);
}

static bool stage_replay(struct stage *stage, int64_t trial)
{
    replay_close(&stage->replay);
    struct replay_request request = {&stage->store, &stage->playing.registry, 0, trial};
    return replay_open(&stage->replay, request, &stage->error);
}

TEST(a_replay_has_the_swings_that_were_measured)
{
    static const char *const games[] = {"connect4", "pig:target=20"};
    for (int g = 0; g < COUNT_OF(games); g++) {
        struct stage stage;
        stage_open(&stage, games[g], "uct:playouts=4", "random");
        const struct experiment *plan = &stage.store.experiment;
        const struct batch_result *result =
            playing_play(&stage.playing, batch_for(plan, plan->matches, 0, 20));
        stage.progress->outcomes = result->outcomes;
        for (int trial = 0; trial < 20; trial++) {
            require_ok(stage_replay(&stage, trial), stage.error);
            int swings = 0;
            int moves = 0;
            for (int i = 0; i < stage.replay.step_count; i++) {
                swings += stage.replay.steps[i].swing;
                moves += stage.replay.steps[i].player >= 0;
            }
            assert_int_equal(swings, playing_row(result, trial).swings);
            assert_int_equal(moves, playing_row(result, trial).length);
            assert_int_equal(stage.replay.entrants[0], 1 - trial % 2); /* "random" sorts first */
        }
        assert_false(stage_replay(&stage, 20));
        stage_close(&stage);
    }
}

TEST(a_failed_trial_shows_its_moves_even_if_it_crashes)
{
    static const char *const games[] = {"script:fails=3", "script:crashes=3"};
    for (int g = 0; g < COUNT_OF(games); g++) {
        struct stage stage;
        stage_open(&stage, games[g], "random", "random");
        stage.progress->failure = "the cause";
        require_ok(stage_replay(&stage, 0), stage.error);
        assert_string_equal(stage.replay.failure, "the cause");
        assert_int_equal(stage.replay.step_count, 4);
        assert_non_null(stage.replay.steps[2].state);
        assert_null(stage.replay.steps[3].state);
        assert_string_equal(stage.replay.steps[3].text, "m3");
        assert_true(isnan(stage.replay.steps[2].values[0]));
        stage_close(&stage);
    }
}

TEST(what_cannot_be_played_again_is_refused)
{
    struct stage stage;
    stage_open(&stage, "mnk", "greedy", "random");
    struct experiment *plan = &stage.store.experiment;
    stage.progress->outcomes.trials = 2;
    const struct recipe **recipes[] = {&plan->variants[0].recipe, &plan->matches[0].played[1]};
    for (int i = 0; i < COUNT_OF(recipes); i++) {
        const struct recipe *kept = *recipes[i];
        struct recipe other = *kept;
        other.revision = 99;
        *recipes[i] = &other;
        assert_false(stage_replay(&stage, 1));
        assert_contains(stage.error.message, i ? "revision 99 of random" : "revision 99 of mnk");
        *recipes[i] = kept;
    }
    require_ok(stage_replay(&stage, 1), stage.error);
    plan->matches[0].reproducible = false;
    assert_false(stage_replay(&stage, 1));
    assert_contains(stage.error.message, "its moves were not stored");
    stage_close(&stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_replay_has_the_swings_that_were_measured),
        cmocka_unit_test(a_failed_trial_shows_its_moves_even_if_it_crashes),
        cmocka_unit_test(what_cannot_be_played_again_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
