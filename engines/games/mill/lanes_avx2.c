#include "engines/games/mill/lanes.h"

void mill_playouts_avx2(const void *rules, const void *state, const struct playouts *batch)
{
    mill_playouts(rules, state, batch);
}
