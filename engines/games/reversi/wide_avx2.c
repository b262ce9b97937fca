/* Reversi on 10 by 10, with AVX2. */
#include <stdint.h>

typedef unsigned __int128 discs_t;
enum { STRIDE = 10 };

#include "engines/games/reversi/axes.h"
#include "engines/games/reversi/steps.h"

void reversi_open_wide_avx2(struct variant *variant)
{
    reversi_set_steps(variant);
}
