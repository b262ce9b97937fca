/* Reversi up to 8 by 8, for any processor. */
#include <stdint.h>

typedef uint64_t discs_t;
enum { STRIDE = 8 };

static inline discs_t discs_if_any(discs_t discs, discs_t condition)
{
    return discs & -(discs_t)(condition != 0);
}

#include "engines/games/reversi/rays.h"
#include "engines/games/reversi/steps.h"

void reversi_open_narrow(struct variant *variant)
{
    reversi_set_steps(variant);
}
