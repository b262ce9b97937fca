#include "engines/games/connect4/lanes.h"
#include "engines/games/connect4/random_play.h"

void connect4_tune_avx2(struct variant *variant)
{
    connect4_set_hot_steps(variant);
    random_play_offer(variant, connect4_random_play);
    variant->steps.playouts = lane_playouts;
}
