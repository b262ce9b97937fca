/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/amazons/steps.h"

void amazons_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, amazons);
}
