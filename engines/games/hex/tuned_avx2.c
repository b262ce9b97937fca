/* The hot steps, compiled for AVX2 and BMI2. */
#include "engines/games/hex/random_play.h"
#include "engines/games/hex/shuffle.h"

void hex_tune_avx2(struct variant *variant)
{
    KIT_TUNE(variant, hex);
    random_play_offer(variant, hex_random_play);
    kit_more(variant)->fill_board = hex_fill_board;
    variant->steps.playouts = hex_playouts;
}
