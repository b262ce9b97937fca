#include "base/clock.h"
#include "tests/support/playing.h"
#include "tests/support/scripted.h"
#include "tourney/model/measures.h"
#include "tourney/model/repeats.h"

#include <math.h>
#include <string.h>

static const struct pairing {
    const char *game, *first, *second;
} pairings[] = {
    {"connect4", "random", "uct:playouts=8"}, {"reversi:size=4", "greedy", "random"},
    {"pig:target=20", "random", "random"},    {"kalah", "random", "random"},
    {"hex:size=4,swap=true", "dice", "dice"}, {"slide", "random", NULL},
};

static struct batch batch_of(struct playing *playing, int index, int64_t count)
{
    struct pairing pairing = pairings[index];
    return playing_batch(playing, pairing.game, pairing.first, pairing.second, count);
}

static void assert_same_bytes(struct bytes a, struct bytes b)
{
    assert_int_equal(a.size, b.size);
    if (a.size)
        assert_memory_equal(a.data, b.data, a.size);
}

static void assert_same_batch_result(const struct batch_result *a, const struct batch_result *b)
{
    assert_null(a->failure);
    assert_memory_equal(&a->outcomes, &b->outcomes, sizeof a->outcomes);
    assert_same_bytes(a->rows, b->rows);
    assert_same_bytes(a->played.packed, b->played.packed);
    assert_same_bytes(a->measured.packed, b->measured.packed);
}

static double mean_of(const struct tally *tally, const char *name, int side)
{
    return sums_mean(tally_find(tally, tally_key(name, side)));
}

TEST(no_result_depends_on_the_batches)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 60;
    playing.settings.opening_plies = 1;
    for (int i = 0; i < COUNT_OF(pairings); i++) {
        struct batch batch = batch_of(&playing, i, 120);
        const struct batch_result *whole = playing_play(&playing, batch);
        struct batch_result joined = {0};
        for (int size = 1; batch.first < 120; batch.first += size++) {
            batch.count = size;
            const struct batch_result *part = playing_play(&playing, batch);
            struct progress before = {.outcomes = joined.outcomes, .played = joined.played};
            if (batch.seats == 2)
                repeats_join(&before, part);
            joined.played = before.played;
            outcomes_merge(&joined.outcomes, &part->outcomes, batch.first, batch.seats);
            tally_merge(&joined.played, &part->played);
            tally_merge(&joined.measured, &part->measured);
            bytes_put(&joined.rows, part->rows.data, part->rows.size);
            playing_play(&playing, batch_of(&playing, size % COUNT_OF(pairings), 1));
        }
        assert_int_equal(whole->count, 120);
        assert_same_batch_result(whole, &joined);
        batch_result_free(&joined);
    }
    playing_close(&playing);
}

TEST(the_fast_paths_make_the_moves_of_random)
{
    static const char *const games[] = {
        "connect4", "hex:size=19", "kalah", "pig", "slide", "script", "connect4:width=1,height=1"};
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 300;
    for (int i = 0; i < COUNT_OF(games); i++) {
        bool alone = strcmp(games[i], "slide") == 0;
        struct batch fast =
            playing_batch(&playing, games[i], "random", alone ? NULL : "random", 131);
        struct batch plain = playing_batch(&playing, games[i], "dice", alone ? NULL : "dice", 131);
        fast.measured = plain.measured = false;
        assert_same_batch_result(playing_play(&playing, fast), playing_play(&playing, plain));
        fast.keep = plain.keep = KEEP_TRIALS;
        fast.first = plain.first = 91;
        fast.count = plain.count = 1000 + i;
        assert_same_batch_result(playing_play(&playing, fast), playing_play(&playing, plain));
    }
    playing_close(&playing);
}

TEST(measuring_changes_no_play_and_a_redo_measures_the_same)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 30;
    for (int i = 0; i < COUNT_OF(pairings); i++) {
        struct batch batch = batch_of(&playing, i, 20);
        const struct batch_result *measured = playing_play(&playing, batch);
        batch.measured = false;
        const struct batch_result *plain = playing_play(&playing, batch);
        assert_same_bytes(plain->played.packed, measured->played.packed);
        assert_int_equal(plain->measured.packed.size, 0);
        assert_int_equal(playing_row(plain, 0).swings, -1);

        struct batch_result expected = {.rows = measured->rows, .measured = measured->measured};
        batch.measured = batch.redo = true;
        assert_same_batch_result(playing_play(&playing, batch), &expected);
        batch.stored_rows = reader_over(&plain->rows);
        batch.agents[0] = batch.agents[1] = "no_such_agent";
        assert_same_batch_result(playing_play(&playing, batch), &expected);
    }
    playing_close(&playing);
}

