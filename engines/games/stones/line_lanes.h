/* Narrow boards of the line games, one in each lane. */
#ifndef MARATHON_ENGINES_GAMES_STONES_LINE_LANES_H
#define MARATHON_ENGINES_GAMES_STONES_LINE_LANES_H

#include "engines/games/stones/lanes.h"
#include "engines/games/stones/lines.h"

/* The rules' shifts, in every lane. */
struct lane_shifts {
    lanes_t by[LINES_MAX_ROUNDS][4];
};

PLAYOUT_INLINE void lane_shifts_fill(struct lane_shifts *shifts, const struct line_rules *rules)
{
    for (int round = 0; round < LINES_MAX_ROUNDS; round++)
        for (int direction = 0; direction < 4; direction++)
            shifts->by[round][direction] = lanes_all(rules->shifts[round][direction]);
}

/* A mask of the lanes without a line. */
PLAYOUT_INLINE lanes_t lanes_lack_line(const struct lane_shifts *shifts, lanes_t stones, int rounds)
{
    lanes_t found = {0};
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; direction++) {
        lanes_t runs = stones;
#pragma GCC unroll 3
        for (int round = 0; round < rounds; round++)
            runs &= runs >> shifts->by[round][direction];
        found |= runs;
    }
    return lanes_are_zero(found);
}

/* Of playouts that took `plies` from `state`. `drawn` is a mask. */
PLAYOUT_INLINE lanes_t lanes_line_outcomes(const struct line_rules *rules,
                                           const struct line_state *state, lanes_t plies,
                                           lanes_t drawn)
{
    lanes_t second_wins = (plies + (uint64_t)(state->stones + (rules->line_outcome > 0))) & 1;
    return (1 - 2 * second_wins) & ~drawn;
}

#endif
