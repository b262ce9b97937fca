#include "engines/check/conformance.h"
#include "tests/support/testing.h"

#define SMALL "reversi:size=4,position="

static uint64_t start_hash(struct registry *registry, const char *spec)
{
    struct variant *variant = testing_variant(registry, spec);
    uint64_t hash = variant->steps.hash(variant->rules, testing_position(variant, ""));
    variant_close(variant);
    return hash;
}

TEST(the_usual_start_can_be_written_out_in_either_colour)
{
    struct registry registry;
    registry_open(&registry);
    uint64_t usual = start_hash(&registry, "reversi:size=4");
    assert_int_equal(start_hash(&registry, SMALL "-----OX--XO----- X;"), usual);
    assert_int_equal(start_hash(&registry, SMALL "..../.xo./.ox./.... o"), usual);
    assert_int_not_equal(start_hash(&registry, SMALL "-----OX--XO----- O"), usual);
    registry_close(&registry);
}

TEST(a_position_may_start_with_a_pass_on_any_board)
{
    struct registry registry;
    struct error error;
    registry_open(&registry);
    for (int size = 4; size <= 10; size += 2) {
        struct pool pool = {0};
        char *squares = pool_format(&pool, "%0*dXO", size * size - 2, 0);
        for (int i = 0; i < size * size - 2; i++)
            squares[i] = '-';
        struct variant *variant = testing_variant(
            &registry, pool_format(&pool, "reversi:size=%d,position=%s X", size, squares));
        void *end =
            testing_position(variant, pool_format(&pool, "pass %c%d", 'a' + size - 3, size));
        assert_int_equal(variant->steps.player(variant->rules, end), PLAYER_NONE);
        assert_int_equal(variant->steps.outcome(variant->rules, end), -1);
        require_ok(
            conformance_check_playouts(variant, testing_position(variant, ""), 64, 1, &error),
            error);
        variant_close(variant);
        pool_free(&pool);
    }
    registry_close(&registry);
}

TEST(a_bad_position_gets_its_cause)
{
    static const char *const cases[][2] = {
        {SMALL "-----OX--XO-----", "needs 16 squares and then X or O"},
        {SMALL "-----OX--XO------", "needs 16 squares and then X or O"},
        {SMALL "-----OB--XO----- X", "sign 7 is another"},
        {SMALL "-----XX--XX----- O", "the game is over"},
    };
    struct registry registry;
    registry_open(&registry);
    for (int i = 0; i < COUNT_OF(cases); i++) {
        struct error error;
        assert_null(variant_open(&registry, cases[i][0], &error));
        assert_contains(error.message, cases[i][1]);
    }
    registry_close(&registry);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_start_can_be_written_out_in_either_colour),
        cmocka_unit_test(a_position_may_start_with_a_pass_on_any_board),
        cmocka_unit_test(a_bad_position_gets_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