TEST(sides_take_turns_to_move_first)
{
    struct playing playing;
    playing_open(&playing);
    const struct batch_result *result =
        playing_play(&playing, playing_batch(&playing, "script:players=001,leads===+,scored=true",
                                             "quitter", "random", 3));
    assert_int_equal(playing_row(result, 0).result, 1);
    assert_int_equal(playing_row(result, 1).result, -1);
    assert_string_equal(playing_row(result, 1).moves, "m1 m2 m3");
    assert_near(playing_row(result, 1).points[1], 11, 0);
    const struct tally *played = &result->played;
    assert_near(mean_of(played, MEASURE_POINTS, 0), 32.0 / 3, 1e-9);
    assert_near(mean_of(played, MEASURE_CHOICES, 0), 5.0 / 3, 1e-9);
    assert_near(mean_of(played, MEASURE_NODES, 0), 5, 1e-9);
    assert_near(mean_of(played, MEASURE_PLAYOUTS, 0), 25.0 / 3, 1e-9);
    assert_near(mean_of(played, MEASURE_NODES, 1), 0, 0);
    assert_near(mean_of(played, "total", SIDE_NONE), 3, 0);
    assert_near(mean_of(played, "made", 1), 4.0 / 3, 1e-9);
    assert_near(mean_of(played, "seat", 0), 1.0 / 3, 1e-9);
    assert_true(isnan(mean_of(played, "seat", 1)));
    uint64_t lengths = tally_key(MEASURE_LENGTH, SIDE_NONE);
    assert_int_equal(tally_find(played, tally_bin_key(lengths, 3)).count, 3);
    playing_close(&playing);
}

TEST(fingerprints_tell_repeated_trials_from_varied_ones)
{
    struct playing playing;
    playing_open(&playing);
    for (int varied = 0; varied < 2; varied++) {
        const char *agent = varied ? "random" : "quitter";
        struct batch batch = playing_batch(&playing, "connect4", agent, agent, 150);
        int64_t distinct = 0;
        int64_t total = 0;
        for (struct tally_walk walk = tally_walk(&playing_play(&playing, batch)->played);
             tally_next(&walk);) {
            if (tally_key_split(walk.entry.key).name == tally_key(MEASURE_FINGERPRINT, SIDE_NONE)) {
                distinct++;
                total += walk.entry.sums.count;
            }
        }
        assert_int_equal(distinct, varied ? FINGERPRINTED_TRIALS : 1);
        assert_int_equal(total, FINGERPRINTED_TRIALS);
    }
    playing_close(&playing);
}

TEST(the_cap_draws_only_a_game_that_goes_on)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 4;
    const struct batch_result *ended =
        playing_play(&playing, playing_batch(&playing, "script", "random", "random", 2));
    assert_int_equal(ended->outcomes.capped, 0);
    const struct batch_result *capped =
        playing_play(&playing, playing_batch(&playing, "pig", "random", "dice", 2));
    assert_int_equal(capped->outcomes.capped, 2);
    assert_int_equal(playing_row(capped, 1).length, 4);
    assert_int_equal(playing_row(capped, 1).result, 0);
    playing_close(&playing);
}

TEST(who_resigns_or_forfeits_loses)
{
    struct playing playing;
    playing_open(&playing);
    const struct batch_result *resigned =
        playing_play(&playing, playing_batch(&playing, "mnk", "random", "quitter:at=1", 2));
    assert_int_equal(playing_row(resigned, 1).end, END_RESIGNED);
    assert_int_equal(playing_row(resigned, 1).length, 0);
    assert_int_equal(resigned->outcomes.pairs[2][2], 1);
    assert_int_equal(resigned->outcomes.forfeits[1], 0);
    const struct batch_result *crashed =
        playing_play(&playing, playing_batch(&playing, "mnk", "quitter:at=2,end=5", "random", 2));
    assert_int_equal(playing_row(crashed, 1).end, END_CRASH);
    assert_int_equal(playing_row(crashed, 1).length, 3);
    assert_string_equal(playing_row(crashed, 1).reason, "it had enough");
    assert_int_equal(crashed->outcomes.forfeits[0], 2);
    playing_close(&playing);
}

TEST(a_failure_names_its_cause_and_the_moves)
{
    struct playing playing;
    playing_open(&playing);
    struct batch batch = playing_batch(&playing, "script:fails=3", "random", "random", 2);
    const struct batch_result *failed = playing_play(&playing, batch);
    assert_int_equal(failed->count, 0);
    assert_string_equal(failed->failure, "move 3 went wrong; the moves were: m1 m2 m3");
    batch.first = 1000;
    batch.count = 50;
    batch.measured = false;
    batch.keep = KEEP_SUMMARY;
    assert_string_equal(playing_play(&playing, batch)->failure, failed->failure);
    batch = playing_batch(&playing, "script:leads=+", "random", "random", 2);
    assert_contains(playing_play(&playing, batch)->failure, "a lead is missing");
    batch = playing_batch(&playing, "script", "random", "random", 2);
    batch.agents[1] = "no_such_agent";
    assert_contains(playing_play(&playing, batch)->failure, "no_such_agent");
    playing_close(&playing);
}

