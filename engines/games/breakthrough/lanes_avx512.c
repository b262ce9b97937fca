#include "engines/games/breakthrough/lanes.h"

void breakthrough_playouts_avx512(const void *rules, const void *state,
                                  const struct playouts *batch)
{
    if (batch->count <= BYTE_LANES / 2)
        breakthrough_playouts_avx2(rules, state, batch);
    else
        breakthrough_playouts(rules, state, batch);
}
