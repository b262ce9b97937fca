/* Reversi up to 8 by 8, with the four axes of one board in AVX2 lanes. */
#include "engines/games/reversi/rules.h"

#include <immintrin.h>

typedef uint64_t discs_t;
enum { STRIDE = 8 };

typedef uint64_t axes_t __attribute__((vector_size(4 * sizeof(uint64_t))));
#define GAPS ((axes_t){1, STRIDE - 1, STRIDE, STRIDE + 1})

struct ray_masks {
    discs_t board, inner;
};

PLAYOUT_INLINE axes_t on_all_axes(discs_t discs)
{
    return (axes_t){discs, discs, discs, discs};
}

PLAYOUT_INLINE discs_t on_any_axis(axes_t axes)
{
    __m128i halves =
        _mm256_castsi256_si128((__m256i)axes) | _mm256_extracti128_si256((__m256i)axes, 1);
    return (discs_t)_mm_cvtsi128_si64(halves | _mm_unpackhi_epi64(halves, halves));
}

struct runs {
    axes_t up, down;
};

/* As runs_up and runs_down of rays.h. */
PLAYOUT_INLINE struct runs runs_from(struct ray_masks masks, axes_t from, discs_t other)
{
    axes_t through =
        on_all_axes(other) & (axes_t){masks.inner, masks.inner, masks.board, masks.inner};
    axes_t up_pairs = through & through << GAPS;
    axes_t down_pairs = through & through >> GAPS;
    struct runs runs = {through & from << GAPS, through & from >> GAPS};
    runs.up |= through & runs.up << GAPS;
    runs.down |= through & runs.down >> GAPS;
#pragma GCC unroll 2
    for (int length = 2; length < STRIDE - 2; length += 2) {
        runs.up |= up_pairs & runs.up << 2 * GAPS;
        runs.down |= down_pairs & runs.down >> 2 * GAPS;
    }
    return runs;
}

PLAYOUT_INLINE discs_t rays_moves(struct ray_masks masks, discs_t mover, discs_t other)
{
    struct runs runs = runs_from(masks, on_all_axes(mover), other);
    return on_any_axis(runs.up << GAPS | runs.down >> GAPS) & masks.board & ~(mover | other);
}

/* A disc flips if it is in a run from the new disc, and in one from the mover the other way. The
 * latter need not wait for the choice of move. */
PLAYOUT_INLINE discs_t rays_flips(struct ray_masks masks, discs_t placed, discs_t mover,
                                  discs_t other)
{
    struct runs closed = runs_from(masks, on_all_axes(mover), other);
    struct runs opened = runs_from(masks, on_all_axes(placed), other);
    return on_any_axis((opened.up & closed.down) | (opened.down & closed.up));
}

#include "engines/games/reversi/steps.h"

void reversi_open_narrow_avx2(struct variant *variant)
{
    reversi_set_steps(variant);
}
