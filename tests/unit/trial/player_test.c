#include "base/clock.h"
#include "tests/support/playing.h"
#include "tests/support/scripted.h"
#include "tourney/measures.h"

#include <math.h>
#include <string.h>

static const struct pairing {
    const char *game, *first, *second;
} pairings[] = {
    {"connect4", "random", "uct:playouts=8"}, {"reversi:size=4", "greedy", "random"},
    {"pig:target=20", "random", "random"},    {"kalah", "random", "random"},
    {"hex:size=4,swap=true", "dice", "dice"}, {"slide", "random", NULL},
};

static struct task task_of(struct playing *playing, int index, int64_t count)
{
    struct pairing pairing = pairings[index];
    return playing_task(playing, pairing.game, pairing.first, pairing.second, count);
}

static void assert_same_bytes(struct bytes a, struct bytes b)
{
    assert_int_equal(a.size, b.size);
    if (a.size)
        assert_memory_equal(a.data, b.data, a.size);
}

static void assert_same_harvest(const struct harvest *a, const struct harvest *b)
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
        struct task task = task_of(&playing, i, 120);
        const struct harvest *whole = playing_play(&playing, task);
        struct harvest joined = {0};
        for (int size = 1; task.first < 120; task.first += size++) {
            task.count = size;
            const struct harvest *part = playing_play(&playing, task);
            outcomes_merge(&joined.outcomes, &part->outcomes, task.first, *task.agents[1] ? 2 : 1);
            tally_merge(&joined.played, &part->played);
            tally_merge(&joined.measured, &part->measured);
            bytes_put(&joined.rows, part->rows.data, part->rows.size);
            playing_play(&playing, task_of(&playing, size % COUNT_OF(pairings), 1));
        }
        assert_int_equal(whole->count, 120);
        assert_same_harvest(whole, &joined);
        harvest_free(&joined);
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
        struct task fast = playing_task(&playing, games[i], "random", alone ? NULL : "random", 131);
        struct task plain = playing_task(&playing, games[i], "dice", alone ? NULL : "dice", 131);
        fast.measured = plain.measured = false;
        assert_same_harvest(playing_play(&playing, fast), playing_play(&playing, plain));
        fast.keep = plain.keep = KEEP_TRIALS;
        fast.first = plain.first = 91;
        fast.count = plain.count = 1000 + i;
        assert_same_harvest(playing_play(&playing, fast), playing_play(&playing, plain));
    }
    playing_close(&playing);
}

TEST(measuring_changes_no_play_and_a_redo_measures_the_same)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 30;
    for (int i = 0; i < COUNT_OF(pairings); i++) {
        struct task task = task_of(&playing, i, 20);
        const struct harvest *measured = playing_play(&playing, task);
        task.measured = false;
        const struct harvest *plain = playing_play(&playing, task);
        assert_same_bytes(plain->played.packed, measured->played.packed);
        assert_int_equal(plain->measured.packed.size, 0);
        assert_int_equal(playing_row(plain, 0).swings, -1);

        struct harvest expected = {.rows = measured->rows, .measured = measured->measured};
        task.measured = task.redo = true;
        assert_same_harvest(playing_play(&playing, task), &expected);
        task.stored_rows = reader_over(&plain->rows);
        task.agents[0] = task.agents[1] = "no_such_agent";
        assert_same_harvest(playing_play(&playing, task), &expected);
    }
    playing_close(&playing);
}

