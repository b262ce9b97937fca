/* Reading rule files: their layout, parameters and ranges, errors and warnings. */
#include "base/file.h"
#include "engines/check/rule_check.h"
#include "tests/support/rule_files.h"

#include <stdlib.h>
#include <string.h>

#define STEP_RULE "[GAME RULES]\nname=step\nelement=p($E)\nfrom=c($F)\nto=c($T)\n"
#define GAME RULE_FILE_ROW STEP_RULE

/* A game that ends at once is soon checked. */
#define ENDING "[END OF GAME]\nsituation=true\nwinner=1\n"

/* Returns the warnings, then any error. Release them with free(). */
static char *check(const char *text)
{
    char *messages = NULL;
    size_t size = 0;
    struct error error;
    FILE *out = open_memstream(&messages, &size);
    if (!rules_check(testing_scratch_file("game.rules", text), out, &error))
        fprintf(out, "error%s %s", error.located && error.bad_input ? " at" : "", error.message);
    fclose(out);
    return messages;
}

TEST(errors_give_line_column_and_cause)
{
    static const char *const cases[][2] = {
        {GAME "[GAME RULE]\n",
         ":33:1: there is no section [GAME RULE]; did you mean \"[GAME RULES]"},
        {GAME "  condition\n", ":33:3: a line of [GAME RULES] is KEY=VALUE"},
        {GAME "condition=(1 == 2\n", ":33:18: expected an operator or \")\" before the end"},
        {GAME "condition=1 2\n", ":33:13: expected an operator, not \"2\""},
        {GAME "condition=1 IN {1,2}\n", "braces need spaces"},
        {GAME "condition=F()\n", ":33:13: expected an argument"},
        {GAME "// caf\xe9\ntext=caf\xe9\n", ":34:9: this is not valid UTF-8"},
        {GAME "condition=\"open\n", "expected a closing quote"},
        {GAME "condition=2147483648\n", ":33:11: expected a whole number"},
        {GAME "condition=false\n", ":29:6: no rule allows a first move"},
        {GAME "condition=1/0\n", ":33:12: division by zero (before the first move)"},
        {GAME "awardPlayer=1\n", ":29:1: each \"awardPlayer=\" needs one \"withScore=\""},
        {GAME "name=other\n", ":33:6: the rule other needs a line \"element=\""},
        {GAME "[END OF GAME]\nsituation=true\n", ":34:1: this situation needs a line \"winner="},
        {GAME "[SCORINGS]\nplayer=1\n", ":34:1: a record of [SCORINGS] starts with \"situation="},
        {GAME "[PLAYER NAMES]\n3=c\n", ":34:1: a game may have at most two players"},
        {GAME "[LOCATIONS]\nname=d\ntype=cel\n", ":35:6: [LOCATION TYPES] has no type \"cel\""},
        {GAME "[LOCATIONS]\nname=d(1..$n)\ntype=cell\n", ":34:11: $n is not declared"},
        {GAME "[LOCATIONS]\nname=d(1..99,1..99)\ntype=cell\n", "give more than 4096 names"},
        {GAME "[MOVABLE ELEMENTS]\nname=r\ntype=stone\nlocation=c(1)\n", "p(1) and r both start"},
        {GAME "[MOVABLE ELEMENTS]\nname=r\ntype=stone\nlocation=c(6)\n", "no location \"c(6)\""},
        {GAME "[MOVABLE ELEMENTS]\nname=r(1..2)\ntype=stone\nlocation=c(3)\n", "2 elements need"},
        {GAME "[PARAMETERS]\nn=3, 4..5\n", ":34:3: the default 3 lies outside the range 4..5"},
        {GAME "[PARAMETERS]\nn=many\n", ":34:3: \"many\" is not a whole number"},
        {GAME "[PARAMETERS]\nfile=1\n", "the name \"file\" is taken"},
        {GAME "[PARAMETERS]\nT=1\n", ":32:6: a pattern would set this parameter"},
        {GAME "[EXPRESSIONS]\n$A = 1\n", ":34:1: expected a function's header"},
        {RULE_FILE_ROW, ":1:1: there are no rules"},
        {"// to do", ":1:1: there are no players"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *messages = check(cases[i][0]);
        assert_contains(messages, cases[i][1]);
        assert_contains(messages, "error at ");
        free(messages);
    }
}

/* What is checked as a function that nothing calls. */
static char *check_line(const char *line)
{
    char *text = memory_format(RULE_FILE_ROW "Unused\n%s\nEND\n" ENDING STEP_RULE, line);
    char *messages = check(text);
    free(text);
    return messages;
}

TEST(surprising_grouping_is_warned_of)
{
    static const char *const surprises[] = {"10-3-2",
                                            "10-3+2",
                                            "2*3+4",
                                            "8/4*2",
                                            "2*3/2",
                                            "-1+2",
                                            "ABS(1-4)-5",
                                            "1+1==2",
                                            "NOT true OR true",
                                            "false AND true OR true",
                                            "1 == 1 AND true",
                                            "$A = 1 AND true"};
    static const char *const plain[] = {"1+2+3",
                                        "1+2-3",
                                        "2*3*4",
                                        "1+2*3",
                                        "10-(3-2)",
                                        "2 == 1+1",
                                        "NOT 1 == 2",
                                        "-2*3",
                                        "true OR true AND NOT true",
                                        "$A = 1 + 2",
                                        "(1 == 1) AND 2 < 3"};
    for (int i = 0; i < COUNT_OF(surprises); i++) {
        char *messages = check_line(surprises[i]);
        require(strstr(messages, "groups to the right"), "no warning for %s", surprises[i]);
        free(messages);
    }
    for (int i = 0; i < COUNT_OF(plain); i++) {
        char *messages = check_line(plain[i]);
        assert_string_equal(messages, "");
        free(messages);
    }
}

TEST(a_variable_that_a_recursive_call_overwrites_is_warned_of)
{
    static const char *const cases[][2] = {
        {"F($X,$Y)\nF($X + 1, $Y) AND F($X - 1, $Y)",
         ":29:21: warning: $X is read after the recursive call of F at 29:1"},
        {"F($X,$Y)\nF($Y, $X)", "$X is read after"},
        {"F($X)\nFORALL($D, 1, 6, F($X + $D))", "$X is read after"},
        {"Go\nFORALL($D, 1, 6, Go AND $D > 2)", "$D is read after"},
        {"F($X)\n$N = $X + 1\nF($N)\n$N > 0", "$N is read after"},
        {"F($X)\nG($X + 1)\n$X > 0\nEND\nG($Y)\nF($Y)", "recursive call of G"},
        {"F($X)\nF($X + 1)\nHelper\nEND\nHelper\n$X > 0", ":30:1: warning: $X is read after"},
        {"F($X)\n($X == 0) OR F($X - 1)", NULL},
        {"F($X)\nIF($X > 0, F($X - 1), $X == 0)", NULL},
        {"F($X,$P)\nF($X + 1, $P)\n$P == 1", NULL},
        {"F($X)\n$COUNT = $COUNT + $X\nF($X + 1)\n$COUNT > 3", NULL},
        {"F($X)\nF($X + 1)\n$X = $X - 1\nF($X - 1)\n$X = $X + 1", NULL},
        {"F($X)\nG($X + 1)\n$X > 0\nEND\nG($X)\ntrue", NULL},
        {"Go\nFORALL($D, 1, 6, ($D > 2) AND Go)", NULL},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text = memory_format(RULE_FILE_ROW "%s\nEND\n" ENDING STEP_RULE, cases[i][0]);
        char *messages = check(text);
        if (cases[i][1])
            assert_contains(messages, cases[i][1]);
        else
            assert_string_equal(messages, "");
        free(text);
        free(messages);
    }
}

TEST(likely_mistakes_are_warned_of)
{
    static const char *const cases[][2] = {
        {GAME "folowup=true\n",
         ":33:1: warning: [GAME RULES] ignores the key \"folowup\"; did you"},
        {GAME "followup=true OR 2*3+4\n", ":33:21: warning: \"a * b + c\" means \"a * (b + c)\""},
        {GAME "[LOCATION TYPES]\nname=x\nrelevant=true\n",
         ":35:10: warning: \"true\" counts as no"},
        {GAME "[ELEMENT TYPES]\nname=x // spare\n", ":34:8: warning: this is read as part"},
        {GAME "condition=$F = $F + 1\n", ":29:6: warning: a condition overwrites a variable"},
        {GAME "followup=true OR Nothing\n", ":33:18: warning: there is no function \"Nothing\""},
        {GAME "followup=EMPTY(\"c\") NEXTPLAYER\n", ":33:21: warning: what follows the call"},
        {GAME "followup=EMPTY(\"c\") OR $TYPO\n", ":33:24: warning: nothing sets $TYPO"},
        {GAME "[EXPRESSIONS]\nOne\n1\nEND\n", ":35:1: warning: a line of one character"},
        {GAME "name=b\nelement=p($E)\nfrom=bag(1,$B)\nto=c($T)\n", ":35:6: warning: this pattern"},
        {GAME "name=b\nelement=q(1)\nfrom=c(1)\nto=c(2)\nplayer=PLAYER\n", "this never matches"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text = memory_format("%s" ENDING, cases[i][0]);
        char *messages = check(text);
        assert_contains(messages, cases[i][1]);
        assert_null(strstr(messages, "error"));
        free(text);
        free(messages);
    }
}

TEST(the_shipped_files_pass_without_a_warning)
{
    static const char *const paths[] = {"conf/rules/connect4.rules", "conf/rules/reversi.rules",
                                        "conf/rules/hanoi.rules"};
    for (int i = 0; i < COUNT_OF(paths); i++) {
        struct bytes content = {0};
        struct error error;
        require_ok(file_read(paths[i], &content, &error), error);
        const char *text = bytes_text(&content);
        char *messages = check(text);
        assert_string_equal(messages, "");
        assert_true(rules_recognise(text, strlen(text)));
        free(messages);
        bytes_free(&content);
    }
}

TEST(a_config_is_not_taken_for_a_rule_file)
{
    const char *config = "games = ({ game = \"rules\"; width =\n[7, 8]\n; });\n# [BOARD]\n";
    const char *rules = "\xef\xbb\xbf [Board]\t\r\n";
    assert_false(rules_recognise(config, strlen(config)));
    assert_true(rules_recognise(rules, strlen(rules)));
}

TEST(parameters_shape_the_board_and_are_checked)
{
    const char *text = "\xef\xbb\xbf[parameters]\r\nMore = 2, 0..9, extra cells\r" GAME
                       "[LOCATIONS]\nNAME=c(6..5+$More)\ntype=cell\n";
    struct registry registry;
    registry_open(&registry);
    static const char *const settings[] = {",more=0", ",more=1", ""};
    for (int i = 0; i < COUNT_OF(settings); i++) {
        struct variant *variant = rule_file_open(&registry, text, settings[i]);
        assert_int_equal(variant->board.site_count, 5 + i);
        variant_close(variant);
    }
    struct error error;
    assert_null(rule_file_try(&registry, text, ",more=10", &error));
    assert_contains(error.message, "more must be a whole number from 0 to 9");
    assert_null(variant_open(&registry, "rules", &error));
    assert_contains(error.message, "rules needs a file");
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_give_line_column_and_cause),
        cmocka_unit_test(surprising_grouping_is_warned_of),
        cmocka_unit_test(a_variable_that_a_recursive_call_overwrites_is_warned_of),
        cmocka_unit_test(likely_mistakes_are_warned_of),
        cmocka_unit_test(the_shipped_files_pass_without_a_warning),
        cmocka_unit_test(a_config_is_not_taken_for_a_rule_file),
        cmocka_unit_test(parameters_shape_the_board_and_are_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
