/* Time controls, the text of notes and of `info`, and the comparison of hosts. */
#include "engines/external/info.h"
#include "engines/play/move_note.h"
#include "engines/play/time_control.h"
#include "results/analysis/hosts.h"
#include "tests/support/testing.h"

#include <math.h>
#include <string.h>

static void random_text(struct rng *rng, const char *const *pieces, int count, struct bytes *out)
{
    out->size = 0;
    for (uint32_t left = rng_below(rng, 9); left > 0; left--)
        bytes_printf(out, "%s", pieces[rng_below(rng, (uint32_t)count)]);
    bytes_text(out);
}

TEST(any_time_control_that_is_read_reads_back_from_its_text)
{
    static const char *const pieces[] = {"1", "40", "0", ".", "5", "/", "+", ":", " ", "-", "e9"};
    struct rng rng = rng_seeded(1);
    struct bytes text = {0};
    struct error error;
    int read = 0;
    for (int i = 0; i < 20000; i++) {
        struct time_control control, again;
        char canonical[TIME_CONTROL_TEXT_SIZE];
        random_text(&rng, pieces, COUNT_OF(pieces), &text);
        if (!time_control_parse(&control, bytes_text(&text), &error))
            continue;
        read++;
        require_ok(time_control_parse(&again, time_control_text(&control, canonical), &error),
                   error);
        assert_true(again.seconds == control.seconds && again.increment == control.increment &&
                    again.moves == control.moves && time_control_at_start(&control) > 0);
    }
    assert_in_range(read, 1000, 19000);
    bytes_free(&text);
}

TEST(an_agent_that_spends_its_share_never_runs_out)
{
    static const struct time_control controls[] = {{10}, {10, 0, 0.1}, {60, 40}, {1, 1}, {0, 0, 1}};
    for (const struct time_control *control = controls; control < controls + 5; control++) {
        double left = time_control_at_start(control);
        for (int made = 0; made < 500; made++) {
            double share = seat_clock_share(time_control_show(control, left, made));
            assert_true(share > 0 && share < left);
            left = time_control_after(control, left - share, made + 1);
        }
    }
}

TEST(notes_read_back_and_any_text_is_safe_to_read)
{
    static const char *const pieces[] = {"/", " ", "-", "M", "cp", "1e99", "7", "nan", "0.5"};
    struct rng rng = rng_seeded(2);
    struct bytes searches = {0};
    struct bytes times = {0};
    struct move_note notes[5], again[5];
    for (int round = 0; round < 3000; round++) {
        for (int i = 0; i < 5; i++) {
            struct engine_score score = {rng_below(&rng, 4), (int)rng_below(&rng, 2001) - 1000};
            score.amount = score.unit == ENGINE_SCORE_NONE ? 0 : score.amount;
            notes[i] = (struct move_note){0};
            if (rng_below(&rng, 4))
                notes[i] = (struct move_note){true,
                                              0,
                                              score,
                                              (int)rng_below(&rng, 99),
                                              (int64_t)(rng_next(&rng) >> 20),
                                              rng_below(&rng, 1 << 30)};
        }
        searches.size = times.size = 0;
        move_notes_print(notes, 5, "", &searches, &times);
        move_notes_parse(again, 5, (struct note_texts){bytes_text(&searches), bytes_text(&times)});
        for (int i = 0; i < 5; i++)
            assert_true(
                again[i].is_chosen == notes[i].is_chosen && again[i].depth == notes[i].depth &&
                again[i].score.unit == notes[i].score.unit &&
                again[i].score.amount == notes[i].score.amount &&
                again[i].nodes == notes[i].nodes && again[i].microseconds == notes[i].microseconds);
        random_text(&rng, pieces, COUNT_OF(pieces), &searches);
        move_notes_parse(again, 5,
                         (struct note_texts){bytes_text(&searches), bytes_text(&searches)});
        assert_false(fabs(engine_score_value(again[0].score)) > 1);
    }
    move_notes_parse(again, 2, (struct note_texts){"1cp/2/3/4,5/x M2/1/9"});
    assert_true(again[0].visits_at == 8 && again[1].visits_at == 0);
    int32_t visits[3];
    assert_true(move_visits_parse("4,5/x", 2, visits) && visits[0] == 4 && visits[1] == 5);
    assert_false(move_visits_parse("4,5 6", 3, visits) || move_visits_parse("4,5", 1, visits));
    assert_true(again[0].nodes == 3 && again[1].nodes == 9);
    assert_near(engine_score_value((struct engine_score){ENGINE_SCORE_CENTIPAWNS, 400}), 9.0 / 11,
                1e-12);
    bytes_free(&searches);
    bytes_free(&times);
}

