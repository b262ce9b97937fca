/* The real master and worker ranks, over the loopback. The workers are this program again. */
#include "mpi/link/loopback.h"
#include "mpi/master/loop.h"
#include "mpi/worker/worker.h"
#include "results/store/combine.h"
#include "tests/support/scripted.h"
#include "tests/support/testing.h"
#include "tourney/plan/plan.h"

enum { RANKS = 3, WORKERS = 2, TRIALS = 3000 };

static const char *worker_program[] = {NULL, "worker", NULL};

struct rig {
    struct registry registry, ranks_registry;
    struct store store;
    struct lock lock;
    struct progress_bar bar;
    struct play play;
    struct loopback network;
    struct worker_rank *ranks[RANKS];
    int64_t cut_at; /* the count of messages at which rank 1 is cut off, or 0 */
};

static void rig_open(struct rig *rig, const char *variant)
{
    struct error error;
    struct single_match single = {variant, {"random", "dice"}, settings_default()};
    single.settings.trials = TRIALS;
    single.settings.measured = 0;
    *rig = (struct rig){.play = {testing_scratch_path("results.h5"), &rig->lock, &rig->registry,
                                 .limits = {60, 60}, .bar = &rig->bar}};
    scripted_registry_open(&rig->registry);
    scripted_registry_open(&rig->ranks_registry);
    store_open(&rig->store);
    journal_remove(rig->play.path, JOURNAL_OPEN);
    require_ok(plan_from_match(&rig->store.experiment, (struct planner){&rig->registry}, &single,
                               &error) &&
                   store_resume(&rig->store, &rig->registry, &(struct resumption){0}, &error) &&
                   store_save(&rig->store, rig->play.path, &error) &&
                   lock_take(&rig->lock, rig->play.path, &error),
               error);
}

static void rig_close(struct rig *rig)
{
    lock_release(&rig->lock);
    store_close(&rig->store);
    registry_close(&rig->registry);
    registry_close(&rig->ranks_registry);
}

static void step_ranks(void *context)
{
    struct rig *rig = context;
    bool is_cut = rig->cut_at && rig->network.messages >= rig->cut_at;
    for (int i = is_cut ? 1 : 0; i < RANKS; i++)
        worker_rank_step(rig->ranks[i]);
}

static enum phase play_on_ranks(struct rig *rig)
{
    loopback_open(&rig->network, 1 + RANKS, step_ranks, rig);
    for (int i = 0; i < RANKS; i++)
        rig->ranks[i] = worker_rank_open(
            &rig->network.ranks[1 + i].transport,
            (struct rank_options){&rig->ranks_registry, WORKERS, .program = worker_program});
    rig->play.status = (struct run_status){0};
    master_play(&rig->network.ranks[MASTER_RANK].transport, &rig->play);
    for (int i = 0; i < RANKS; i++) {
        while (worker_rank_step(rig->ranks[i]) == RANK_BUSY)
            continue;
        worker_rank_close(rig->ranks[i]);
    }
    loopback_close(&rig->network);
    return rig->play.status.phase;
}

static const struct progress *stored(struct rig *rig)
{
    struct error error;
    store_close(&rig->store);
    require_ok(store_load(&rig->store, rig->play.path, NULL, &error), error);
    return &rig->store.experiment.matches[0].progress;
}

static uint64_t digest(struct rig *rig)
{
    const struct progress *progress = stored(rig);
    assert_int_equal(progress->outcomes.trials, TRIALS);
    return hash_bytes(0, progress->played.packed.data, progress->played.packed.size);
}

static uint64_t digest_in_one_process(const char *variant)
{
    struct rig rig;
    rig_open(&rig, variant);
    one_process_play(&rig.play);
    uint64_t hash = digest(&rig);
    rig_close(&rig);
    return hash;
}

TEST(ranks_give_what_one_process_gives)
{
    uint64_t expected = digest_in_one_process("connect4");
    struct rig rig;
    rig_open(&rig, "connect4");
    assert_int_equal(play_on_ranks(&rig), PHASE_DONE);
    assert_int_equal(rig.play.status.worker_count, RANKS * WORKERS);
    assert_int_equal(digest(&rig), expected);
    rig_close(&rig);
}

TEST(a_cut_link_breaks_the_launch_and_the_next_finishes)
{
    uint64_t expected = digest_in_one_process("connect4");
    struct rig rig;
    rig_open(&rig, "connect4");
    rig.play.limits.patience = 1.2;
    rig.cut_at = 5 * RANKS; /* a call, a hello, the share, the set-up and orders for each */
    assert_int_equal(play_on_ranks(&rig), PHASE_BROKEN);
    assert_contains(rig.play.status.error.message, "rank 1 on");
    assert_true(stored(&rig)->outcomes.trials < TRIALS);
    rig.cut_at = 0;
    rig.play.limits.patience = 60;
    assert_int_equal(play_on_ranks(&rig), PHASE_DONE);
    assert_int_equal(digest(&rig), expected);
    rig_close(&rig);
}

TEST(a_trial_that_keeps_killing_its_worker_fails_its_match)
{
    struct rig rig;
    rig_open(&rig, "script:crashes=1");
    assert_int_equal(play_on_ranks(&rig), PHASE_DONE);
    assert_contains(stored(&rig)->failure, "its worker was killed by signal");
    assert_int_equal(stored(&rig)->failed_trial, 0);
    rig_close(&rig);
}

TEST(a_total_is_dealt_by_what_the_ranks_offer)
{
    for (int total = 1; total <= 7; total += 3) {
        struct rig rig;
        rig_open(&rig, "mnk");
        rig.play.workers = total;
        assert_int_equal(play_on_ranks(&rig), PHASE_DONE);
        assert_int_equal(rig.play.status.worker_count, total);
        rig_close(&rig);
    }
}

TEST(a_worker_that_cannot_start_is_named)
{
    struct rig rig;
    const char *own = worker_program[0];
    rig_open(&rig, "mnk");
    worker_program[0] = "false";
    enum phase end = play_on_ranks(&rig);
    worker_program[0] = own;
    assert_int_equal(end, PHASE_FAILED);
    assert_contains(rig.play.status.error.message, "exited with code 1 before it was ready");
    rig_close(&rig);
}

TEST(a_rank_of_another_build_is_refused)
{
    struct rig rig;
    rig_open(&rig, "connect4");
    registry_close(&rig.ranks_registry);
    registry_open(&rig.ranks_registry);
    assert_int_equal(play_on_ranks(&rig), PHASE_FAILED);
    assert_contains(rig.play.status.error.message, "found marathon");
    rig_close(&rig);
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        struct registry registry;
        scripted_registry_open(&registry);
        worker_serve(&registry);
        registry_close(&registry);
        return 0;
    }
    worker_program[0] = argv[0];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ranks_give_what_one_process_gives),
        cmocka_unit_test(a_cut_link_breaks_the_launch_and_the_next_finishes),
        cmocka_unit_test(a_trial_that_keeps_killing_its_worker_fails_its_match),
        cmocka_unit_test(a_total_is_dealt_by_what_the_ranks_offer),
        cmocka_unit_test(a_worker_that_cannot_start_is_named),
        cmocka_unit_test(a_rank_of_another_build_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
