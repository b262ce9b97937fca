#include "tests/support/planning.h"

#include <string.h>

#define AGENTS "\nagents = (\"mock\", \"random\");"

static const char *with_toy(const char *settings)
{
    static char text[512];
    snprintf(text, sizeof text, "games = {game = \"toy\"; %s};" AGENTS, settings);
    return text;
}

static const char *toy_labels(const char *settings)
{
    return planned_labels(planned_config(with_toy(settings)), ENGINE_GAME);
}

TEST(arrays_multiply_with_the_last_changing_fastest)
{
    assert_string_equal(toy_labels("height = [1, 2]; width = [3, 4]; komi = 1;"),
                        "toy width=3 height=1|toy width=4 height=1|"
                        "toy width=3 height=2|toy width=4 height=2");
    assert_string_equal(toy_labels("komi = [1, 2.5, 3L, 1e1];"),
                        "toy komi=1|toy komi=2.5|toy komi=3|toy komi=10");
}

TEST(ranges_do_not_drift)
{
    assert_string_equal(toy_labels("komi = {from = 0.7; to = 1.0; step = 0.1;};"),
                        "toy komi=0.7|toy komi=0.8|toy komi=0.9|toy komi=1");
    assert_string_equal(toy_labels("komi = {from = 0.3; to = -0.15; step = -0.1;};"),
                        "toy komi=0.3|toy komi=0.2|toy komi=0.1|toy komi=0|toy komi=-0.1");
    assert_string_equal(toy_labels("komi = {from = 0.1; to = 2.7; times = 3;};"),
                        "toy komi=0.1|toy komi=0.3|toy komi=0.9|toy komi=2.7");
    assert_string_equal(toy_labels("width = {from = 1000; to = 1; times = 0.1;};"),
                        "toy width=1000|toy width=100|toy width=10|toy width=1");
    assert_string_equal(toy_labels("width = {from = 100; to = 400; times = 1.5;};"),
                        "toy width=100|toy width=150|toy width=225|toy width=338");
}

TEST(a_long_range_gives_the_decimals_that_one_would_write)
{
    const struct experiment *plan =
        &planned_config(with_toy("komi = {from = -3; to = 3; step = 0.01;};"))->plan;
    assert_int_equal(plan->variant_count, 601);
    for (int i = 0; i < plan->variant_count; i++) {
        char expected[16];
        snprintf(expected, sizeof expected, "%g", (i - 300) / 100.0);
        assert_string_equal(recipe_value(plan->variants[i].recipe, "komi")->text, expected);
    }
}

TEST(together_sweeps_in_step)
{
    assert_string_equal(
        toy_labels("width = [5, 7]; komi = [1, 2]; height = {from = 1; to = 2; step = 1};"
                   "together = [\"height\", \"width\"];"),
        "toy width=5 height=1 komi=1|toy width=5 height=1 komi=2|"
        "toy width=7 height=2 komi=1|toy width=7 height=2 komi=2");
    assert_string_equal(toy_labels("width = [5, 7]; komi = [1, 2]; height = [1, 2];"
                                   "together = ([\"komi\", \"height\"], [\"width\", \"height\"]);"),
                        "toy width=5 height=1 komi=1|toy width=7 height=2 komi=2");
}

TEST(decimal_commas_are_not_taken_for_sweeps)
{
    planned_refusal(with_toy("komi = [0,7];"), 1, "write 0.7 for one number");
    planned_refusal(with_toy("komi = [0,5,0,7];"), 1, "decimal commas");
    planned_refusal(with_toy("komi = [1,5, 2,5];"), 1, "decimal commas");
    assert_string_equal(toy_labels("komi = [0, 7];"), "toy komi=0|toy komi=7");
    assert_int_equal(planned_config(with_toy("komi = [0,1,2,3];"))->plan.variant_count, 4);
    assert_int_equal(planned_config(with_toy("komi = [0.5,1];"))->plan.variant_count, 2);
}

