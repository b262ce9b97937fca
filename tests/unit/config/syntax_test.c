/* What libconfig would misread, or refuse without naming the cause. */
#include "base/file.h"
#include "tests/support/planning.h"
#include "tourney/config/document.h"

#include <string.h>

#define REST "games = (\"toy\"); agents = (\"mock\", \"random\");\n"

TEST(what_editors_and_people_write_just_works)
{
    static const char *const configs[] = {
        "\xef\xbb\xbftrials = 1000000;\n" REST,
        REST "trials = 1e6; # a last line without an end",
        REST "trials = 1e6 // likewise",
        "# a bare carriage return\rtrials = 1000000.0;\r" REST,
        "# Windows\r\ntrials = 1000000L;\r\n" REST,
        "/* a \" and a # */ trials/**/=/**/0xF4240/**/;" REST,
        "Trials: +01000000\n" REST,
        "trials\xc2\xa0=\xc2\xa0"
        "1000000;;" REST,
        "trials = \"1000000\"; games = [\"toy\",]; agents = (\"mock\", {algorithm = "
        "\"random\",},);",
        "trials = 1000000, games = \"toy\", agents = [\"mock\", \"random\"]",
    };
    for (int i = 0; i < COUNT_OF(configs); i++) {
        const struct experiment *plan = &planned_config(configs[i])->plan;
        assert_int_equal(plan->settings.trials, 1000000);
        assert_int_equal(plan->match_count, 1);
        assert_string_equal(plan->config, configs[i] + (i == 0 ? 3 : 0));
    }
}

TEST(large_integers_are_never_wrapped)
{
    assert_int_equal(planned_config("trials = 4294967298;" REST)->plan.settings.trials, 4294967298);
    assert_int_equal(planned_config("seed = 0xFFFFFFFF;" REST)->plan.settings.seed, 0xffffffff);
    assert_int_equal(planned_config("seed = 9223372036854775807;" REST)->plan.settings.seed,
                     INT64_MAX);
    planned_refusal("seed = 18446744073709551615L;" REST, 1, "not 18446744073709551615");
    planned_refusal("seed = 0x1FFFFFFFFFFFFFFFF;" REST, 1, "is not a finite number");
    planned_refusal("trials = 99999999999999999999;" REST, 1, "not 99999999999999999999");
    planned_refusal("max_plies = 4294967297;" REST, 1, "not 4294967297");
    planned_refusal("games = {game = \"toy\";\nwidth = 4294967297;}; agents = \"mock\";", 2,
                    "not \"4294967297\"");
}

TEST(strings_keep_quotes_comment_marks_and_any_script)
{
    assert_string_equal(
        planned_config("name = \"a \\\"b\\\" \\\\ # /* 五目 [1]\";" REST)->plan.name,
        "a \"b\" \\ # /* 五目 [1]");
}

TEST(each_trap_is_named_with_its_line)
{
    static const struct {
        const char *text, *cause;
    } traps[] = {
        {"/* trials = 5;\n\n", "comment is not closed"},
        {"\" trials = 5;\n\n", "quote is not closed"},
        {"name = \"x;\nseed = 1;", "quote is not closed"},
        {"name = \"x\\", "backslash"},
        {"name = \"C:\\new\\table\";", "backslash"},
        {"name = \"x\\x00y\";", "backslash"},
        {"name = \"x\ty\";", "control character"},
        {"name = \"x\xff\";", "not UTF-8"},
        {"same = [\"x\" \"y\"];", "comma is missing"},
        {"name = \"x\" \"y\";", "name has a second value"},
        {"name = 'x';", "straight double quotes"},
        {"name = \xe2\x80\x9cx\xe2\x80\x9d;", "straight double quotes"},
        {"name = x;", "x is not a value"},
        {"name = 5;", "must be text"},
        {"name = \" \";", "name is empty"},
        {"seed = \xe2\x88\x92"
         "1;",
         "minus sign"},
        {"s\xc3\xa9"
         "ed = 1;",
         "U+00E9"},
        {"trials = 0.7;", "whole number"},
        {"trials = 0,7;", "holds a comma"},
        {"trials = 1,000;", "holds a comma"},
        {"same = [1,000];", "holds a comma"},
        {"trials = 1, 2;", "several values in [ ]"},
        {"trials = 1 000;", "takes no spaces"},
        {"trials = 1_000;", "1_000 is not a finite number"},
        {"trials = 10k;", "10k is not"},
        {"trials = 5%;", "5% is not"},
        {"trials = 1/3;", "1/3 is not"},
        {"trials = 12:00:00;", "12:00:00 is not"},
        {"trials = .;", ". is not"},
        {"trials = -.;", "-. is not"},
        {"trials = .e5;", ".e5 is not"},
        {"trials = 1e999;", "not a finite number"},
        {"trials = nan;", "nan is not a value"},
        {"trials = true;", "not true"},
        {"trials = [2, 4];", "not a list"},
        {"trials = ;", "trials has no value"},
        {"trials =\n\n", "trials has no value"},
        {"trials = seed = 1;", "trials has no value"},
        {"trials\n\nseed = 1;", "\"trials\" needs an ="},
        {"trials 5;", "\"trials\" needs an ="},
        {"\"trials\" = 5;", "has no name"},
        {"= 5;", "follows no name"},
        {"Games = 1;", "Games is set twice; it is also on line 1"},
        {"referee = {margin = 0; margin = 1;};", "margin is set twice"},
        {"referee = {\n\n", "{ is not closed"},
        {"referee = {margin = 0; );", ") does not close the { of line 2"},
        {"}", "closes nothing"},
        {"same = (\"c\";", "a ; stands in the list"},
        {"same = (c = 1);", "put the setting in { }"},
        {"same = (\"c\",,);", "a value is missing"},
        {"same = ((((((((((((((((((((((((((((((((((((((((", "nested more than"},
        {"@include \"/\"", "@include is not supported"},
        {"trails = 5;", "no setting \"trails\"; did you mean \"trials\"?"},
    };
    for (int i = 0; i < COUNT_OF(traps); i++) {
        char text[256];
        snprintf(text, sizeof text, REST "%s", traps[i].text);
        planned_refusal(text, 2, traps[i].cause);
    }
}

