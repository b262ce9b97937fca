/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/breakthrough/random_play.h"
#include "engines/games/breakthrough/steps.h"

void breakthrough_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, breakthrough);
    random_play_offer(variant, breakthrough_random_play);
}
