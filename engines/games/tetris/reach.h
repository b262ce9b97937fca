/* The move generator: where a piece can come to rest by shifts, steps down and turns with the kicks
 * of the Super Rotation System, free of gravity and lock delay. */
#ifndef MARATHON_ENGINES_GAMES_TETRIS_REACH_H
#define MARATHON_ENGINES_GAMES_TETRIS_REACH_H

#include "engines/games/tetris/field.h"

enum {
    SPAWN_X = 4,
    SPAWN_Y = 19,
    KICK_COUNT = 5,

    /* A T has the most. Flat, it has 8 columns with a rest in at most every other row, and upright
     * 9 with one in every third. Each rest may come with three spins. */
    MAX_PLACEMENTS = 2 * (8 * 20 + 9 * 14) * 3,
};

/* The shifts that a turn from `facing` tries in order. `step` is 1 for clockwise, or 3. */
struct cell reach_kick(int mino, int facing, int step, int index);

/* The row in which a piece enters, or -1 if both rows are blocked. */
int reach_spawn_row(const struct field *field, int mino);

/* Lists the canonical placements in a fixed order, one for each set of cells and spin. Of those
 * with equal cells, the greatest spin comes last. */
int reach_list(const struct field *field, int mino, struct placement out[MAX_PLACEMENTS]);

/* Whether the placement's cells are those of a listed one. If so, it becomes that one, with the
 * greatest spin that it can have. */
bool reach_find(const struct field *field, struct placement *placement);

/* For each column, the rows in which the origin of a piece with this shape fits. */
void reach_fits(const struct field *field, const struct cell shape[MINO_CELLS],
                uint64_t out[FIELD_WIDTH]);

/* The sequences of placements of a queue from a field, with clears and without hold. As in the
 * published counts, spins are not told apart, and a piece enters only in row SPAWN_Y. */
int64_t reach_count_sequences(const struct field *field, const char *queue);

#endif
