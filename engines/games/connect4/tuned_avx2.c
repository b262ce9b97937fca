#include "engines/games/connect4/lanes.h"

void connect4_tune_avx2(struct variant *variant)
{
    connect4_set_hot_steps(variant);
    variant->steps.playouts = lane_playouts;
}
