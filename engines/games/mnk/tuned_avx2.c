#include "engines/games/mnk/lanes.h"
#include "engines/games/mnk/random_play.h"

void mnk_tune_avx2(struct variant *variant)
{
    mnk_set_hot_steps(variant);
    random_play_offer(variant, mnk_random_play);
    variant->steps.playouts = lane_playouts;
}
