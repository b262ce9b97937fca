#include "tests/support/playing.h"
#include "tourney/count/count.h"
#include "tourney/model/summary.h"
#include "tourney/plan/plan.h"
#include "tourney/play/batch_runner.h"

enum { TRIALS = 120 };

/* Each batch goes to a new worker, which must find the earlier openings for itself. */
static struct outcomes play_in_batches(int size, uint64_t *tally_hash)
{
    struct playing playing;
    struct experiment plan;
    struct error error;
    playing_open(&playing);
    playing.settings.opening_plies = 2;
    playing.settings.trials = TRIALS;
    playing.settings.measured = 0;
    struct single_match single = {"connect4", {"quitter:at=98", "quitter:at=99"}, playing.settings};
    require_ok(plan_from_match(&plan, (struct planner){&playing.registry}, &single, &error), error);
    struct match *match = &plan.matches[0];
    for (int first = 0; first < TRIALS; first += size) {
        struct batch_runner *runner = batch_runner_open(&playing.registry, &plan.settings);
        struct batch batch =
            batch_for(&plan, match, first, first + size > TRIALS ? TRIALS - first : size);
        struct batch_result result;
        batch_runner_play(runner, &batch, (struct shift){0}, &result);
        assert_int_equal(counter_add((struct counter){&plan}, &result), COUNT_TAKEN);
        batch_runner_close(runner);
    }
    const struct bytes *packed = &match->progress.played.packed;
    *tally_hash = hash_bytes(0, packed->data, packed->size);
    struct outcomes distinct = match_outcomes(match, 0);
    experiment_close(&plan);
    playing_close(&playing);
    return distinct;
}

TEST(the_distinct_pairs_do_not_depend_on_where_batches_end)
{
    uint64_t hashes[2];
    struct outcomes whole = play_in_batches(TRIALS, &hashes[0]);
    assert_in_range(whole.trials, 2, 2 * 49);
    for (int size = 1; size < 8; size += 3) {
        struct outcomes cut = play_in_batches(size, &hashes[1]);
        assert_memory_equal(cut.pairs, whole.pairs, sizeof whole.pairs);
        assert_int_equal(hashes[1], hashes[0]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_distinct_pairs_do_not_depend_on_where_batches_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