TEST(the_last_exact_score_of_the_best_line_counts)
{
    static const char *const pieces[] = {" score",   " cp", " mate", " nodes",
                                         " depth",   " -5", " 9e9",  " 99999999999999999999",
                                         " multipv", " 2"};
    char lines[][80] = {"depth 1 score cp 900 upperbound nodes 1", "depth 2 score mate -4 pv e2e4",
                        "depth 2 multipv 2 score cp 1 nodes 20", "depth 3 score cp 7 lowerbound",
                        "depth 4 currmove e2e4 nodes 30 string score cp 5 nodes 6"};
    struct choice choice = {0};
    struct search_info info = {&choice};
    search_info_read(&info, lines[0]);
    assert_int_equal(choice.score.amount, 900);
    for (int i = 1; i < COUNT_OF(lines); i++)
        search_info_read(&info, lines[i]);
    assert_true(choice.score.unit == ENGINE_SCORE_MATE && choice.score.amount == -4);
    assert_true(choice.depth == 2 && choice.nodes == 30);
    struct rng rng = rng_seeded(3);
    struct bytes text = {0};
    for (int i = 0; i < 20000; i++) {
        random_text(&rng, pieces, COUNT_OF(pieces), &text);
        search_info_read(&info, (char *)text.data);
        assert_true((choice.nodes == 30 || choice.nodes == 2) && choice.depth == 2);
    }
    bytes_free(&text);
}

/* Four hosts play 150 pairs each, whose two trials end alike half the time. The last host is half
 * as fast, and side 0 loses that share of its trials there besides. Returns those that are marked.
 */
static unsigned marked_hosts(struct rng *rng, uint32_t spoilt_percent)
{
    static const char *const names[] = {"a", "b", "c", "d"};
    struct recipe recipe = {.identity = "x"};
    struct experiment experiment;
    struct host_tallies tallies = {0};
    experiment_open(&experiment);
    experiment_add_variant(&experiment, (struct listing){.recipe = &recipe});
    experiment_add_match(&experiment, (struct match){.seats = 2, .played = {&recipe, &recipe}});
    struct match *match = &experiment.matches[0];
    int result = 0;
    for (int trial = 0; trial < 1200; trial++) {
        int host = trial / 2 % 4;
        result = trial % 2 && rng_below(rng, 2) ? result : (int)rng_below(rng, 3);
        int seen = host == 3 && rng_below(rng, 100) < spoilt_percent ? 0 : result;
        outcomes_add(&match->progress.outcomes, (struct trial_outcome){trial, 2, seen - 1});
        struct host_tally tally = {
            names[host],
            match->id,
            {[HOST_TRIALS] = 1, [HOST_NODES] = host == 3 ? 1 : 2, [HOST_MICROSECONDS] = 1}};
        tally.counts[HOST_RESULTS + 3 * (trial % 2) + seen] = 1;
        host_tallies_add(&tallies, tally);
    }
    struct selection selection = {&experiment, (int[]){0}, 1};
    struct host_summaries hosts = hosts_compare(&selection, &tallies, &experiment.pool);
    assert_near(hosts.items[3].speed, 4.0 / 7, 1e-9);
    unsigned marked = 0;
    for (int i = 0; i < hosts.count; i++)
        marked |= (unsigned)hosts.items[i].differs << i;
    host_tallies_free(&tallies);
    experiment_close(&experiment);
    return marked;
}

TEST(a_host_that_differs_is_marked_alone_and_equal_ones_seldom)
{
    struct rng rng = rng_seeded(4);
    int false_alarms = 0;
    int found = 0;
    for (int i = 0; i < 1000; i++) {
        false_alarms += marked_hosts(&rng, 0) != 0;
        found += i < 200 && marked_hosts(&rng, 40) == 8;
    }
    assert_in_range(false_alarms, 1, 15);
    assert_in_range(found, 190, 200);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_time_control_that_is_read_reads_back_from_its_text),
        cmocka_unit_test(an_agent_that_spends_its_share_never_runs_out),
        cmocka_unit_test(notes_read_back_and_any_text_is_safe_to_read),
        cmocka_unit_test(the_last_exact_score_of_the_best_line_counts),
        cmocka_unit_test(a_host_that_differs_is_marked_alone_and_equal_ones_seldom),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
