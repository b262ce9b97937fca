/* Reversi up to 8 by 8, with AVX2. */
#include <stdint.h>

typedef uint64_t discs_t;
enum { STRIDE = 8 };

#include "engines/games/reversi/axes.h"
#include "engines/games/reversi/steps.h"

void reversi_open_narrow_avx2(struct variant *variant)
{
    reversi_set_steps(variant);
}
