/* Reversi on 10 by 10, for any processor. */
#include <stdint.h>

typedef unsigned __int128 discs_t;
enum { STRIDE = 10 };

static inline discs_t discs_if_any(discs_t discs, discs_t condition)
{
    return discs & -(discs_t)(condition != 0);
}

#include "engines/games/reversi/rays.h"
#include "engines/games/reversi/steps.h"

void reversi_open_wide(struct variant *variant)
{
    reversi_set_steps(variant);
}
