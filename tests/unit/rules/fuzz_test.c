/* Seeded fuzzing: random programs hold the compiler to the interpreter, and damaged files must give
 * a located error or a game. FUZZ_ROUNDS=N runs N times as many. */
#include "base/file.h"
#include "tests/support/rule_files.h"

#include <stdlib.h>
#include <string.h>

static int rounds(int usual)
{
    const char *factor = getenv("FUZZ_ROUNDS");
    return usual * (factor ? (int)strtol(factor, NULL, 10) : 1);
}

/* In a form, # stands for an integer, ? for a boolean, & for an element, @ for a location and ~
 * for a boolean with effects. The first few of each kind are leaves. */
enum { LEAVES = 5 };

static const char *const integers[] = {"(1)",
                                       "2",
                                       "$T",
                                       "$F",
                                       "$I",
                                       "$E",
                                       "PLAYER",
                                       "$K",
                                       "(#+#)",
                                       "(#-#)",
                                       "(#*#)",
                                       "(#%3)",
                                       "(6/#)",
                                       "(-#)",
                                       "(ABS #)",
                                       "STATE(&)",
                                       "OWNER(&)",
                                       "SCORE(PLAYER)",
                                       "IF(?,#,#)",
                                       "INDEX(@)",
                                       "Twice(#)",
                                       "ZINDEX(\"p(1)\")",
                                       "INDEXA(2,\"bag($T,$I)\")",
                                       NULL};
static const char *const booleans[] = {"true",
                                       "($T > $F)",
                                       "EMPTY(\"c(4)\")",
                                       "EMPTY(\"c($I)\")",
                                       "($I < 3)",
                                       "false",
                                       "(# < #)",
                                       "(# <= #)",
                                       "(# >= #)",
                                       "(# == #)",
                                       "(# != #)",
                                       "(? AND ?)",
                                       "(? OR ?)",
                                       "(NOT ?)",
                                       "(? == ?)",
                                       "(@ == @)",
                                       "(& != &)",
                                       "(# == &)",
                                       "EMPTY(@)",
                                       "(ELTYPE(&) == \"stone\")",
                                       "IF(?,?,?)",
                                       "(LOCTYPE(@) == \"bag\")",
                                       "(UNINDEX(@) == \"c\")",
                                       "(# IN { #,# })",
                                       "({ # } SUBSET { #,# })",
                                       "FORALL($I,#,#,?)",
                                       "FORSOME($I,1,5,?)",
                                       "($I = #)",
                                       "Near(#)",
                                       "(($V = @) AND EMPTY($V))",
                                       "(IF(?,$W = #,$W = ?) AND ($W != 2))",
                                       NULL};
static const char *const elements[] = {"\"p(1)\"",           "\"p($E)\"", "CONTENT(\"c($T)\")",
                                       "CONTENT(\"c($I)\")", "\"q($I)\"", "CONTENT(@)",
                                       "IF(?,&,&)",          NULL};
static const char *const locations[] = {"\"c($T)\"",     "\"c($I)\"",   "\"c($F)\"", "\"c(3)\"",
                                        "\"bag(1,$I)\"", "LOCATION(&)", "IF(?,@,@)", NULL};
static const char *const effects[] = {"NEXTPLAYER",
                                      "($K = $T)",
                                      "SETSTATE(\"p(2)\",PLAYER)",
                                      "($I = $F)",
                                      "SETOWNER(\"q(1)\",2)",
                                      "($K = #)",
                                      "(~ AND ~)",
                                      "(? OR ~)",
                                      "IF(?,~,~)",
                                      "FORALL($I,1,3,~)",
                                      "SETSTATE(&,#)",
                                      "SETOWNER(&,PLAYER)",
                                      "SETZINDEX(\"p(1)\",#)",
                                      "MOVE(\"p(1)\",LOCATION(\"p(1)\"),@)",
                                      "MOVE(\"q(1)\",LOCATION(\"q(1)\"),IF(~,@,@))",
                                      "MOVE(&,@,@)",
                                      "($K = @)",
                                      "?",
                                      NULL};

static void generate(struct bytes *out, const char *form, struct rng *rng, int depth)
{
    static const char marks[] = "#?&@~";
    static const char *const *const kinds[] = {integers, booleans, elements, locations, effects};
    for (; *form; form++) {
        const char *mark = strchr(marks, *form);
        if (!mark) {
            bytes_printf(out, "%c", *form);
            continue;
        }
        const char *const *forms = kinds[mark - marks];
        uint32_t count = LEAVES;
        while (depth > 0 && forms[count])
            count++;
        generate(out, forms[rng_below(rng, count)], rng, depth - 1);
    }
}