static bool count_down(void *pulses)
{
    return --*(int *)pulses > 0;
}

TEST(a_stop_leaves_no_trace_of_the_trial_that_it_cuts)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 100;
    for (int i = 0; i < 2 * COUNT_OF(pairings); i++) {
        int pulses = 4;
        int64_t current = -1;
        struct budget budget = {.pulse = count_down, .context = &pulses};
        struct batch batch = batch_of(&playing, i / 2, MAX_TRIALS);
        batch.measured = i % 2;
        batch.keep = KEEP_TRIALS;
        playing.shift = (struct shift){.budget = &budget, .current_trial = &current};
        const struct batch_result *stopped = playing_play(&playing, batch);
        assert_int_equal(current, stopped->count);
        playing.shift = (struct shift){0};
        batch.count = stopped->count;
        assert_same_batch_result(stopped, playing_play(&playing, batch));
    }
    playing_close(&playing);
}

TEST(a_past_deadline_still_allows_one_trial)
{
    struct playing playing;
    playing_open(&playing);
    playing.shift.deadline = clock_now() - 1;
    assert_int_equal(playing_play(&playing, batch_of(&playing, 0, 100))->count, 1);
    playing.shift.deadline = clock_now() + 0.002;
    struct batch batch = playing_batch(&playing, "mnk", "random", "random", MAX_TRIALS);
    batch.measured = false;
    assert_true(playing_play(&playing, batch)->count > 0);
    playing_close(&playing);
}

TEST(agents_stay_open_but_idle_processes_do_not)
{
    struct playing playing;
    playing_open(&playing);
    scripted_agents_opened = 0;
    const char *outside = "quitter:outside=true";
    struct batch self_play = playing_batch(&playing, "script", outside, outside, 3);
    playing_play(&playing, self_play);
    const struct batch_result *result = playing_play(&playing, self_play);
    assert_int_equal(scripted_agents_opened, 2);
    assert_near(result->cpu[1], 6, 0);
    assert_true(result->cpu_seconds >= 12);
    playing_play(&playing, playing_batch(&playing, "script", "quitter", outside, 1));
    assert_int_equal(scripted_agents_opened, 3);
    assert_int_equal(scripted_agents_open, 2);
    batch_runner_rest(playing.runner);
    assert_int_equal(scripted_agents_open, 1);
    for (int i = 1; i < 20; i++) {
        const char *game = pool_format(&playing.registry.pool, "connect4:width=%d", i % 12 + 1);
        result = playing_play(&playing, playing_batch(&playing, game, "quitter", "quitter", 1));
        assert_int_equal(result->count, 1);
    }
    playing_close(&playing);
    assert_int_equal(scripted_agents_open, 0);
}

TEST(a_puzzle_is_the_same_for_every_agent)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 200;
    struct batch batch = playing_batch(&playing, "slide:width=2,height=2", "random", NULL, 10);
    const struct batch_result *random = playing_play(&playing, batch);
    batch = playing_batch(&playing, "slide:width=2,height=2", "quitter:at=1", NULL, 10);
    batch.stream++;
    const struct batch_result *quitter = playing_play(&playing, batch);
    for (int i = 0; i < 10; i++) {
        const char *set_up = playing_row(quitter, i).moves;
        assert_true(strlen(set_up) > 0);
        assert_memory_equal(set_up, playing_row(random, i).moves, strlen(set_up));
        assert_int_equal(playing_row(random, i).swings, -1);
    }
    assert_int_equal(tally_find(&random->played, tally_key(MEASURE_SOLVED_LENGTH, SIDE_NONE)).count,
                     random->outcomes.results[0][2]);
    assert_true(random->outcomes.results[0][2] > 0);
    playing_close(&playing);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_result_depends_on_the_batches),
        cmocka_unit_test(the_fast_paths_make_the_moves_of_random),
        cmocka_unit_test(measuring_changes_no_play_and_a_redo_measures_the_same),
        cmocka_unit_test(sides_take_turns_to_move_first),
        cmocka_unit_test(fingerprints_tell_repeated_trials_from_varied_ones),
        cmocka_unit_test(the_cap_draws_only_a_game_that_goes_on),
        cmocka_unit_test(who_resigns_or_forfeits_loses),
        cmocka_unit_test(a_failure_names_its_cause_and_the_moves),
        cmocka_unit_test(a_stop_leaves_no_trace_of_the_trial_that_it_cuts),
        cmocka_unit_test(a_past_deadline_still_allows_one_trial),
        cmocka_unit_test(agents_stay_open_but_idle_processes_do_not),
        cmocka_unit_test(a_puzzle_is_the_same_for_every_agent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