TEST(a_faulty_sweep_is_refused)
{
    planned_refusal(with_toy("\nwidht = 3;"), 2, "no parameter \"widht\"; did you mean \"width\"?");
    planned_refusal(with_toy("togther = 3;"), 1, "did you mean \"together\"?");
    planned_refusal(with_toy("width = [3,\n0];"), 2, "from 1 to 1000, not \"0\"");
    planned_refusal(with_toy("width = [];"), 1, "sweeps nothing");
    planned_refusal(with_toy("width = [[1]];"), 1, "not a list");
    planned_refusal(with_toy("width = {from = 1; to = 2;};"), 1, "either step or times");
    planned_refusal(with_toy("width = {from = 1; to = 2; steps = 1};"), 1, "did you mean");
    planned_refusal(with_toy("width = {from = 1; to = 2; step = 0};"), 1, "never leads");
    planned_refusal(with_toy("width = {from = 2; to = 1; step = 1};"), 1, "never leads");
    planned_refusal(with_toy("width = {from = 1; to = 2; times = 1};"), 1, "never leads");
    planned_refusal(with_toy("width = {from = 0; to = 2; times = 2};"), 1, "never leads");
    planned_refusal(with_toy("width = {from = 1; to = 2; step = 0.5};"), 1, "not \"1.5\"");
    planned_refusal(with_toy("komi = {from = 0; to = 1; step = 1e-300};"), 1, "15 digits");
    planned_refusal(with_toy("width = [1, 2]; together = [\"width\", \"height\"];"), 1,
                    "does not sweep");
    planned_refusal(with_toy("width = [1, 2]; height = [1]; together = [\"width\", \"height\"];"),
                    1, "width has 2 values and height has 1");
    planned_refusal("games = {game = \"toy:width=2\"; width = 3;};" AGENTS, 1, "set twice");
    planned_refusal("games = {gmae = \"toy\";};" AGENTS, 1, "needs game = \"...\", not \"gmae\"");
    planned_refusal("games = ();" AGENTS, 1, "games is empty");
}

TEST(a_rejected_combination_is_skipped_unless_none_is_left)
{
    struct planned *planned = planned_config(with_toy("width = [13, 12, 14];"));
    assert_string_equal(planned_labels(planned, ENGINE_GAME), "toy width=12|toy width=14");
    assert_contains(planned->notices, "test.cfg:1: notice: skipped toy:width=13: 13 is unlucky");
    planned = planned_config(with_toy("width = [12, 13]; height = {from = 1; to = 50; step = 1}"));
    assert_int_equal(planned->plan.match_count, 50);
    assert_contains(planned->notices, "45 more combinations");
    planned_refusal(with_toy("width = 13;"), 1, "13 is unlucky");
    planned_refusal(with_toy("width = 13; height = [1, 2];"), 1, "rejects every combination");
}

TEST(a_sweep_that_explodes_is_refused_before_it_is_expanded)
{
    planned_refusal(with_toy("komi = {from = 0; to = 1; step = 1e-12};"), 1,
                    "1,000,000,000,001 variants");
    planned_refusal(with_toy("komi = {from = 1; to = 2; times = 1.000000000001};"), 1,
                    "the limit is 2,000,000");
    planned_refusal("games = \"toy\";\n"
                    "agents = {algorithm = \"mock\"; playouts = {from = 1; to = 2001; step = 1}};",
                    2, "too many matches: 2,001,000");
    struct planned *planned = planned_start();
    assert_false(planned_try(planned, "games = \"toy\"; same = [\"c\"]; agents = {algorithm = "
                                      "\"mock\"; playouts = {from = 1; to = 1e6; step = 1}};"));
    assert_int_equal(planned->plan.agent_count, 0);
}

TEST(a_list_parameter_does_not_sweep)
{
    const struct experiment *plan =
        &planned_config("games = \"toy\"; agents = (\"random\", {algorithm = \"mock\";"
                        "options = ((\"Hash\", 64), (\"Own Book\", true), \"-v\", 2.50)});")
             ->plan;
    assert_int_equal(plan->agent_count, 2);
    assert_string_equal(recipe_value(plan->agents[1].recipe, "options")->text,
                        "Hash=64 'Own Book=true' -v 2.50");
    planned_refusal("games = \"toy\"; agents = {algorithm = \"mock\"; options = ((1, 2, 3))};", 1,
                    "or a pair");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arrays_multiply_with_the_last_changing_fastest),
        cmocka_unit_test(ranges_do_not_drift),
        cmocka_unit_test(a_long_range_gives_the_decimals_that_one_would_write),
        cmocka_unit_test(together_sweeps_in_step),
        cmocka_unit_test(decimal_commas_are_not_taken_for_sweeps),
        cmocka_unit_test(a_faulty_sweep_is_refused),
        cmocka_unit_test(a_rejected_combination_is_skipped_unless_none_is_left),
        cmocka_unit_test(a_sweep_that_explodes_is_refused_before_it_is_expanded),
        cmocka_unit_test(a_list_parameter_does_not_sweep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
