/* Hex playouts that report their moves. A random game is the start of a shuffle of the empty cells:
 * the full board gives its winner, and a binary search the stone that completed the chain. */
#ifndef MARATHON_ENGINES_GAMES_HEX_SHUFFLE_H
#define MARATHON_ENGINES_GAMES_HEX_SHUFFLE_H

#include "engines/games/hex/steps.h"

enum { HEX_EXTRAS = PLAYOUT_LENGTH | PLAYOUT_BRANCHING | PLAYOUT_MOVES };

struct hex_shuffle {
    move_t cells[HEX_MAX_MOVES + MOVE_SLACK];
    int count;
    /* By the number of cells played: the stones of the colour that played the last of them. */
    uint64_t stones[HEX_MAX_MOVES + 1][HEX_MAX_WORDS];
};

PLAYOUT_INLINE void hex_shuffle_cells(struct hex_shuffle *shuffle, uint64_t dice)
{
    move_t *cell = shuffle->cells;
#pragma GCC unroll 2
    for (uint32_t left = (uint32_t)shuffle->count; left > 0; left--, cell++) {
        move_t *place = cell + dice_roll(&dice, left), drawn = *place;
        *place = *cell;
        *cell = drawn;
    }
}

/* How many of the cells are played until the game ends. */
PLAYOUT_INLINE int hex_shuffle_bisect(const struct hex *hex, int words, const struct hex_state *now,
                                      struct hex_shuffle *shuffle)
{
    const move_t *cells = shuffle->cells;
    int count = shuffle->count;
    for (int first = 0; first < 2; first++) {
        uint64_t stones[HEX_MAX_WORDS] = {0};
        memcpy(stones, now->stones + ((now->count + first) & 1) * hex->words,
               sizeof *stones * hex->words);
        for (int i = first; i < count; i += 2) {
#pragma GCC unroll 10
            for (int word = 0; word < words; word++)
                shuffle->stones[i + 1][word] = stones[word] |=
                    (uint64_t)(cells[i] / 64 == (unsigned)word) << cells[i] % 64;
        }
    }
    /* The winner is joined after `high` cells, and is not after `low`. */
    int high = count - !hex_is_joined(hex, shuffle->stones[count], (now->count + count - 1) & 1);
    int colour = (now->count + high - 1) & 1, low = -(high & 1);
    while (high - low > 2) {
        int middle = high - (high - low) / 4 * 2;
        bool joined = hex_is_joined(hex, shuffle->stones[middle], colour);
        high = joined ? middle : high;
        low = joined ? low : middle;
    }
    return high;
}

#ifdef __AVX2__
/* The same with no search, for up to 2 * `half` rows of 16 cells. Each cell is a byte that says
 * when it is filled: White's count up from 0, and Black's down from 255. At any threshold between
 * them, a median is a majority. So hex_reduce_words, by medians, leaves the byte of the winning
 * stone. */
PLAYOUT_INLINE int hex_shuffle_reduce(const struct hex *hex, int half, const struct hex_state *now,
                                      struct hex_shuffle *shuffle)
{
    __m128i rows[16 + 1];
    uint8_t *times = (uint8_t *)rows;
    const __m128i bits = _mm_set1_epi64x((int64_t)0x8040201008040201U);
    for (int row = 0; row < 2 * half; row++) {
        int black = row < hex->size ? (int)(now->stones[row / 4] >> row % 4 * 16) : -1;
        __m128i spread = _mm_shuffle_epi8(_mm_cvtsi32_si128(black), _mm_set_epi64x(BYTES_ONE, 0));
        rows[row] = _mm_cmpeq_epi8(spread & bits, bits);
    }
    int colour = now->count & 1, count = shuffle->count;
    int flips[2] = {colour == HEX_BLACK ? 255 : 0, colour == HEX_BLACK ? 0 : 255};
    /* Eight are read before any is written, so that no load waits for a store's address. Those
     * past the end fall in a spare row. */
    _mm256_storeu_si256((__m256i_u *)(shuffle->cells + count), _mm256_set1_epi32(16 * 16));
    for (int first = 0; first < count; first += 8) {
        move_t cells[8];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            cells[i] = shuffle->cells[first + i];
#pragma GCC unroll 8
        for (int i = 0; i < 8; i++)
            times[cells[i]] = (uint8_t)(first / 2 ^ flips[i % 2] ^ i / 2);
    }

