/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/breakthrough/steps.h"

void breakthrough_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, breakthrough);
}
