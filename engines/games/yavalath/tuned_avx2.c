/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/yavalath/steps.h"

void yavalath_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, yavalath);
}
