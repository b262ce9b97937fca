/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/kalah/random_play.h"
#include "engines/games/kalah/steps.h"

void kalah_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, kalah);
    random_play_offer(variant, kalah_random_play);
}
