/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/mill/random_play.h"
#include "engines/games/mill/steps.h"

void mill_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, mill);
    random_play_offer(variant, mill_random_play);
}