TEST(sides_take_turns_to_move_first)
{
    struct playing playing;
    playing_open(&playing);
    const struct harvest *harvest =
        playing_play(&playing, playing_task(&playing, "script:players=001,leads===+,scored=true",
                                            "quitter", "random", 3));
    assert_int_equal(playing_row(harvest, 0).result, 1);
    assert_int_equal(playing_row(harvest, 1).result, -1);
    assert_string_equal(playing_row(harvest, 1).moves, "m1 m2 m3");
    assert_near(playing_row(harvest, 1).points[1], 11, 0);
    const struct tally *played = &harvest->played;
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
        struct task task = playing_task(&playing, "connect4", agent, agent, 150);
        int64_t distinct = 0;
        int64_t total = 0;
        for (struct tally_walk walk = tally_walk(&playing_play(&playing, task)->played);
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
    const struct harvest *ended =
        playing_play(&playing, playing_task(&playing, "script", "random", "random", 2));
    assert_int_equal(ended->outcomes.capped, 0);
    const struct harvest *capped =
        playing_play(&playing, playing_task(&playing, "pig", "random", "dice", 2));
    assert_int_equal(capped->outcomes.capped, 2);
    assert_int_equal(playing_row(capped, 1).length, 4);
    assert_int_equal(playing_row(capped, 1).result, 0);
    playing_close(&playing);
}

TEST(who_resigns_or_forfeits_loses)
{
    struct playing playing;
    playing_open(&playing);
    const struct harvest *resigned =
        playing_play(&playing, playing_task(&playing, "mnk", "random", "quitter:at=1", 2));
    assert_int_equal(playing_row(resigned, 1).end, END_RESIGNED);
    assert_int_equal(playing_row(resigned, 1).length, 0);
    assert_int_equal(resigned->outcomes.pairs[2][2], 1);
    assert_int_equal(resigned->outcomes.forfeits[1], 0);
    const struct harvest *crashed =
        playing_play(&playing, playing_task(&playing, "mnk", "quitter:at=2,end=5", "random", 2));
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
    struct task task = playing_task(&playing, "script:fails=3", "random", "random", 2);
    const struct harvest *failed = playing_play(&playing, task);
    assert_int_equal(failed->count, 0);
    assert_string_equal(failed->failure, "move 3 went wrong; the moves were: m1 m2 m3");
    task.first = 1000;
    task.count = 50;
    task.measured = false;
    task.keep = KEEP_SUMMARY;
    assert_string_equal(playing_play(&playing, task)->failure, failed->failure);
    task = playing_task(&playing, "script:leads=+", "random", "random", 2);
    assert_contains(playing_play(&playing, task)->failure, "a lead is missing");
    task = playing_task(&playing, "script", "random", "random", 2);
    task.agents[1] = "no_such_agent";
    assert_contains(playing_play(&playing, task)->failure, "no_such_agent");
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
        struct task task = task_of(&playing, i / 2, MAX_TRIALS);
        task.measured = i % 2;
        task.keep = KEEP_TRIALS;
        playing.shift = (struct shift){.budget = &budget, .current_trial = &current};
        const struct harvest *stopped = playing_play(&playing, task);
        assert_int_equal(current, stopped->count);
        playing.shift = (struct shift){0};
        task.count = stopped->count;
        assert_same_harvest(stopped, playing_play(&playing, task));
    }
    playing_close(&playing);
}

TEST(a_past_deadline_still_allows_one_trial)
{
    struct playing playing;
    playing_open(&playing);
    playing.shift.deadline = clock_now() - 1;
    assert_int_equal(playing_play(&playing, task_of(&playing, 0, 100))->count, 1);
    playing.shift.deadline = clock_now() + 0.002;
    struct task task = playing_task(&playing, "mnk", "random", "random", MAX_TRIALS);
    task.measured = false;
    assert_true(playing_play(&playing, task)->count > 0);
    playing_close(&playing);
}

TEST(agents_stay_open_but_idle_processes_do_not)
{
    struct playing playing;
    playing_open(&playing);
    scripted_agents_opened = 0;
    const char *outside = "quitter:outside=true";
    struct task self_play = playing_task(&playing, "script", outside, outside, 3);
    playing_play(&playing, self_play);
    const struct harvest *harvest = playing_play(&playing, self_play);
    assert_int_equal(scripted_agents_opened, 2);
    assert_near(harvest->cpu[1], 6, 0);
    assert_true(harvest->cpu_seconds >= 12);
    playing_play(&playing, playing_task(&playing, "script", "quitter", outside, 1));
    assert_int_equal(scripted_agents_opened, 3);
    assert_int_equal(scripted_agents_open, 2);
    player_rest(playing.player);
    assert_int_equal(scripted_agents_open, 1);
    for (int i = 1; i < 20; i++) {
        const char *game = pool_format(&playing.registry.pool, "connect4:width=%d", i % 12 + 1);
        harvest = playing_play(&playing, playing_task(&playing, game, "quitter", "quitter", 1));
        assert_int_equal(harvest->count, 1);
    }
    playing_close(&playing);
    assert_int_equal(scripted_agents_open, 0);
}

TEST(a_puzzle_is_the_same_for_every_agent)
{
    struct playing playing;
    playing_open(&playing);
    playing.settings.max_plies = 200;
    struct task task = playing_task(&playing, "slide:width=2,height=2", "random", NULL, 10);
    const struct harvest *random = playing_play(&playing, task);
    task = playing_task(&playing, "slide:width=2,height=2", "quitter:at=1", NULL, 10);
    task.stream++;
    const struct harvest *quitter = playing_play(&playing, task);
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
