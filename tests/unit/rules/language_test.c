/* What expressions and rules mean, and how they fail in play. */
#include "engines/api/playout.h"
#include "tests/support/rule_files.h"

#include <string.h>

#define FUNCTIONS                                       \
    "Second($A,$B)\n$B\nEND\n"                          \
    "Stops\n(0)\nfalse\n1/0\nEND\n"                     \
    "Down($N)\nIF($N == 0, 0, 1 + Down($N - 1))\nend\n" \
    "Forever\nForever\nEND\n"

#define STEP_RULE "[GAME RULES]\nname=step\nelement=p($E)\nfrom=c($F)\nto=c($T)\n"

static struct registry registry;

static int open_registry(void **unused __attribute__((unused)))
{
    registry_open(&registry);
    return 0;
}

static int close_registry(void **unused __attribute__((unused)))
{
    registry_close(&registry);
    return 0;
}

/* Makes one move whose follow-up is `expression`. If that is true, the mover wins. */
static bool evaluate(const char *expression, int *outcome, struct error *error)
{
    const char *text = pool_format(&registry.pool,
                                   "%sfollowup=$RESULT=(%s)\n"
                                   "[END OF GAME]\nsituation=$RESULT\nwinner=1\n",
                                   RULE_FILE_ROW FUNCTIONS STEP_RULE, expression);
    struct variant *variant = rule_file_open(&registry, text, "");
    void *state = testing_position(variant, "");
    bool done = variant_apply_text(variant, state, "c2-c3", error);
    *outcome = variant->steps.outcome(variant->rules, state);
    rule_file_check_compiler(variant, done ? 2 : 0, 1, expression);
    variant_close(variant);
    return done;
}

TEST(expressions_have_their_documented_values)
{
    static const char *const truths[] = {
        "9 == 10-3-2",
        "14 == 2*3+4",
        "(-3) == -1+2",
        "8 == ABS(1-4)-5",
        "false == NOT true OR true",
        "false == false AND true OR true",
        "(-2) == (-7)/3",
        "(-1) == (-7)%3",
        "(2147483647+1) < 0",
        "(((-2147483647)-1)/(-1)) < 0",
        "(1 < = 1) AND (2 >= 2) AND (1 ! = 2) AND (1 != \"1\") AND TRUE",
        "\"a b\" == \"ab\"",
        "($X = -4) AND (\"z($X,$T)\" == \"z(-4,3)\") AND (\"z($X)\" != \"z($T)\")",
        "\"c$E$T\" == \"c3\"",
        "($Z = 0) AND (\"$T 0\" == \"30\") AND (\"3$Z\" == \"30\")",
        "7 == Second(7, $A)",
        "NOT Stops",
        "300 == Down(300)",
        "FORALL($I, 3, 1, $J = $I) AND ($J == 1)",
        "FORSOME($I, 1, 9, $I > 4) AND ($I == 5)",
        "($N = 0) AND FORALL($I, 1, 3, ($I = 9) AND ($N = $N + 1)) AND ($N == 3)",
        "IF(true, true, 1/0, 1/0) AND IF(true, true)",
        "(SCORE(1) 5) == 0",
        "(2 IN { 1,2 }) AND ({ 2,2 } SUBSET { 1,2 }) AND NOT 3 IN { 1,2 }",
        "({ 1,2,3 } UNION { 3,4 }) == { 3,4,1,2 }",
        "({ 3,1,2,1 } SETMINUS { 2 }) == { 3,1,1 }",
        "({ 3,1,2 } INTERSECT { 2,3 }) == { 3,2 }",
        "({ 1,2 } != { 2,1 }) AND ({ 1 } IN { { 2 } ,{ 1 } })",
        "($S = { }) AND (NOT 1 IN $S) AND (($S UNION { 2 }) == { 2 })",
        "(NOT 1 IN { }) AND ({} SUBSET { }) AND (({ 1 } SETMINUS { 1 }) == {})",
        "FORALL($I, 1, 5000, { 1 } SUBSET { 1,2 } UNION { $I })",
        "EMPTY(\"c(0)\") AND EMPTY(\"c(2)\") AND NOT EMPTY(\"c(3)\")",
        "(CONTENT(\"c(3)\") == \"p(2)\") AND (CONTENT(\"c(9)\") == \"\")",
        "(LOCATION(\"p(2)\") == \"c(3)\") AND (LOCATION(\"x\") == \"\")",
        "(LOCTYPE(\"c(1)\") == \"cell\") AND (ELTYPE(\"q(1)\") == \"spare\")",
        "(STATE(\"x\") == (-1)) AND (OWNER(\"x\") == (-1)) AND (ZINDEX(\"p(1)\") == 7)",
        "(INDEX(\"z($T,9)\") == 3) AND (INDEXA(2, \"bag(1,4)\") == 4)",
        "(UNINDEX(\"c($T,$T)\") == \"c\") AND (UNINDEX(\"p(1)\") == \"p\")",
        "(NOT MOVE(\"p(1)\", \"c(1)\", \"c(3)\")) AND MOVE(\"p(1)\", \"c(1)\", \"c(5)\")",
        "SETSTATE(\"p(1)\", 3) AND SETOWNER(\"p(1)\", 0) AND (3 == STATE(\"p(1)\"))",
        "NEXTPLAYER AND (PLAYER == 2) AND NEXTPLAYER AND (PLAYER == 1)",
    };
    for (int i = 0; i < COUNT_OF(truths); i++) {
        struct error error;
        int outcome = 0;
        require(evaluate(truths[i], &outcome, &error), "%s: %s", truths[i], error.message);
        require(outcome == 1, "%s is not true", truths[i]);
    }
}

