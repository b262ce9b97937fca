/* The rule files that ship in conf/rules. */
#include "engines/check/conformance.h"
#include "tests/support/oracles.h"
#include "tests/support/rule_files.h"

#include <stdlib.h>
#include <string.h>

/* A game from a rule file, standing as the second implementation of a built-in one. */
struct twin {
    struct variant *variant;
    void *state;
};

static void twin_start(void *self)
{
    struct twin *twin = self;
    twin->variant->steps.start(twin->variant->rules, twin->state);
}

static int twin_player(const void *self)
{
    const struct twin *twin = self;
    return twin->variant->steps.player(twin->variant->rules, twin->state);
}

static int twin_legal(const void *self, char (*texts)[MOVE_TEXT_SIZE])
{
    const struct twin *twin = self;
    const struct variant *variant = twin->variant;
    move_t moves[variant->max_moves + MOVE_SLACK];
    int count = variant->steps.legal(variant->rules, twin->state, moves);
    for (int i = 0; i < count; i++)
        variant->steps.move_text(variant->rules, twin->state, moves[i], texts[i]);
    return count;
}

static void twin_apply(void *self, const char *text)
{
    struct twin *twin = self;
    struct error error;
    require_ok(variant_apply_text(twin->variant, twin->state, text, &error), error);
}

static int twin_outcome(const void *self)
{
    const struct twin *twin = self;
    return twin->variant->steps.outcome(twin->variant->rules, twin->state);
}

static void twin_score(const void *self, double points[2])
{
    const struct twin *twin = self;
    twin->variant->steps.score(twin->variant->rules, twin->state, points);
}

static void twin_pieces(const void *self, struct piece *pieces)
{
    const struct twin *twin = self;
    twin->variant->steps.pieces(twin->variant->rules, twin->state, pieces);
}

static void check_twins(const char *name, const char *settings, int games)
{
    struct registry registry;
    registry_open(&registry);
    struct pool *pool = &registry.pool;
    struct variant *built_in =
        testing_variant(&registry, pool_format(pool, "%s:%s", name, settings));
    struct variant *variant = testing_variant(
        &registry, pool_format(pool, "rules:file=conf/rules/%s.rules,%s", name, settings));
    struct twin twin = {variant, testing_position(variant, "")};
    struct naive_game naive = {&twin,      twin_start, twin_player,
                               twin_legal, twin_apply, twin_outcome};
    if (variant->steps.score) {
        naive.score = twin_score;
        naive.pieces = twin_pieces;
    }
    oracle_check_naive(built_in, &naive, games);
    assert_true(rule_file_check_compiler(variant, 2, 100, variant->spec) > 0);
    variant_close(variant);
    variant_close(built_in);
    registry_close(&registry);
}

TEST(connect4_agrees_with_the_built_in_game)
{
    check_twins("connect4", "width=7", 100);
    check_twins("connect4", "width=4,height=4", 100);
    check_twins("connect4", "width=9,height=7,line=5", 20);
    check_twins("connect4", "width=5,height=3,line=3", 50);
}

TEST(reversi_agrees_with_the_built_in_game)
{
    check_twins("reversi", "size=8", 15);
    check_twins("reversi", "size=6", 30);
    check_twins("reversi", "size=4", 200);
}

static void assert_prints(struct variant *variant, const char *moves, const char *expected)
{
    char text[256] = "";
    FILE *out = fmemopen(text, sizeof text, "w");
    variant->steps.print(variant->rules, testing_position(variant, moves), out);
    fclose(out);
    assert_string_equal(text, expected);
}

TEST(two_sides_with_one_type_of_piece_print_differently)
{
    static const char *const cases[][2] = {
        {"0", "M1 .  M2\nM man (M1 a, M2 b)\n"},
        {"2", "M1 .  m1\nM man (m for b)\n"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        char *text =
            memory_format("[PLAYER NAMES]\n1=a\n2=b\n[ELEMENT TYPES]\nname=man\nstates=%s\n"
                          "[LOCATION TYPES]\nname=cell\n[LOCATIONS]\nname=c(1..3)\ntype=cell\n"
                          "[MOVABLE ELEMENTS]\nname=m(1)\ntype=man\nplayer=1\nlocation=c(1)\n"
                          "name=m(2)\ntype=man\nplayer=2\nlocation=c(3)\n"
                          "[GAME RULES]\nname=step\nelement=m($E)\nfrom=c($F)\nto=c($T)\n",
                          cases[i][0]);
        struct registry registry;
        registry_open(&registry);
        struct variant *variant = rule_file_open(&registry, text, "");
        assert_prints(variant, "", cases[i][1]);
        variant_close(variant);
        registry_close(&registry);
        free(text);
    }
}

TEST(hanoi_is_solved_by_the_known_moves)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *variant =
        testing_variant(&registry, "rules:file=conf/rules/hanoi.rules,discs=3");
    const void *state = testing_position(variant, "1-3 1-2 3-2 1-3 2-1 2-3 1-3");
    assert_int_equal(variant->players, 1);
    assert_prints(variant, "1-3",
                  "   1  2  3\n"
                  " 1 .  .  D1\n"
                  " 2 D2 .  .\n"
                  " 3 D3 .  .\n"
                  "D disc\n");
    struct piece pieces[9] = {{0}};
    variant->steps.pieces(variant->rules, testing_position(variant, "1-3"), pieces);
    assert_string_equal(pieces[6].glyph, "=3");
    assert_string_equal(variant->board.sites[6].name, "1.3");
    assert_int_equal(variant->steps.player(variant->rules, state), PLAYER_NONE);
    assert_int_equal(variant->steps.outcome(variant->rules, state), 1);
    struct error error;
    assert_false(variant_apply_text(variant, testing_position(variant, "1-3"), "1-3", &error));
    require_ok(conformance_check_variant(variant, 1, &error), error);
    variant_close(variant);
    registry_close(&registry);
}

TEST(the_board_hooks_describe_reversi)
{
    struct registry registry;
    registry_open(&registry);
    struct variant *variant =
        testing_variant(&registry, "rules:file=conf/rules/reversi.rules,size=4");
    const void *state = testing_position(variant, "");
    struct error error;
    move_t move = 0;
    require_ok(variant_parse_move(variant, state, "a2", &move, &error), error);
    struct move_facts facts = variant->steps.move_facts(variant->rules, state, move);
    const struct site *site = &variant->board.sites[facts.to];
    assert_int_equal(facts.tags, TAG_ADD_DECISION | TAG_FLIP);
    assert_string_equal(site->name, "a2");
    assert_true(site->x == 0 && site->y == 1 && variant->board.site_count == 16);
    assert_prints(variant, "a2",
                  "   a  b  c  d\n"
                  " 1 .  .  .  .\n"
                  " 2 D1 D1 D1 .\n"
                  " 3 .  D1 D2 .\n"
                  " 4 .  .  .  .\n"
                  "D disc (D1 black, D2 white)\n"
                  "black 4, white 1\n");
    variant_close(variant);
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(connect4_agrees_with_the_built_in_game),
        cmocka_unit_test(reversi_agrees_with_the_built_in_game),
        cmocka_unit_test(two_sides_with_one_type_of_piece_print_differently),
        cmocka_unit_test(hanoi_is_solved_by_the_known_moves),
        cmocka_unit_test(the_board_hooks_describe_reversi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