TEST(a_value_has_its_own_line_even_last_in_a_list)
{
    planned_refusal("games = \"toy\";\r\nagents = (\r\"mock\",\n\"rndom\"\n\n\n);", 4,
                    "did you mean \"random\"?");
    planned_refusal("games = (\"toy\"\n\"hex\");", 2, "comma is missing");
}

TEST(a_file_that_is_no_config_is_told_apart)
{
    planned_refusal("# to do", 1, "has no games");
    planned_refusal("games = \"toy\";", 1, "has no agents");
    planned_refusal("\xff\xfeg", 1, "UTF-16");
    planned_refusal("\x89HDF\r\n", 1, "HDF5");
    struct pool pool = {0};
    struct document document;
    struct error error;
    const char *path = testing_scratch_path("nul.cfg");
    require_ok(file_replace(path, "a = 1;\n\0b = 2;", 14, &error), error);
    assert_false(document_read(&document, &pool, path, &error));
    assert_contains(error.message, "nul.cfg:2: this is not plain text");
    assert_false(document_read(&document, &pool, "tests", &error));
    assert_contains(error.message, "cannot read tests");
    pool_free(&pool);
}

/* The scanner must accept exactly what libconfig then reads, since the two are walked in step. */
TEST(a_mangled_config_is_planned_or_refused_with_a_cause)
{
    static const char sound[] =
        "seed = 0x2; games = ({game = \"toy\"; width = [2, 3]; alone = false; height = {from = 1; "
        "to = 2; step = 1}; together = [\"width\", \"height\"]}); /* x */ same = [\"c\"]\n"
        "agents = ({algorithm = \"mock\"; options = ((\"a\", 1)), per_game = ({game = \"toy\"; "
        "c = .5})}, \"random\") # y\npairing = ([\"mock\", \"random\"]);";
    static const char marks[] = "{}()[],;=:\"\\#/*\n 0.-eLx";
    struct rng rng = rng_seeded(1);
    int planned_count = 0;
    for (int round = 0; round < 2000; round++) {
        char text[sizeof sound];
        memcpy(text, sound, sizeof text);
        for (int edits = 1 + round % 2; edits > 0; edits--)
            text[rng_below(&rng, sizeof sound - 1)] = marks[rng_below(&rng, sizeof marks - 1)];
        struct planned *planned = planned_start();
        bool done = planned_try(planned, text);
        planned_count += done;
        require(done || (planned->error.located && !strstr(planned->error.message, "syntax error")),
                "%s\n%s", text, planned->error.message);
    }
    assert_in_range(planned_count, 20, 1000);
}

TEST(the_examples_of_the_manual_are_planned)
{
    struct bytes manual = {0};
    struct error error;
    require_ok(file_read("docs/reference/config.md", &manual, &error), error);
    static const int match_counts[] = {9, 3, 4};
    const char *at = bytes_text(&manual);
    for (int i = 0; i < COUNT_OF(match_counts); i++) {
        char *start = strstr(at, "```");
        char *end = start ? strstr(start + 3, "```") : NULL;
        require(end, "example %d is missing", i + 1);
        *end = '\0';
        assert_int_equal(planned_config(start + 3)->plan.match_count, match_counts[i]);
        at = end + 3;
    }
    assert_null(strstr(at, "```"));
    bytes_free(&manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_editors_and_people_write_just_works),
        cmocka_unit_test(large_integers_are_never_wrapped),
        cmocka_unit_test(strings_keep_quotes_comment_marks_and_any_script),
        cmocka_unit_test(each_trap_is_named_with_its_line),
        cmocka_unit_test(a_value_has_its_own_line_even_last_in_a_list),
        cmocka_unit_test(a_file_that_is_no_config_is_told_apart),
        cmocka_unit_test(a_mangled_config_is_planned_or_refused_with_a_cause),
        cmocka_unit_test(the_examples_of_the_manual_are_planned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
