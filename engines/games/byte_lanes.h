/* Vectors of bytes, a game in each: 16 in plain code, 32 in a file named *_avx2.c and 64 in
 * *_avx512.c. C's operators work on them; this adds what those lack. A mask is all ones or all
 * zeros in a lane.
 *
 * The games of a vector take their steps together, and a finished one idles. Eight playouts share
 * a random stream, from which each step draws the same amount, so no outcome depends on the width
 * of the vector. */
#ifndef MARATHON_ENGINES_GAMES_BYTE_LANES_H
#define MARATHON_ENGINES_GAMES_BYTE_LANES_H

#include "engines/games/kit.h"

#ifdef __SSE2__
#include <immintrin.h>
#endif

#if defined __AVX512BW__
enum { BYTE_LANES = 64 };
#elif defined __AVX2__
enum { BYTE_LANES = 32 };
#else
enum { BYTE_LANES = 16 };
#endif

typedef uint8_t octets_t __attribute__((vector_size(BYTE_LANES)));
typedef int8_t signed_octets_t __attribute__((vector_size(BYTE_LANES)));
typedef uint16_t octet_pairs_t __attribute__((vector_size(BYTE_LANES)));
typedef uint64_t octet_words_t __attribute__((vector_size(BYTE_LANES)));

PLAYOUT_INLINE octets_t octets_all(unsigned value)
{
    return (octets_t){0} + (uint8_t)value;
}

PLAYOUT_INLINE octets_t octets_equal(octets_t first, octets_t second)
{
    return (octets_t)(first == second);
}

PLAYOUT_INLINE octets_t octets_zero(octets_t lanes)
{
    return octets_equal(lanes, octets_all(0));
}

/* Compares them as signed numbers. */
PLAYOUT_INLINE octets_t octets_less(octets_t first, octets_t second)
{
    return (octets_t)((signed_octets_t)first < (signed_octets_t)second);
}

PLAYOUT_INLINE bool octets_any(octets_t mask)
{
#if defined __AVX512BW__
    return _mm512_movepi8_mask((__m512i)mask);
#elif defined __AVX2__
    return _mm256_movemask_epi8((__m256i)mask);
#else
    return ((octet_words_t)mask)[0] | ((octet_words_t)mask)[1];
#endif
}

/* The number of set bits. */
PLAYOUT_INLINE octets_t octets_count(octets_t lanes)
{
#ifdef __AVX2__
    const __m128i counts = _mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4);
#endif
#if defined __AVX512BW__
    __m512i table = _mm512_broadcast_i32x4(counts);
    return (octets_t)_mm512_shuffle_epi8(table, (__m512i)(lanes & 15)) +
           (octets_t)_mm512_shuffle_epi8(table, (__m512i)(lanes >> 4));
#elif defined __AVX2__
    __m256i table = _mm256_broadcastsi128_si256(counts);
    return (octets_t)_mm256_shuffle_epi8(table, (__m256i)(lanes & 15)) +
           (octets_t)_mm256_shuffle_epi8(table, (__m256i)(lanes >> 4));
#else
    octet_pairs_t sums = (octet_pairs_t)lanes;
    sums -= sums >> 1 & 0x5555;
    sums = (sums & 0x3333) + (sums >> 2 & 0x3333);
    return (octets_t)((sums + (sums >> 4)) & 0x0f0f);
#endif
}

/* The high halves of the products. */
PLAYOUT_INLINE octet_pairs_t octet_pairs_scale(octet_pairs_t first, octet_pairs_t second)
{
#if defined __AVX512BW__
    return (octet_pairs_t)_mm512_mulhi_epu16((__m512i)first, (__m512i)second);
#elif defined __AVX2__
    return (octet_pairs_t)_mm256_mulhi_epu16((__m256i)first, (__m256i)second);
#elif defined __SSE2__
    return (octet_pairs_t)_mm_mulhi_epu16((__m128i)first, (__m128i)second);
#else
    for (int i = 0; i < BYTE_LANES / 2; i++)
        first[i] = (uint16_t)((uint32_t)first[i] * second[i] >> 16);
    return first;
#endif
}

/* A struct rng for each eight lanes. */
struct octet_rng {
    octet_words_t words[4];
};

