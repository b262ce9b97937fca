#include "engines/games/mill/lanes.h"

void mill_playouts_avx512(const void *rules, const void *state, const struct playouts *batch)
{
    if (batch->count <= BYTE_LANES / 2)
        mill_playouts_avx2(rules, state, batch);
    else
        mill_playouts(rules, state, batch);
}
