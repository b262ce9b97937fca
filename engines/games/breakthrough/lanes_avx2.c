#include "engines/games/breakthrough/lanes.h"

void breakthrough_playouts_avx2(const void *rules, const void *state, const struct playouts *batch)
{
    breakthrough_playouts(rules, state, batch);
}
