/* Lists and chooses set bits by tables, which suits short words and a slow pdep. */
#ifndef MARATHON_ENGINES_GAMES_STONES_BITS_H
#define MARATHON_ENGINES_GAMES_STONES_BITS_H

#include "base/cpu.h"
#include "engines/games/bitset.h"

typedef move_t eight_moves __attribute__((vector_size(8 * sizeof(move_t))));

/* For each byte, the positions of its set bits. */
struct bit_lists {
    eight_moves positions[256];
    uint8_t counts[256];
    bool fast_pdep;
};

static inline void bit_lists_fill(struct bit_lists *lists, unsigned cpu)
{
    lists->fast_pdep = cpu & CPU_FAST_PDEP;
    for (int byte = 0; byte < 256; byte++) {
        int count = 0;
        for (int bits = byte; bits; bits &= bits - 1, count++)
            lists->positions[byte][count] = __builtin_ctz(bits);
        lists->counts[byte] = (uint8_t)count;
    }
}

/* Lists `first` + the position of each set bit among the lowest `width`, without a branch that
 * depends on them. Returns their number, and may write eight entries more. */
PLAYOUT_INLINE int bits_list(const struct bit_lists *lists, uint64_t bits, int width, move_t first,
                             move_t *moves)
{
    int count = 0;
    for (; width > 0; width -= 8, bits >>= 8, first += 8) {
        eight_moves listed = lists->positions[bits & 255] + first;
        memcpy(moves + count, &listed, sizeof listed);
        count += lists->counts[bits & 255];
    }
    return count;
}

/* Set bit number `rank`, counting from 0 at the lowest. 0 if no bit is set. */
PLAYOUT_INLINE uint64_t bits_select(const struct bit_lists *lists, uint64_t bits, int rank)
{
#ifdef __BMI2__
    if (lists->fast_pdep)
        return word_select(bits, rank);
#endif
    if (bits <= UINT16_MAX) {
        int low_count = lists->counts[bits & 255];
        int high = -(rank >= low_count);
        uint32_t place = lists->positions[bits >> (high & 8) & 255][rank - (high & low_count)];
        return bits & (uint64_t)1 << ((high & 8) + place);
    }
    uint64_t totals = word_running_counts(bits);
    uint64_t passed = ((rank * BYTES_ONE | BYTES_TOP) - totals) >> 7 & BYTES_ONE;
    int shift = (int)(passed * BYTES_ONE >> 56) * 8 & 63;
    rank -= (int)(totals << 8 >> shift & 255);
    return bits & (uint64_t)1 << (shift + lists->positions[bits >> shift & 255][rank]);
}

#endif
