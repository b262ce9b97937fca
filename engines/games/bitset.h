/* Sets of sites held in 64-bit words. Each call compiles to BMI2 or AVX2 instructions in a tuned
 * file and to plain C elsewhere, with the same result. */
#ifndef MARATHON_ENGINES_GAMES_BITSET_H
#define MARATHON_ENGINES_GAMES_BITSET_H

#include "engines/games/stones/dice.h"

#ifdef __BMI2__
#include <immintrin.h>
#endif

#define BYTES_ONE 0x0101010101010101U
#define BYTES_TOP 0x8080808080808080U

/* In each byte, the number of set bits in that byte and all below it. */
PLAYOUT_INLINE uint64_t word_running_counts(uint64_t word)
{
    word -= word >> 1 & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + (word >> 2 & 0x3333333333333333U);
    return ((word + (word >> 4)) & 0x0f0f0f0f0f0f0f0fU) * BYTES_ONE;
}

PLAYOUT_INLINE int word_count(uint64_t word)
{
#if defined __x86_64__ && !defined __POPCNT__
    return (int)(word_running_counts(word) >> 56);
#else
    return __builtin_popcountll(word);
#endif
}

/* The set bit that has `rank` set bits below it, alone in its word. There must be one. */
PLAYOUT_INLINE uint64_t word_select(uint64_t word, uint32_t rank)
{
#ifdef __BMI2__
    return _pdep_u64((uint64_t)1 << rank, word);
#else
    uint64_t counts = word_running_counts(word);
    int shift = __builtin_ctzll(~((rank * BYTES_ONE | BYTES_TOP) - counts) & BYTES_TOP) - 7;
    rank -= counts << 8 >> shift & 0xff;
    /* The same search again, with the bits of that byte spread over a word. */
    uint64_t spread = (word >> shift & 0xff) * BYTES_ONE & 0x8040201008040201U;
    counts = ((spread + ~BYTES_TOP) >> 7 & BYTES_ONE) * BYTES_ONE;
    shift += __builtin_ctzll(~((rank * BYTES_ONE | BYTES_TOP) - counts) & BYTES_TOP) >> 3;
    return (uint64_t)1 << shift;
#endif
}

/* One of the set bits, each as likely, alone in its word. */
PLAYOUT_INLINE uint64_t word_draw(uint64_t word, uint64_t *dice)
{
    return word_select(word, dice_roll(dice, (uint32_t)word_count(word)));
}

/* Writes `base` plus the position of each set bit, lowest first, and returns the end of the list.
 * Meant for dense words. May scribble on eight entries past the end. */
PLAYOUT_INLINE move_t *word_list(uint64_t word, move_t base, move_t *moves)
{
#ifdef __BMI2__
    __m256i bases = _mm256_set1_epi32((int)base);
#pragma GCC unroll 8
    for (int byte = 0; byte < 8; byte++) {
        uint64_t chosen = _pdep_u64(word >> 8 * byte, BYTES_ONE);
        uint64_t places = _pext_u64(0x0706050403020100U + BYTES_ONE * 8 * byte, chosen * 0xff);
        __m256i wide = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)places));
        _mm256_storeu_si256((__m256i *)moves, _mm256_add_epi32(wide, bases));
        moves += word_count(chosen);
    }
#else
    for (; word; word &= word - 1)
        *moves++ = base + (move_t)__builtin_ctzll(word);
#endif
    return moves;
}

PLAYOUT_INLINE bool bitset_has(const uint64_t *words, unsigned index)
{
    return words[index / 64] >> index % 64 & 1;
}

PLAYOUT_INLINE void bitset_flip(uint64_t *words, unsigned index)
{
    words[index / 64] ^= (uint64_t)1 << index % 64;
}

/* The word is known some cycles before the bit, so the two stay apart. */
struct bit_place {
    unsigned word, bit;
};

/* A member of a non-empty set, each as likely. */
PLAYOUT_INLINE struct bit_place bitset_draw(const uint64_t *words, int count, uint64_t *dice)
{
    uint32_t total = 0;
#pragma GCC unroll 12
    for (int i = 0; i < count; i++)
        total += (uint32_t)word_count(words[i]);
    uint32_t ticket = dice_roll(dice, total);
    uint32_t below = 0, skipped = 0, chosen = 0;
    uint64_t word = words[0];
#pragma GCC unroll 12
    for (int i = 1; i < count; i++) {
        /* Masks, since a branch here could not be predicted. */
        uint32_t size = (uint32_t)word_count(words[i - 1]);
        below += size;
        uint64_t passed = -(uint64_t)(ticket >= below);
        skipped += size & passed;
        chosen -= passed;
        word ^= (words[i - 1] ^ words[i]) & passed;
    }
    return (struct bit_place){chosen,
                              (unsigned)__builtin_ctzll(word_select(word, ticket - skipped))};
}

PLAYOUT_INLINE uint64_t bitset_hash(uint64_t hash, const uint64_t *words, int count)
{
    for (int i = 0; i < count; i++)
        hash = hash_join(hash, words[i]);
    return hash;
}

#endif
