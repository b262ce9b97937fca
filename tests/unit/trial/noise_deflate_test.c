/* libdeflate reads what noise_deflate writes, and is its measure for size. */
#include "base/rng.h"
#include "results/store/noise_deflate.h"
#include "tests/support/testing.h"

#include <libdeflate.h>
#include <string.h>

enum { MOST_PLANES = 3 };

static uint8_t plain[MOST_PLANES * NOISE_MAX_PLANE], unpacked[2 * sizeof plain];

static size_t round_trip(size_t count, size_t size)
{
    struct bytes packed = {0};
    noise_deflate((struct planes){plain, count, size}, &packed);
    struct libdeflate_decompressor *reader = libdeflate_alloc_decompressor();
    size_t packed_size = packed.size, used = 0;
    assert_int_equal(libdeflate_zlib_decompress_ex(reader, packed.data, packed.size, unpacked,
                                                   count * size, &used, NULL),
                     LIBDEFLATE_SUCCESS);
    assert_int_equal(used, packed.size);
    assert_memory_equal(unpacked, plain, count * size);
    libdeflate_free_decompressor(reader);
    bytes_free(&packed);
    return packed_size;
}

/* Stretches of even noise, of noise so skewed that its codes grow too long, and of repeats. */
static void fill(size_t size, struct rng *rng)
{
    for (size_t at = 0; at < size;) {
        uint32_t kind = rng_below(rng, 4), distance = 1 + rng_below(rng, 1U << rng_below(rng, 16));
        uint32_t length = 1 + rng_below(rng, 1U << rng_below(rng, 17));
        for (; length > 0 && at < size; length--, at++)
            plain[at] = kind == 0       ? (uint8_t)rng_next(rng)
                        : kind == 1     ? (uint8_t)__builtin_ctzll(rng_next(rng))
                        : at < distance ? 0
                                        : plain[at - distance];
    }
}

TEST(any_planes_come_back_whole)
{
    struct rng rng = rng_seeded(1);
    for (int i = 0; i < 400; i++) {
        size_t count = 1 + rng_below(&rng, MOST_PLANES);
        size_t size = i % 4 ? 1 + rng_below(&rng, 1U << rng_below(&rng, 16)) : NOISE_MAX_PLANE;
        fill(count * size, &rng);
        round_trip(count, size);
    }
}

TEST(counts_that_grow_like_fibonacci_numbers_still_get_short_codes)
{
    struct rng rng = rng_seeded(2);
    size_t size = 0;
    for (size_t value = 0, count = 1, next = 2; value < 20;
         value++, next += count, count = next - count)
        for (size_t i = 0; i < count; i++, size++) {
            size_t place = rng_below(&rng, (uint32_t)size + 1);
            plain[size] = plain[place];
            plain[place] = (uint8_t)value;
        }
    round_trip(1, size);
}

TEST(results_numbers_and_constants_pack_no_worse_than_by_libdeflate)
{
    struct rng rng = rng_seeded(3);
    for (size_t row = 0; row < NOISE_MAX_PLANE; row++) {
        plain[row] = (uint8_t)rng_below(&rng, 3);
        plain[NOISE_MAX_PLANE + row] = (uint8_t)(row % 100);
        plain[2 * NOISE_MAX_PLANE + row] = 0;
    }
    struct libdeflate_compressor *peer = libdeflate_alloc_compressor(1);
    size_t by_peer = libdeflate_zlib_compress(peer, plain, sizeof plain, unpacked, sizeof unpacked);
    assert_true(round_trip(MOST_PLANES, NOISE_MAX_PLANE) <= by_peer);
    libdeflate_free_compressor(peer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_planes_come_back_whole),
        cmocka_unit_test(counts_that_grow_like_fibonacci_numbers_still_get_short_codes),
        cmocka_unit_test(results_numbers_and_constants_pack_no_worse_than_by_libdeflate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
