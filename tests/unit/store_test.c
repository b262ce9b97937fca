/* Real batches, through the count, the journal and the results file. */
#include "base/file.h"
#include "results/store/combine.h"
#include "results/store/journal.h"
#include "tests/support/testing.h"
#include "tourney/plan/plan.h"
#include "tourney/play/batch_runner.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TRIALS = 60, MEASURED = 15 };

struct rig {
    struct registry registry;
    struct store store;
    const char *path;
    struct bytes batches[TRIALS]; /* encoded results that cover the match */
    int batch_count;
};

/* A stored plan without results, and its trials played in batches of random sizes. */
static void rig_open(struct rig *rig, uint64_t seed)
{
    struct error error;
    struct single_match single = {"reversi:size=4", {"random", "greedy"}, settings_default()};
    single.settings.trials = TRIALS;
    single.settings.measured = MEASURED;
    single.settings.keep = KEEP_MOVES;
    *rig = (struct rig){.path = testing_scratch_path("results.h5")};
    registry_open(&rig->registry);
    store_open(&rig->store);
    struct experiment *plan = &rig->store.experiment;
    require_ok(plan_from_match(plan, (struct planner){&rig->registry}, &single, &error) &&
                   store_resume(&rig->store, &rig->registry, &(struct resumption){0}, &error) &&
                   store_save(&rig->store, rig->path, &error),
               error);
    struct batch_runner *player = batch_runner_open(&rig->registry, &plan->settings);
    struct rng rng = rng_seeded(seed);
    for (int64_t first = 0, count; first < TRIALS; first += count) {
        int64_t room = (first < MEASURED ? MEASURED : TRIALS) - first;
        count = seed == 0 ? room : 1 + rng_below(&rng, room < 7 ? room : 7);
        struct batch batch = batch_for(plan, &plan->matches[0], first, count);
        struct batch_result result = batch_result_for(&batch);
        batch_runner_play(player, &batch, (struct shift){&(struct budget){0}}, &result);
        batch_result_put(&rig->batches[rig->batch_count++], &result);
        batch_result_free(&result);
    }
    batch_runner_close(player);
}

static void rig_close(struct rig *rig)
{
    for (int i = 0; i < rig->batch_count; i++)
        bytes_free(&rig->batches[i]);
    store_close(&rig->store);
    registry_close(&rig->registry);
}

static void append(struct rig *rig, int batch)
{
    struct journal journal;
    struct error error;
    require_ok(journal_open(&journal, rig->path, 1, &error), error);
    journal_add(&journal, RECORD_BATCH_RESULT, rig->batches[batch].data, rig->batches[batch].size);
    journal.is_synced = journal_write(&journal, &error);
    require_ok(journal_close(&journal, &error), error);
}

static const struct progress *reload(struct rig *rig)
{
    struct error error;
    store_close(&rig->store);
    require_ok(store_load(&rig->store, rig->path, NULL, &error), error);
    return &rig->store.experiment.matches[0].progress;
}

static uint64_t digest(struct rig *rig)
{
    const struct progress *progress = reload(rig);
    const struct outcomes *outcomes = &progress->outcomes;
    struct bytes rows = {0};
    struct error error;
    require_ok(store_read_rows(&rig->store, 0, (struct trial_range){0, TRIALS}, &rows, &error),
               error);
    uint64_t hash = hash_bytes(0, outcomes, offsetof(struct outcomes, head));
    hash = hash_bytes(hash, progress->played.packed.data, progress->played.packed.size);
    hash = hash_bytes(hash, progress->measured.packed.data, progress->measured.packed.size);
    hash = hash_bytes(hash, rows.data, rows.size);
    bytes_free(&rows);
    return hash;
}

static uint64_t digest_of_whole_batches(void)
{
    struct rig rig;
    rig_open(&rig, 0);
    for (int batch = 0; batch < rig.batch_count; batch++)
        append(&rig, batch);
    uint64_t hash = digest(&rig);
    rig_close(&rig);
    return hash;
}

