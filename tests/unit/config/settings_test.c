#include "tests/support/planning.h"

#include <string.h>

#define REST "\ngames = (\"toy\"); agents = (\"mock\", \"random\");"

TEST(the_defaults_are_those_of_the_manual)
{
    struct planned *planned = planned_config(REST);
    const struct settings *settings = &planned->plan.settings;
    assert_string_equal(planned->plan.name, "test");
    assert_string_equal(planned->notices, "");
    assert_int_equal(settings->seed, 1);
    assert_int_equal(settings->max_plies, 2500);
    assert_int_equal(settings->measured, 1000);
    assert_int_equal(settings->keep, KEEP_TRIALS);
    assert_int_equal(settings->stop.kind, STOP_NEVER);
    assert_int_equal(planned->plan.matches[0].target, 100);
}

TEST(every_setting_is_read)
{
    const struct experiment *plan =
        &planned_config("name = \"N\"; seed = 7; trials = 20; opening_plies = 2; max_plies = 9;"
                        "measured = \"all\"; keep = \"moves\";"
                        "referee = {playouts = 8; margin = 0; clarity = true;};"
                        "games = \"connect4\"; agents = (\"mock\", \"random\");")
             ->plan;
    assert_string_equal(plan->name, "N");
    assert_int_equal(plan->settings.seed, 7);
    assert_int_equal(plan->matches[0].target, 20);
    assert_int_equal(plan->settings.opening_plies, 2);
    assert_int_equal(plan->settings.max_plies, 9);
    assert_int_equal(plan->settings.measured, MEASURED_ALL);
    assert_int_equal(plan->settings.keep, KEEP_MOVES);
    assert_int_equal(plan->settings.referee.playouts, 8);
    assert_near(plan->settings.referee.margin, 0, 0);
    assert_true(plan->settings.referee.clarity);
}

TEST(an_odd_count_of_trials_is_rounded_up_with_a_notice)
{
    struct planned *planned = planned_config("\ntrials = 5;" REST);
    assert_int_equal(planned->plan.matches[0].target, 6);
    assert_contains(planned->notices, "test.cfg:2: notice: ");
    assert_contains(planned->notices, "5 is rounded up to 6");
}

TEST(stop_takes_a_precision_or_an_sprt)
{
    struct stop_rule rule =
        planned_config("trials = 50; stop = {precision = 0.01;};" REST)->plan.settings.stop;
    assert_int_equal(rule.kind, STOP_PRECISION);
    assert_near(rule.precision, 0.01, 0);
    rule = planned_config("trials = 50; stop = {sprt = {elo0 = -1; elo1 = 300; beta = 0.1}};" REST)
               ->plan.settings.stop;
    assert_int_equal(rule.kind, STOP_SPRT);
    assert_true(rule.elo0 == -1 && rule.elo1 == 300 && rule.alpha == 0.05 && rule.beta == 0.1);
    assert_false(rule.normalized);
    assert_true(
        planned_config("trials = 2; stop = {sprt = {elo0=0; elo1=5; model=\"normalized\"}}" REST)
            ->plan.settings.stop.normalized);
    assert_true(
        planned_config("trials = 2; stop = {sprt = {elo0=0; elo1=5}; model=\"normalized\"}" REST)
            ->plan.settings.stop.normalized);
}

TEST(design_defaults_to_self_play_and_measuring_all)
{
    struct planned *planned =
        planned_config("design = {score_first = [0.45, 0.55]; DurationMoves = [10, 20.5];};" REST);
    const struct stop_rule *rule = &planned->plan.settings.stop;
    assert_string_equal(planned_pairs(planned), "mock/mock|random/random");
    assert_int_equal(planned->plan.settings.measured, MEASURED_ALL);
    assert_int_equal(rule->kind, STOP_DESIGN);
    assert_int_equal(rule->band_count, 2);
    assert_string_equal(rule->bands[1].measure, "DurationMoves");
    assert_true(rule->bands[1].low == 10 && rule->bands[1].high == 20.5);
    planned = planned_config(
        "measured = 10; pairing = \"round_robin\"; design = {score_first = [0, 0.5];};" REST);
    assert_string_equal(planned_pairs(planned), "mock/random");
    assert_int_equal(planned->plan.settings.measured, 10);
}

TEST(settings_that_make_no_sense_are_refused)
{
    static const struct {
        const char *text, *cause;
    } cases[] = {
        {"trials = 0;", "from 1 to"},
        {"opening_plies = 9; max_plies = 9;", "below max_plies"},
        {"measured = \"most\";", "or \"all\""},
        {"keep = \"move\";", "did you mean \"moves\"?"},
        {"referee = 5;", "must be a group"},
        {"referee = {playout = 5;};", "did you mean \"playouts\"?"},
        {"referee = {margin = 15;};", "from 0 to 1"},
        {"referee = {clarity = 1;};", "true or false"},
        {"plugins = [\"absent.so\"];", "cannot read"},
        {"openings = \"absent.txt\";", "cannot read"},
        {"stop = {precision = 0.01;};", "stop needs trials"},
        {"stop = {};", "either precision or sprt"},
        {"stop = {precision = 0;};", "above 0"},
        {"stop = {precision = 0.1; model = \"logistic\"};", "belongs to sprt"},
        {"stop = {sprt = {elo0 = 0;};};", "both elo0 and elo1"},
        {"stop = {sprt = {elo0 = 5; elo1 = 5;};};", "above elo0"},
        {"stop = {sprt = {elo0 = 0; elo1 = 5; alpha = 5;};};", "below 0.5"},
        {"stop = {sprt = {elo0 = 0; elo1 = 201; model = \"normalized\";};};", "-200 to 200"},
        {"stop = {sprt = {elo0 = 0; elo1 = 1; model = \"normalised\";};};", "did you mean"},
        {"design = {};", "1 to 16 bands"},
        {"design = {score_first = [0,45, 0,55];};", "two numbers"},
        {"design = {score_first = [0.6, 0.4];};", "lower number"},
        {"trials = 2; stop = {precision = 0.1}; design = {score_first = [0, 1]};", "keep one"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        snprintf(text, sizeof text, "%s" REST, cases[i].text);
        planned_refusal(text, 1, cases[i].cause);
    }
}

TEST(openings_are_found_beside_the_config_and_checked_on_every_variant)
{
    testing_scratch_file("book.txt", "4 4\n\n1 7\n");
    struct planned *planned = planned_config(
        "openings = \"book.txt\"; games = \"connect4\"; agents = (\"mock\", \"random\");");
    const struct input *book =
        inputs_find(&planned->registry.inputs, planned->plan.settings.openings);
    require(book, "the openings are not among the inputs");
    assert_string_equal(book->content, "4 4\n\n1 7\n");
    planned = planned_start();
    assert_false(planned_try(planned, "openings = \"book.txt\"; agents = (\"mock\", \"random\");"
                                      "games = {game = \"connect4\"; width = [7, 6];};"));
    assert_contains(planned->error.message, "book.txt:3: on connect4:width=6");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_defaults_are_those_of_the_manual),
        cmocka_unit_test(every_setting_is_read),
        cmocka_unit_test(an_odd_count_of_trials_is_rounded_up_with_a_notice),
        cmocka_unit_test(stop_takes_a_precision_or_an_sprt),
        cmocka_unit_test(design_defaults_to_self_play_and_measuring_all),
        cmocka_unit_test(settings_that_make_no_sense_are_refused),
        cmocka_unit_test(openings_are_found_beside_the_config_and_checked_on_every_variant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
