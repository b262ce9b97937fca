#include "engines/games/connect4/lanes.h"

void connect4_tune_avx512(struct variant *variant)
{
    variant->steps.playouts = lane_playouts;
}
