#include "base/bytes.h"
#include "base/maths.h"
#include "base/text.h"
#include "engines/api/playout.h"
#include "tests/support/testing.h"

#include <math.h>

TEST(rng_gives_the_published_xoshiro_sequence)
{
    struct rng rng = {{1, 2, 3, 4}};
    static const uint64_t expected[] = {41943041, 58720359, 3588806011781223, 3591011842654386};
    for (int i = 0; i < COUNT_OF(expected); i++)
        assert_int_equal(rng_next(&rng), expected[i]);
}

TEST(maths_agrees_with_libm)
{
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < 20000; i++) {
        double x = (rng_unit(&rng) - 0.5) * (i % 2 ? 1400 : 2);
        assert_near(maths_exp(x) / exp(x), 1, 1e-15);
        assert_near(maths_log(exp(x)) / log(exp(x)), 1, 1e-15);
        assert_near(maths_tanh(x), tanh(x), 1e-15);
    }
    for (uint32_t count = 1; count < 5000; count++)
        assert_near((double)playout_log2(count) / LOG_BRANCHING_ONE, log2(count), 3e-4);
}

TEST(numbers_are_read_whole_or_not_at_all)
{
    int64_t integer = 0;
    double real = 0;
    assert_true(text_to_integer("1e6", &integer) && integer == 1000000);
    assert_true(text_to_integer("9007199254740993", &integer) && integer == 9007199254740993);
    static const char *const bad[] = {"", "1.5", "10k", "0x10", "nan", "9223372036854775808", "."};
    for (int i = 0; i < COUNT_OF(bad); i++)
        require(!text_to_integer(bad[i], &integer), "read \"%s\"", bad[i]);
    assert_true(text_to_seconds("1h30m", &real) && real == 5400);
    assert_false(text_to_seconds("1h30", &real) || text_to_seconds("-1", &real));
}

TEST(integers_of_any_width_survive_encoding)
{
    struct rng rng = rng_seeded(2);
    struct bytes bytes = {0};
    __int128 values[127];
    for (int bits = 0; bits < COUNT_OF(values); bits++) {
        values[bits] = (__int128)((unsigned __int128)rng_next(&rng) << 64 | rng_next(&rng)) >> bits;
        bytes_put_integer(&bytes, values[bits]);
    }
    struct reader reader = reader_over(&bytes);
    for (int bits = 0; bits < COUNT_OF(values); bits++)
        assert_true(reader_wide(&reader) == values[bits]);
    assert_false(reader.failed);
    assert_string_equal(reader_text(&reader), "");
    assert_true(reader.failed);
    bytes_free(&bytes);
}

TEST(specs_ignore_case_and_spaces)
{
    struct pool pool = {0};
    struct spec spec;
    struct error error;
    require_ok(spec_parse(&spec, &pool, " UCT : Playouts = 100 , c=0.7 ", &error), error);
    assert_string_equal(spec_text(&spec), "uct:c=0.7,playouts=100");
    assert_false(spec_parse(&spec, &pool, "uct:c=0,7", &error));
    assert_contains(error.message, "decimals with a point");
    assert_false(spec_parse(&spec, &pool, "uct:c=1,C=2", &error));
    assert_contains(error.message, "c is given twice");
    pool_free(&pool);
}

TEST(any_list_survives_a_spec)
{
    struct rng rng = rng_seeded(3);
    for (int round = 0; round < 2000; round++) {
        char items[3][5] = {{0}};
        for (int i = 0; i < 3; i++)
            for (int at = (int)rng_below(&rng, 5); at-- > 0;)
                items[i][at] = "a ,=:\"'\\"[rng_below(&rng, 8)];
        struct pool pool = {0};
        struct error error;
        struct spec spec = {.pool = &pool, .name = "x"};
        struct text_list list = {3, (const char *[]){items[0], items[1], items[2]}};
        require_ok(spec_set(&spec, "k", text_list_text(list, &pool), &error), error);
        require_ok(spec_parse(&spec, &pool, spec_text(&spec), &error), error);
        require_ok(text_list_parse(&list, &pool, spec_get(&spec, "k"), &error), error);
        assert_int_equal(list.count, 3);
        for (int i = 0; i < 3; i++)
            assert_string_equal(list.items[i], items[i]);
        pool_free(&pool);
    }
}

TEST(logarithms_in_lanes_equal_single_ones)
{
    struct rng rng = rng_seeded(1);
    for (int exponent = -1073; exponent < 1023; exponent++) {
        double values[19], logs[COUNT_OF(values)];
        for (int i = 0; i < COUNT_OF(values); i++)
            logs[i] = values[i] = ldexp(1 + rng_unit(&rng), exponent);
        maths_logs(logs, COUNT_OF(logs));
        for (int i = 0; i < COUNT_OF(values); i++) {
            assert_true(logs[i] == maths_log(values[i]));
            assert_near(logs[i], log(values[i]), 1e-12);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logarithms_in_lanes_equal_single_ones),
        cmocka_unit_test(rng_gives_the_published_xoshiro_sequence),
        cmocka_unit_test(maths_agrees_with_libm),
        cmocka_unit_test(numbers_are_read_whole_or_not_at_all),
        cmocka_unit_test(integers_of_any_width_survive_encoding),
        cmocka_unit_test(specs_ignore_case_and_spaces),
        cmocka_unit_test(any_list_survives_a_spec),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