TEST(failures_name_their_place_and_cause)
{
    static const char *const cases[][2] = {
        {"1+1==2", "game.rules:47:20: + needs an integer, not a boolean"},
        {"1/($T-3)", "game.rules:47:20: division by zero"},
        {"$NOTHING", "game.rules:47:19: $NOTHING is not set"},
        {"Secnod(1,2)", "no function \"Secnod\"; did you mean \"Second\"?"},
        {"Second(1)", "Second takes 2 arguments, not 1"},
        {"IF(false, 1)", "IF takes 3 arguments, not 2"},
        {"Forever", "game.rules:40:1: Forever is nested too deeply"},
        {"FORALL($I, 1, 2000000000, true)", "game.rules:47:45: this goes on too long"},
        {"MOVE(\"p(1)\", \"c(4)\", 1/0)", "p(1) cannot move from c(4), since it is on c(1)"},
        {"MOVE(\"p(1)\", \"c(1)\", \"c(6)\")", "there is no location \"c(6)\""},
        {"SETSTATE(\"q(1)\", 2)", "SETSTATE needs a number from 1 to 1, not 2"},
        {"SETOWNER(\"q(1)\", 3)", "SETOWNER needs a number from 0 to 2, not 3"},
        {"ZINDEX(\"x\")", "there is no element \"x\""},
        {"SCORE(3)", "SCORE needs a number from 1 to 2, not 3"},
        {"INDEXA(2, \"c(1)\")", "\"c(1)\" has no index number 2"},
        {"UNINDEX(\"a_name_that_is_far_too_long_for_any_location($T)\")", "too long to take"},
        {"($S = { 1 }) AND FORALL($I, 1, 99, $S = $S UNION { $I })", "more than 1024 items"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        int outcome = 0;
        require(!evaluate(cases[i][0], &outcome, &error), "%s does not fail", cases[i][0]);
        assert_contains(error.message, cases[i][1]);
        assert_true(error.located);
    }
}

static int count_moves(struct variant *variant, const char *moves)
{
    return variant->steps.legal(variant->rules, testing_position(variant, moves),
                                variant_new_moves(variant, &variant->pool));
}

TEST(a_condition_that_fails_later_fails_the_move_before_it)
{
    struct variant *variant = rule_file_open(
        &registry, RULE_FILE_ROW STEP_RULE "condition=(1/(5-$F)) < 9\nfollowup=NEXTPLAYER\n", "");
    struct error error;
    assert_false(variant_apply_text(variant, testing_position(variant, ""), "c1-c5", &error));
    assert_string_equal(error.message, "game.rules:33:13: division by zero");
    struct rng rng = rng_seeded(1);
    assert_int_equal(playout_one(variant, testing_position(variant, ""), &rng), 0);
    variant_close(variant);
}

TEST(a_variable_that_outlives_a_move_is_part_of_the_state)
{
    /* After the first move, nothing may move to where the last move came from. */
    struct variant *variant = rule_file_open(
        &registry,
        RULE_FILE_ROW STEP_RULE "condition=(SCORE(1) == 0) OR NOT $T IN $LAST\n"
                                "followup=$LAST = { $F }\nawardPlayer=1\nwithScore=1\n",
        "");
    const void *first = testing_position(variant, "c1-c3 c2-c4");
    const void *second = testing_position(variant, "c2-c4 c1-c3");
    struct error error;
    assert_int_equal(count_moves(variant, "c1-c3"), 4);
    assert_int_equal(count_moves(variant, ""), 6);
    assert_int_not_equal(variant->steps.hash(variant->rules, first),
                         variant->steps.hash(variant->rules, second));
    assert_false(variant_apply_text(variant, (void *)first, "c3-c2", &error));
    assert_true(variant_apply_text(variant, (void *)second, "c3-c2", &error));
    variant_close(variant);
}

TEST(a_condition_that_overwrites_its_source_affects_later_targets)
{
    struct variant *variant = rule_file_open(
        &registry, RULE_FILE_ROW STEP_RULE "condition=($F = $F + 1) AND ($F < 4)\n", "");
    assert_int_equal(count_moves(variant, ""), 3);
    variant_close(variant);
}

TEST(the_rule_with_the_greatest_award_is_chosen)
{
    struct variant *variant = rule_file_open(
        &registry,
        RULE_FILE_ROW STEP_RULE
        "name=small\nelement=p($E)\nfrom=c($F)\nto=c($T)\nawardPlayer=1\nwithScore=-2\n"
        "name=great\nelement=p($E)\nfrom=c($F)\nto=c(5)\nawardPlayer=1\nwithScore=3\n"
        "awardPlayer=2\nwithScore=9\n",
        "");
    double points[2];
    assert_int_equal(count_moves(variant, ""), 6);
    variant->steps.score(variant->rules, testing_position(variant, "c1-c3"), points);
    assert_true(points[0] == -2 && points[1] == 0);
    variant->steps.score(variant->rules, testing_position(variant, "c1-c5"), points);
    assert_true(points[0] == 3 && points[1] == 9);
    variant_close(variant);
}

TEST(pieces_that_are_alike_give_one_move_and_one_hash)
{
    struct variant *variant = rule_file_open(
        &registry,
        RULE_FILE_ROW STEP_RULE "name=drop\nelement=q($E)\nfrom=bag($A,$B)\nto=c($T)\n"
                                "name=lift\nelement=q($E)\nfrom=c($F)\nto=bag($A,$B)\n",
        "");
    assert_int_equal(count_moves(variant, ""), 6 + 3);
    assert_int_equal(count_moves(variant, "c3 c4"), 2 + 1 + 2);
    uint64_t start = variant->steps.hash(variant->rules, testing_position(variant, ""));
    const void *swapped = testing_position(variant, "c1-c3 c2-c1 c3-c2 c4 c5 c5-off c4-off");
    assert_int_equal(variant->steps.hash(variant->rules, swapped), start);
    variant_close(variant);
}

TEST(a_move_has_the_text_of_the_rule_that_allows_it)
{
    struct variant *variant =
        rule_file_open(&registry,
                       RULE_FILE_ROW STEP_RULE "condition=$T == $F + 1\ntext=step$F\n"
                                               "name=hop\nelement=p($E)\nfrom=c($F)\nto=c($T)\n"
                                               "condition=$T == $F + 2\ntext=$Fx$T\n"
                                               "name=leap\nelement=p($E)\nfrom=c($F)\nto=c(5)\n",
                       "");
    assert_int_equal(count_moves(variant, ""), 5);
    assert_memory_equal(testing_position(variant, "1x3 2x4 3x5"),
                        testing_position(variant, "c1-c5 step2 step3"), variant->state_size);
    variant_close(variant);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(expressions_have_their_documented_values),
        cmocka_unit_test(failures_name_their_place_and_cause),
        cmocka_unit_test(a_condition_that_fails_later_fails_the_move_before_it),
        cmocka_unit_test(a_variable_that_outlives_a_move_is_part_of_the_state),
        cmocka_unit_test(a_condition_that_overwrites_its_source_affects_later_targets),
        cmocka_unit_test(the_rule_with_the_greatest_award_is_chosen),
        cmocka_unit_test(pieces_that_are_alike_give_one_move_and_one_hash),
        cmocka_unit_test(a_move_has_the_text_of_the_rule_that_allows_it),
    };
    return cmocka_run_group_tests(tests, open_registry, close_registry);
}
