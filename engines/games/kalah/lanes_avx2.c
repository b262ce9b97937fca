#include "engines/games/kalah/lanes.h"

void kalah_playouts_avx2(const void *rules, const void *state, const struct playouts *batch)
{
    kalah_playouts(rules, state, batch);
}