    /* A vector holds two rows, `half` apart. */
    __m256i pairs[9];
#pragma GCC unroll 8
    for (int i = 0; i < half; i++)
        pairs[i] = _mm256_set_m128i(rows[half + i], rows[i]);
    for (int step = 2; step < 2 * hex->size; step++) {
        pairs[half] = _mm256_permute2x128_si256(pairs[0], _mm256_set1_epi8(-1), 0x21);
#pragma GCC unroll 8
        for (int i = 0; i < half; i++) {
            __m256i right = _mm256_srli_si256(pairs[i], 1);
            __m256i high = _mm256_min_epu8(_mm256_max_epu8(pairs[i], right), pairs[i + 1]);
            pairs[i] = _mm256_max_epu8(_mm256_min_epu8(pairs[i], right), high);
        }
    }
    int time = _mm256_cvtsi256_si32(pairs[0]) & 255;
    int winner = time < 128 ? HEX_WHITE : HEX_BLACK;
    return 2 * (time < 128 ? time : 255 - time) + (winner != colour) + 1;
}
#endif

PLAYOUT_INLINE int hex_shuffle_length(const struct hex *hex, const struct hex_state *now,
                                      struct hex_shuffle *shuffle)
{
    if (hex->words > 4)
        return hex_shuffle_bisect(hex, HEX_MAX_WORDS, now, shuffle);
#ifdef __AVX2__
    return hex->words == 2   ? hex_shuffle_reduce(hex, 4, now, shuffle)
           : hex->words == 3 ? hex_shuffle_reduce(hex, 6, now, shuffle)
                             : hex_shuffle_reduce(hex, 8, now, shuffle);
#else
    return hex_shuffle_bisect(hex, 4, now, shuffle);
#endif
}

static inline void hex_shuffle_report(const struct hex *hex, const struct hex_shuffle *shuffle,
                                      struct playout_end end, const struct playouts *batch,
                                      int index)
{
    for (int ply = 0; (batch->extras & PLAYOUT_BRANCHING) && ply < end.plies; ply++)
        end.logs += (uint64_t)hex->logs[shuffle->count - ply] << ply % 2 * 32;
    if (batch->extras & PLAYOUT_MOVES) {
        /* Two at a time: one move too many does no harm. */
        struct played_move *played = batch->moves + (size_t)index * PLAYOUT_PLY_CAP;
        for (int ply = 0; ply < end.plies; ply += 2) {
            played[ply] = (struct played_move){shuffle->cells[ply], end.first};
            played[ply + 1] = (struct played_move){shuffle->cells[ply + 1], !end.first};
        }
    }
    playout_end_store(end, batch, index);
}

static inline void hex_shuffle_batch(const struct hex *hex, const struct hex_state *now,
                                     const struct playouts *batch)
{
    struct hex_shuffle shuffle;
    for (int i = 0; i < batch->count; i++) {
        uint64_t dice = dice_of_playout(batch, i);
        shuffle.count = hex_legal(hex, now, shuffle.cells);
        struct playout_end end = {.first = hex_player(hex, now)};
        hex_shuffle_cells(&shuffle, dice);
        end.plies = hex_shuffle_length(hex, now, &shuffle);
        end.outcome = -kit_win_for((end.first + end.plies) & 1);
        hex_shuffle_report(hex, &shuffle, end, batch, i);
    }
}

static inline void hex_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    if (!batch->extras) {
        for (int i = 0; i < batch->count; i++) {
            struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)i));
            batch->outcomes[i] = (int8_t)hex_playout(rules, state, &rng);
        }
    } else if (hex->swap && now->count <= 1 && !now->swapped) {
        hex_traced_playouts(rules, state, batch);
    } else {
        hex_shuffle_batch(hex, now, batch);
    }
}

#endif
