/* What rays.h offers, with the four axes of one board in AVX2 lanes. Before including this, define
 * the integer `discs_t` and STRIDE. */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_AXES_H
#define MARATHON_ENGINES_GAMES_REVERSI_AXES_H

#include "engines/games/reversi/rules.h"

#include <immintrin.h>

typedef uint64_t axis_words __attribute__((vector_size(4 * sizeof(uint64_t))));
#define GAPS ((axis_words){1, STRIDE - 1, STRIDE, STRIDE + 1})

/* A board for each axis. If one word holds a board, the compiler drops all work on `high`. */
struct axes {
    axis_words low, high;
};

enum { HAS_HIGH = sizeof(discs_t) > sizeof(uint64_t) };

typedef struct {
    discs_t board, inner;
} masks_t;

PLAYOUT_INLINE struct axes axes_of(discs_t vertical, discs_t others)
{
    uint64_t low = (uint64_t)others;
    uint64_t high = (uint64_t)((unsigned __int128)others >> 64);
    return (struct axes){{low, low, (uint64_t)vertical, low},
                         {high, high, (uint64_t)((unsigned __int128)vertical >> 64), high}};
}

PLAYOUT_INLINE uint64_t words_merged(axis_words words)
{
    __m128i halves =
        _mm256_castsi256_si128((__m256i)words) | _mm256_extracti128_si256((__m256i)words, 1);
    return (uint64_t)_mm_cvtsi128_si64(halves | _mm_unpackhi_epi64(halves, halves));
}

PLAYOUT_INLINE discs_t axes_merged(struct axes axes)
{
    return (discs_t)((unsigned __int128)words_merged(axes.high) << 64 | words_merged(axes.low));
}

PLAYOUT_INLINE struct axes axes_and(struct axes first, struct axes second)
{
    return (struct axes){first.low & second.low, first.high & second.high};
}

PLAYOUT_INLINE struct axes axes_or(struct axes first, struct axes second)
{
    return (struct axes){first.low | second.low, first.high | second.high};
}

/* Moves each board so many cells along its axis: up the bits, or down if `cells` is negative. */
PLAYOUT_INLINE struct axes axes_moved(struct axes axes, int cells)
{
    axis_words bits = GAPS * (uint64_t)(cells < 0 ? -cells : cells);
    if (cells > 0)
        return (struct axes){axes.low << bits, axes.high << bits | axes.low >> (64 - bits)};
    axis_words carried = HAS_HIGH ? axes.high << (64 - bits) : (axis_words){0};
    return (struct axes){axes.low >> bits | carried, axes.high >> bits};
}

/* As runs_up of rays.h if `way` is 1, and runs_down if it is -1. */
PLAYOUT_INLINE struct axes runs_from(masks_t masks, discs_t from, discs_t other, int way)
{
    struct axes through = axes_and(axes_of(other, other), axes_of(masks.board, masks.inner));
    struct axes pairs = axes_and(through, axes_moved(through, way));
    struct axes runs = axes_and(through, axes_moved(axes_of(from, from), way));
    runs = axes_or(runs, axes_and(through, axes_moved(runs, way)));
#pragma GCC unroll 4
    for (int length = 2; length < STRIDE - 2; length += 2)
        runs = axes_or(runs, axes_and(pairs, axes_moved(runs, 2 * way)));
    return runs;
}

PLAYOUT_INLINE discs_t rays_moves(masks_t masks, discs_t mover, discs_t other)
{
    struct axes ends = axes_or(axes_moved(runs_from(masks, mover, other, 1), 1),
                               axes_moved(runs_from(masks, mover, other, -1), -1));
    return axes_merged(ends) & masks.board & ~(mover | other);
}

/* A disc flips if it is in a run from the new disc, and in one from the mover the other way. The
 * latter need not wait for the choice of move. */
PLAYOUT_INLINE discs_t rays_flips(masks_t masks, discs_t placed, discs_t mover, discs_t other)
{
    struct axes up =
        axes_and(runs_from(masks, placed, other, 1), runs_from(masks, mover, other, -1));
    struct axes down =
        axes_and(runs_from(masks, placed, other, -1), runs_from(masks, mover, other, 1));
    return axes_merged(axes_or(up, down));
}

#endif
