/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/chess/steps.h"

void chess_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, chess);
    struct more_steps *more = pool_alloc(&variant->pool, 1, sizeof *more);
    *more = *variant->more;
    more->perft = chess_perft;
    variant->more = more;
}
