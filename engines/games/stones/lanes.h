/* Vectors of 64-bit lanes, a game in each: four in a file named *_avx2.c, eight in *_avx512.c. C's
 * operators work on them; this adds what those lack. A mask is all ones or all zeros in a lane. */
#ifndef MARATHON_ENGINES_GAMES_STONES_LANES_H
#define MARATHON_ENGINES_GAMES_STONES_LANES_H

#include "engines/games/stones/dice.h"

#include <immintrin.h>

#ifdef __AVX512F__
enum { LANES = 8 };
#else
enum { LANES = 4 };
#endif

typedef uint64_t lanes_t __attribute__((vector_size(LANES * sizeof(uint64_t))));

/* lanes_multiply takes the low halves. lanes_look_up reads one of eight entries, and may leave
 * anything in the high half. lanes_low_bytes packs the lowest byte of each lane into a word. */
#ifdef __AVX512F__
#define LANE_NUMBERS ((lanes_t){0, 1, 2, 3, 4, 5, 6, 7})

PLAYOUT_INLINE lanes_t lanes_multiply(lanes_t first, lanes_t second)
{
    return (lanes_t)_mm512_mul_epu32((__m512i)first, (__m512i)second);
}

PLAYOUT_INLINE bool lanes_overlap(lanes_t first, lanes_t second)
{
    return _mm512_test_epi64_mask((__m512i)first, (__m512i)second);
}

PLAYOUT_INLINE lanes_t lanes_choose(lanes_t mask, lanes_t chosen, lanes_t otherwise)
{
    return (chosen & mask) | (otherwise & ~mask);
}

PLAYOUT_INLINE lanes_t lanes_look_up(const uint32_t *table, lanes_t index)
{
    __m512i entries = _mm512_maskz_loadu_epi32(0xff, table);
    return (lanes_t)_mm512_permutexvar_epi32((__m512i)index, entries);
}

PLAYOUT_INLINE uint64_t lanes_low_bytes(lanes_t lanes)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm512_cvtepi64_epi8((__m512i)lanes));
}
#else
#define LANE_NUMBERS ((lanes_t){0, 1, 2, 3})

PLAYOUT_INLINE lanes_t lanes_multiply(lanes_t first, lanes_t second)
{
    return (lanes_t)_mm256_mul_epu32((__m256i)first, (__m256i)second);
}

PLAYOUT_INLINE bool lanes_overlap(lanes_t first, lanes_t second)
{
    return !_mm256_testz_si256((__m256i)first, (__m256i)second);
}

PLAYOUT_INLINE lanes_t lanes_choose(lanes_t mask, lanes_t chosen, lanes_t otherwise)
{
    return (lanes_t)_mm256_blendv_pd((__m256d)otherwise, (__m256d)chosen, (__m256d)mask);
}

PLAYOUT_INLINE lanes_t lanes_look_up(const uint32_t *table, lanes_t index)
{
    __m256i entries = _mm256_loadu_si256((const __m256i_u *)table);
    return (lanes_t)_mm256_permutevar8x32_epi32(entries, (__m256i)index);
}

PLAYOUT_INLINE uint64_t lanes_low_bytes(lanes_t lanes)
{
    __m256i words =
        _mm256_permutevar8x32_epi32((__m256i)lanes, _mm256_set_epi32(0, 0, 0, 0, 6, 4, 2, 0));
    __m128i bytes = _mm_shuffle_epi8(_mm256_castsi256_si128(words), _mm_cvtsi32_si128(0x0c080400));
    return (uint32_t)_mm_cvtsi128_si32(bytes);
}
#endif

PLAYOUT_INLINE lanes_t lanes_all(uint64_t value)
{
    return (lanes_t){0} + value;
}

PLAYOUT_INLINE lanes_t lanes_are_zero(lanes_t lanes)
{
    return (lanes_t)(lanes == 0);
}

/* dice_of_playout, for the playouts from `first` on. */
PLAYOUT_INLINE lanes_t lanes_dice(const struct playouts *batch, int first)
{
    lanes_t x = batch->seed + HASH_GOLDEN * ((uint64_t)first + 1) + HASH_GOLDEN * LANE_NUMBERS;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return (x ^ x >> 31) >> 1 | 1;
}

/* As their namesakes in dice.h. */

PLAYOUT_INLINE lanes_t lanes_throw(lanes_t *dice)
{
    return *dice = lanes_multiply(*dice, lanes_all(DICE_MULTIPLIER)) + (*dice >> 32);
}

PLAYOUT_INLINE lanes_t lanes_read(lanes_t *thrown, lanes_t sides)
{
    *thrown = lanes_multiply(*thrown, sides);
    return *thrown >> 32;
}

PLAYOUT_INLINE lanes_t lanes_roll(lanes_t *dice, lanes_t sides)
{
    lanes_t thrown = lanes_throw(dice);
    return lanes_read(&thrown, sides);
}

/* How many lanes hold playouts of the batch, if the first holds playout `first`. */
PLAYOUT_INLINE int lanes_in_use(const struct playouts *batch, int first)
{
    return batch->count - first < LANES ? batch->count - first : LANES;
}

PLAYOUT_INLINE void lanes_store_outcomes(lanes_t outcomes, const struct playouts *batch, int first)
{
    uint64_t bytes = lanes_low_bytes(outcomes);
    if (lanes_in_use(batch, first) == LANES) {
        memcpy(batch->outcomes + first, &bytes, LANES);
        return;
    }
    for (int i = first; i < batch->count; i++, bytes >>= 8)
        batch->outcomes[i] = (int8_t)bytes;
}

#endif
