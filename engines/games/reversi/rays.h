/* Legal moves and flips by shifting whole boards. Before including this, define the type `discs_t`
 * (an integer, or lanes of them), the constant STRIDE (bits to a row), and `discs_if_any`, which
 * gives its first argument where the second has a disc, and none elsewhere. */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_RAYS_H
#define MARATHON_ENGINES_GAMES_REVERSI_RAYS_H

#include "engines/games/reversi/rules.h"

/* The unbroken runs of `through` that start next to a disc of `from`. After the first two discs
 * they grow by two at a step. */
PLAYOUT_INLINE discs_t runs_up(discs_t from, discs_t through, int gap)
{
    discs_t pairs = through & through << gap;
    discs_t runs = through & from << gap;
    runs |= through & runs << gap;
#pragma GCC unroll 4
    for (int length = 2; length < STRIDE - 2; length += 2)
        runs |= pairs & runs << 2 * gap;
    return runs;
}

PLAYOUT_INLINE discs_t runs_down(discs_t from, discs_t through, int gap)
{
    discs_t pairs = (through & through << gap) >> gap;
    discs_t runs = through & from >> gap;
    runs |= through & runs >> gap;
#pragma GCC unroll 4
    for (int length = 2; length < STRIDE - 2; length += 2)
        runs |= pairs & runs >> 2 * gap;
    return runs;
}

PLAYOUT_INLINE discs_t ends_along(discs_t mover, discs_t other, int gap)
{
    return runs_up(mover, other, gap) << gap | runs_down(mover, other, gap) >> gap;
}

PLAYOUT_INLINE discs_t flips_along(discs_t placed, discs_t mover, discs_t other, int gap)
{
    discs_t up = runs_up(placed, other, gap);
    discs_t down = runs_down(placed, other, gap);
    return discs_if_any(up, up << gap & mover) | discs_if_any(down, down >> gap & mover);
}

/* A run that leaves its column passes only through `inner` ones, so none wraps around. */
typedef struct {
    discs_t board, inner;
} masks_t;

PLAYOUT_INLINE discs_t rays_moves(masks_t masks, discs_t mover, discs_t other)
{
    discs_t inner = other & masks.inner;
    discs_t ends = ends_along(mover, inner, 1) | ends_along(mover, inner, STRIDE - 1) |
                   ends_along(mover, other, STRIDE) | ends_along(mover, inner, STRIDE + 1);
    return ends & masks.board & ~(mover | other);
}

PLAYOUT_INLINE discs_t rays_flips(masks_t masks, discs_t placed, discs_t mover, discs_t other)
{
    discs_t inner = other & masks.inner;
    return flips_along(placed, mover, inner, 1) | flips_along(placed, mover, inner, STRIDE - 1) |
           flips_along(placed, mover, other, STRIDE) |
           flips_along(placed, mover, inner, STRIDE + 1);
}

#endif