TEST(any_split_order_repeat_and_export_gives_the_same_bits)
{
    uint64_t expected = digest_of_whole_batches();
    for (uint64_t seed = 1; seed <= 4; seed++) {
        struct rig rig;
        struct error error;
        struct rng rng = rng_seeded(seed);
        rig_open(&rig, seed);
        for (int step = 0; step < 2 * rig.batch_count; step++) {
            append(&rig, (int)rng_below(&rng, rig.batch_count));
            if (step % 13 == 5 && reload(&rig))
                require_ok(store_save(&rig.store, rig.path, &error), error);
        }
        for (int batch = rig.batch_count - 1; batch >= 0; batch--)
            append(&rig, batch);
        assert_int_equal(digest(&rig), expected);
        require_ok(store_save(&rig.store, rig.path, &error), error);
        assert_false(journal_exists(rig.path, JOURNAL_OPEN));
        assert_int_equal(digest(&rig), expected);
        rig_close(&rig);
    }
}

TEST(batches_ahead_of_the_prefix_outlive_an_export)
{
    struct rig rig;
    struct error error;
    rig_open(&rig, 0);
    append(&rig, 1);
    reload(&rig);
    require_ok(store_save(&rig.store, rig.path, &error), error);
    reload(&rig);
    struct standing standing = count_standing(&rig.store.experiment, (struct shard){0});
    assert_int_equal(standing.trials_counted, 0);
    assert_int_equal(standing.trials_waiting, TRIALS - MEASURED);
    assert_int_equal(standing.trials_to_play, MEASURED);
    rig_close(&rig);
}

static int count_records(const char *path, const struct bytes *content, int64_t *dropped)
{
    struct error error;
    struct journal_reader reader;
    char *name = journal_path(path, JOURNAL_OPEN);
    FILE *file = fopen(name, "w");
    require(file, "cannot write %s", name);
    fwrite(content->data, 1, content->size, file);
    fclose(file);
    free(name);
    require_ok(journal_reader_open(&reader, path, JOURNAL_OPEN, &error), error);
    int count = 0;
    while (journal_reader_next(&reader))
        count++;
    journal_reader_finish(&reader);
    close(reader.descriptor);
    *dropped = reader.dropped_bytes;
    return count;
}

TEST(damage_to_any_byte_of_a_journal_costs_one_record)
{
    enum { RECORDS = 5, RECORD_SIZE = 12 + 1 + 9 };
    const char *path = testing_scratch_path("damaged.h5");
    struct journal journal = {0};
    for (int i = 0; i < RECORDS; i++)
        journal_add(&journal, RECORD_LAUNCH, "MRTN body", 9);
    struct bytes content = journal.pending;
    int64_t dropped = 0;
    for (size_t at = 0; at < content.size; at++) {
        content.data[at] ^= 0x10;
        assert_int_equal(count_records(path, &content, &dropped), RECORDS - 1);
        assert_int_equal(dropped, RECORD_SIZE);
        content.data[at] ^= 0x10;
    }
    for (; content.size > 0; content.size--) {
        assert_int_equal(count_records(path, &content, &dropped), content.size / RECORD_SIZE);
        assert_int_equal(dropped, content.size % RECORD_SIZE);
    }
    bytes_free(&content);
}

TEST(a_batch_of_another_seed_is_never_counted)
{
    struct rig rig;
    struct error error;
    rig_open(&rig, 0);
    rig.store.experiment.settings.seed++;
    require_ok(store_save(&rig.store, rig.path, &error), error);
    append(&rig, 0);
    assert_int_equal(reload(&rig)->outcomes.trials, 0);
    rig_close(&rig);
}

TEST(a_truncated_file_is_refused)
{
    struct rig rig;
    struct error error;
    rig_open(&rig, 0);
    assert_int_equal(truncate(rig.path, 20000), 0);
    store_close(&rig.store);
    assert_false(store_load(&rig.store, rig.path, NULL, &error));
    assert_contains(error.message, "damaged");
    rig_close(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_order_repeat_and_export_gives_the_same_bits),
        cmocka_unit_test(batches_ahead_of_the_prefix_outlive_an_export),
        cmocka_unit_test(damage_to_any_byte_of_a_journal_costs_one_record),
        cmocka_unit_test(a_batch_of_another_seed_is_never_counted),
        cmocka_unit_test(a_truncated_file_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