TEST(compiled_programs_play_as_interpreted_ones)
{
    /* $K outlives a move, and is first set while the score is 0. */
    static const char *const forms[] = {
        "Twice($A)\n$A+$A\nEND\n"
        "Near($A)\n$A < 6\n$A > 0\nEMPTY(\"c($A)\") OR Near($A+1)\nEND\n"
        "Start\n$I = 2\n(SCORE(1) != 0) OR ($K = 1)\nEND\n"
        "[GAME RULES]\nname=step\nelement=p($E)\nfrom=c($F)\nto=c($T)\n"
        "condition=Start AND (? OR ($T > $F))\nfollowup=~ AND ~\nawardPlayer=1\nwithScore=1\n"
        "name=drop\nelement=q($E)\nfrom=bag($Z,$F)\nto=c($T)\ncondition=Start AND ?\nfollowup=~\n"
        "name=lift\nplayer=2\nelement=q($E)\nfrom=c($F)\nto=bag($Z,$T)\ncondition=Start AND ?\n"
        "name=rival\nstate=$K\nelement=p($E)\nfrom=c($F)\nto=c($T)\ncondition=Start AND ?\n"
        "awardPlayer=PLAYER\nwithScore=#\nfollowup=~\n"
        "[SCORINGS]\nsituation=?\nplayer=2\nscore=#\n"
        "[END OF GAME]\nsituation=? AND ? AND ?\nwinner=PLAYER\n",
        /* Here nothing outlives a condition, so the listing is compiled too. */
        "Twice($A)\n$A+$A\nEND\n"
        "Near($A)\n$A < 6\n$A > 0\nEMPTY(\"c($A)\") OR Near($A+1)\nEND\n"
        "Start\n$I = 2\n$K = 1\nEND\n"
        "[GAME RULES]\nname=step\nelement=p($E)\nfrom=c($F)\nto=c($T)\n"
        "condition=Start AND ?\nfollowup=~ AND ~\n"
        "name=drop\nelement=q($E)\nfrom=bag($Z,$F)\nto=c($T)\ncondition=Start AND ?\nfollowup=~\n"
        "name=any\nplayer=2\nelement=q($E)\nfrom=bag($Z,$F)\nto=c($T)\ncondition=Start\n"
        "name=lift\nelement=q($E)\nfrom=c($F)\nto=bag($Z,$T)\ncondition=Start AND ?\n"
        "name=rival\nstate=1\nelement=p($E)\nfrom=c($F)\nto=c($T)\ncondition=Start AND ?\n"
        "awardPlayer=PLAYER\nwithScore=#\nfollowup=~\n"
        "[END OF GAME]\nsituation=? AND ? AND ?\nwinner=PLAYER\n",
    };
    int compiled_moves = 0;
    for (int seed = 0; seed < rounds(200); seed++) {
        struct rng rng = rng_seeded(seed);
        struct registry registry;
        struct bytes text = {0};
        struct error error;
        registry_open(&registry);
        bytes_printf(&text, "%s", RULE_FILE_ROW);
        generate(&text, forms[seed % 2], &rng, 1 + seed % 3);
        struct variant *variant = rule_file_try(&registry, bytes_text(&text), "", &error);
        if (variant)
            compiled_moves += rule_file_check_compiler(variant, 6, 12, bytes_text(&text));
        else
            assert_contains(error.message, "before the first move");
        variant_close(variant);
        bytes_free(&text);
        registry_close(&registry);
    }
    assert_true(compiled_moves > 2000);
}

/* Replaces a few characters with others from anywhere in the text, or with a token. */
static char *mutate(char *text, struct rng *rng)
{
    static const char *const tokens[] = {"",  "(",   ")",     ",", "\"", "$",    "..",   "\n", "=",
                                         "-", " { ", "END\n", "[", "0",  "\xff", "NOT ", "/0"};
    uint32_t size = (uint32_t)strlen(text);
    uint32_t at = rng_below(rng, size);
    uint32_t removed = rng_below(rng, size - at < 4 ? size - at : 4);
    const char *source =
        rng_below(rng, 2) ? text + rng_below(rng, size) : tokens[rng_below(rng, COUNT_OF(tokens))];
    char *mutant = memory_format("%.*s%.*s%s", (int)at, text, 1 + (int)rng_below(rng, 12), source,
                                 text + at + removed);
    free(text);
    return mutant;
}

TEST(a_damaged_file_gives_a_located_error_or_a_game)
{
    static const char *const samples[][2] = {
        {"conf/rules/connect4.rules", ",width=3,height=2,line=2"},
        {"conf/rules/reversi.rules", ",size=4"},
        {"conf/rules/hanoi.rules", ",discs=2"},
    };
    int games = 0;
    for (int seed = 0; seed < rounds(600); seed++) {
        const char *const *sample = samples[seed % COUNT_OF(samples)];
        struct rng rng = rng_seeded(seed);
        struct registry registry;
        struct bytes content = {0};
        struct error error;
        registry_open(&registry);
        require_ok(file_read(sample[0], &content, &error), error);
        char *text = memory_text(bytes_text(&content));
        for (int i = 0; i <= seed % 2; i++)
            text = mutate(text, &rng);
        struct variant *variant = rule_file_try(&registry, text, sample[1], &error);
        if (variant)
            games += rule_file_check_compiler(variant, 1, 6, text) > 0;
        else
            require(error.bad_input && (error.located || strstr(error.message, "rules")), "%s",
                    error.message);
        variant_close(variant);
        free(text);
        bytes_free(&content);
        registry_close(&registry);
    }
    assert_true(games > 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compiled_programs_play_as_interpreted_ones),
        cmocka_unit_test(a_damaged_file_gives_a_located_error_or_a_game),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
