/* Counting, listing and choosing the set bits of a word. */
#ifndef MARATHON_ENGINES_GAMES_STONES_BITS_H
#define MARATHON_ENGINES_GAMES_STONES_BITS_H

#include "engines/playout.h"

#define BYTE_ONES 0x0101010101010101U

/* The set bits of each byte, counted in that byte. */
static inline uint64_t bits_by_byte(uint64_t bits)
{
    bits -= bits >> 1 & BYTE_ONES * 0x55;
    bits = (bits & BYTE_ONES * 0x33) + (bits >> 2 & BYTE_ONES * 0x33);
    return (bits + (bits >> 4)) & BYTE_ONES * 0x0f;
}

static inline int bits_count(uint64_t bits)
{
#if defined(__x86_64__) && !defined(__POPCNT__)
    return (int)(bits_by_byte(bits) * BYTE_ONES >> 56); /* the builtin would be a library call */
#else
    return __builtin_popcountll(bits);
#endif
}

typedef move_t four_moves __attribute__((vector_size(4 * sizeof(move_t))));

/* For each byte, the positions of its set bits. */
struct bit_lists {
    four_moves positions[256][2];
    uint8_t counts[256];
};

static inline void bit_lists_fill(struct bit_lists *lists)
{
    for (int byte = 0; byte < 256; byte++) {
        int count = 0;
        for (int bits = byte; bits; bits &= bits - 1, count++)
            lists->positions[byte][count / 4][count % 4] = __builtin_ctz(bits);
        lists->counts[byte] = (uint8_t)count;
    }
}

/* Lists `first` + the position of each set bit among the lowest `width`, without a branch that
 * depends on them. Returns their number, and may write eight entries more. */
static inline int bits_list(const struct bit_lists *lists, uint64_t bits, int width, move_t first,
                            move_t *moves)
{
    int count = 0;
    for (; width > 0; width -= 8, bits >>= 8, first += 8) {
        four_moves low = lists->positions[bits & 255][0] + first;
        four_moves high = lists->positions[bits & 255][1] + first;
        memcpy(moves + count, &low, sizeof low);
        memcpy(moves + count + 4, &high, sizeof high);
        count += lists->counts[bits & 255];
    }
    return count;
}

/* Set bit number `rank`, counting from 0 at the lowest. 0 if no bit is set. */
static inline uint64_t bits_select(const struct bit_lists *lists, uint64_t bits, int rank)
{
    uint64_t totals = bits_by_byte(bits) * BYTE_ONES;
    uint64_t passed = ((rank * BYTE_ONES | BYTE_ONES << 7) - totals) >> 7 & BYTE_ONES;
    int shift = (int)(passed * BYTE_ONES >> 56) * 8 & 63;
    rank -= (int)(totals << 8 >> shift & 255);
    return bits &
           (uint64_t)1 << (shift + lists->positions[bits >> shift & 255][rank / 4][rank % 4]);
}

#endif
