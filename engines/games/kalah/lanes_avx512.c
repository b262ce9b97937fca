#include "engines/games/kalah/lanes.h"

void kalah_playouts_avx512(const void *rules, const void *state, const struct playouts *batch)
{
    if (batch->count <= BYTE_LANES / 2)
        kalah_playouts_avx2(rules, state, batch);
    else
        kalah_playouts(rules, state, batch);
}
