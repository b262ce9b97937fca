#include "engines/games/reversi/lanes.h"

void reversi_playouts_avx512(const void *rules, const void *state, const struct playouts *batch)
{
    lane_playouts(rules, state, batch);
}
