#include "engines/games/mnk/lanes.h"

void mnk_tune_avx2(struct variant *variant)
{
    mnk_set_hot_steps(variant);
    variant->steps.playouts = lane_playouts;
}
