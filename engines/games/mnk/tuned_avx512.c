#include "engines/games/mnk/lanes.h"

void mnk_tune_avx512(struct variant *variant)
{
    variant->steps.playouts = lane_playouts;
}
