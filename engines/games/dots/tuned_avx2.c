/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/dots/random_play.h"
#include "engines/games/dots/steps.h"

void dots_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, dots);
    random_play_offer(variant, dots_random_play);
}