PLAYOUT_INLINE octet_pairs_t octet_rng_next(struct octet_rng *rng)
{
    octet_words_t *s = rng->words;
    octet_words_t sum = s[0] + s[3], result = (sum << 23 | sum >> 41) + s[0], shifted = s[1] << 17;
    s[2] ^= s[0];
    s[3] ^= s[1];
    s[1] ^= s[2];
    s[0] ^= s[3];
    s[2] ^= shifted;
    s[3] = s[3] << 45 | s[3] >> 19;
    return (octet_pairs_t)result;
}

/* The randomness of one draw: 16 bits for each lane. */
struct octet_ticket {
    octet_pairs_t even, odd;
};

PLAYOUT_INLINE struct octet_ticket octet_ticket_next(struct octet_rng *rng)
{
    octet_pairs_t even = octet_rng_next(rng);
    return (struct octet_ticket){even, octet_rng_next(rng)};
}

/* Scales a fraction of 24 bits: those of `high`, then the low byte of `low`. */
PLAYOUT_INLINE octet_pairs_t octet_pairs_below(octet_pairs_t bound, octet_pairs_t high,
                                               octet_pairs_t low)
{
    octet_pairs_t carry = (octet_pairs_t)(octet_pairs_scale(low << 8, bound) > ~(high * bound));
    return octet_pairs_scale(high, bound) - carry;
}

/* From 0 to bound - 1, or 0 for a bound of 0. A lane borrows its neighbour's least telling bits,
 * which keeps the bias below bound / 2^24. */
PLAYOUT_INLINE octets_t octets_below(octets_t bound, struct octet_ticket ticket)
{
    octet_pairs_t pairs = (octet_pairs_t)bound;
    return (octets_t)(octet_pairs_below(pairs & 0xff, ticket.even, ticket.odd) |
                      octet_pairs_below(pairs >> 8, ticket.odd, ticket.even) << 8);
}

enum { OCTETS_MAX_SETS = 24 };

/* Clears all bits of `sets` but one in each lane, each as likely to stay. A lane has fewer than
 * 128. Returns the mask of the lanes that have none. */
PLAYOUT_INLINE octets_t octets_keep_one(octets_t *sets, int count, struct octet_ticket ticket)
{
    octets_t sizes[OCTETS_MAX_SETS], total = {0};
#pragma GCC unroll 24
    for (int i = 0; i < count; i++)
        total += sizes[i] = octets_count(sets[i]);
    octets_t rank = octets_below(total, ticket), passed = {0}, chosen = {0}, skipped = {0};
#pragma GCC unroll 24
    for (int i = 0; i < count; i++) {
        /* The rank turns negative at the set that holds the bit. */
        octets_t next = rank - sizes[i], here = octets_less(next, octets_all(0)) & ~passed;
        chosen |= sets[i] &= here;
        skipped |= rank & here;
        passed |= here;
        rank = next;
    }
#pragma GCC unroll 7
    for (int i = 0; i < 7; i++)
        chosen &= chosen + octets_less(octets_all(i), skipped);
    chosen &= -chosen;
#pragma GCC unroll 24
    for (int i = 0; i < count; i++)
        sets[i] &= chosen;
    return ~passed;
}

/* Plays one vector of games from `state`, and returns their outcomes. */
typedef octets_t octet_playout(const void *rules, const void *state, struct octet_rng rng);

PLAYOUT_INLINE void octets_play_batch(octet_playout *play, const void *rules, const void *state,
                                      const struct playouts *batch)
{
    for (int first = 0; first < batch->count; first += BYTE_LANES) {
        struct octet_rng streams = {0};
        for (int i = 0; i < BYTE_LANES / 8; i++) {
            struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)first / 8 + i));
            for (int word = 0; word < 4; word++)
                streams.words[word][i] = rng.words[word];
        }
        octets_t outcomes = play(rules, state, streams);
        int left = batch->count - first;
        memcpy(batch->outcomes + first, &outcomes, left < BYTE_LANES ? (size_t)left : BYTE_LANES);
    }
}

/* A game's `playouts` step in each width. */
typedef void octet_batch(const void *rules, const void *state, const struct playouts *batch);

/* The widest that the processor has: GAME_playouts, GAME_playouts_avx2 or GAME_playouts_avx512. */
#ifdef __x86_64__
#define OCTETS_WIDEST(variant, game)                      \
    ((variant)->cpu & CPU_AVX512 ? game##_playouts_avx512 \
     : (variant)->cpu & CPU_AVX2 ? game##_playouts_avx2   \
                                 : game##_playouts)
#else
#define OCTETS_WIDEST(variant, game) game##_playouts
#endif

#endif
