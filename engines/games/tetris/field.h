/* One player's field, the pieces and their placements.
 *
 * A column is a word, whose bit y is the cell (x, y):
 *
 *     y = 39  . . . . . . . . . .   rows 20 to 39 are hidden
 *             :                 :
 *     y = 1   # . . . . . . # # .
 *     y = 0   # # . # # # # # # #
 *         x = 0                 9
 */
#ifndef MARATHON_ENGINES_GAMES_TETRIS_FIELD_H
#define MARATHON_ENGINES_GAMES_TETRIS_FIELD_H

#include <stdbool.h>
#include <stdint.h>

enum { FIELD_WIDTH = 10, FIELD_VISIBLE = 20, FIELD_HEIGHT = 40 };

#define FIELD_ROWS (((uint64_t)1 << FIELD_HEIGHT) - 1)

struct field {
    uint64_t columns[FIELD_WIDTH];
};

enum mino { MINO_I, MINO_O, MINO_T, MINO_L, MINO_J, MINO_S, MINO_Z, MINO_COUNT };
enum { MINO_NONE = MINO_COUNT, MINO_CELLS = 4 };

#define MINO_LETTERS "IOTLJSZ"

/* Each is a clockwise turn from the one before. */
enum facing { FACING_0, FACING_R, FACING_2, FACING_L, FACING_COUNT };

#define FACING_LETTERS "0R2L"

enum spin { SPIN_NONE, SPIN_MINI, SPIN_FULL };

struct cell {
    int8_t x, y;
};

/* A piece at rest. (x, y) is its origin, which is one of its cells. */
struct placement {
    uint8_t mino : 3, facing : 2, spin : 2;
    int8_t x, y;
    bool held; /* it is played by way of the hold */
};

/* A clockwise turn maps (x, y) to (y, -x). */
#define MINO_FACINGS(ax, ay, bx, by, cx, cy)                                                     \
    {                                                                                            \
        {{0, 0}, {ax, ay}, {bx, by}, {cx, cy}}, {{0, 0}, {ay, -(ax)}, {by, -(bx)}, {cy, -(cx)}}, \
            {{0, 0}, {-(ax), -(ay)}, {-(bx), -(by)}, {-(cx), -(cy)}},                            \
            {{0, 0}, {-(ay), ax}, {-(by), bx}, {-(cy), cx}},                                     \
    }

/* The cells of each piece, from its origin. They stand here so that loops unroll for each piece. */
static const struct cell mino_shapes[MINO_COUNT][FACING_COUNT][MINO_CELLS] = {
    [MINO_I] = MINO_FACINGS(-1, 0, 1, 0, 2, 0),  [MINO_O] = MINO_FACINGS(1, 0, 0, 1, 1, 1),
    [MINO_T] = MINO_FACINGS(-1, 0, 1, 0, 0, 1),  [MINO_L] = MINO_FACINGS(-1, 0, 1, 0, 1, 1),
    [MINO_J] = MINO_FACINGS(-1, 0, 1, 0, -1, 1), [MINO_S] = MINO_FACINGS(-1, 0, 0, 1, 1, 1),
    [MINO_Z] = MINO_FACINGS(-1, 1, 0, 1, 1, 0),
};

/* The piece that a letter of either case names, or MINO_NONE. */
int mino_from_letter(char letter);

/* How many facings give different cells: 1, 2 or 4. They are the first ones. */
static inline int mino_facings(int mino)
{
    return mino == MINO_O ? 1 : mino == MINO_I || mino >= MINO_S ? 2 : FACING_COUNT;
}

static inline struct cell placement_cell(struct placement placement, int index)
{
    struct cell cell = mino_shapes[placement.mino][placement.facing][index];
    return (struct cell){(int8_t)(placement.x + cell.x), (int8_t)(placement.y + cell.y)};
}

/* The same cells, by one of the piece's first mino_facings. */
struct placement placement_canonical(struct placement placement);

/* Whether two canonical placements put the same piece on the same cells. */
static inline bool placement_matches(struct placement a, struct placement b)
{
    return a.mino == b.mino && a.facing == b.facing && a.x == b.x && a.y == b.y;
}

/* Whether all its cells are within the walls, the floor and the hidden rows. */
bool placement_is_inside(struct placement placement);

/* The rows that it has cells in, as a set. */
static inline uint64_t placement_rows(struct placement placement)
{
    uint64_t rows = 0;
    for (int i = 0; i < MINO_CELLS; i++)
        rows |= (uint64_t)1 << placement_cell(placement, i).y;
    return rows;
}

/* The size of a set of rows. Unlike the built-in, it is no call on processors without POPCNT. */
static inline int rows_count(uint64_t rows)
{
    rows -= rows >> 1 & 0x5555555555555555U;
    rows = (rows & 0x3333333333333333U) + (rows >> 2 & 0x3333333333333333U);
    return (int)(((rows + (rows >> 4)) & 0x0f0f0f0f0f0f0f0fU) * 0x0101010101010101U >> 56);
}

/* One more than the highest row of a set; 0 if it is empty. */
static inline int rows_height(uint64_t rows)
{
    return 63 - __builtin_clzll(rows << 1 | 1);
}

/* The rows below `height`. */
static inline uint64_t rows_below(int height)
{
    return ((uint64_t)1 << height) - 1;
}

/* Moves a set of rows up, or down if `rise` is negative, by at most 2. */
static inline uint64_t rows_raised(uint64_t rows, int rise)
{
    return rows << (rise + 2) >> 2;
}

/* The walls and the floor are filled. */
static inline bool field_filled(const struct field *field, int x, int y)
{
    return x < 0 || x >= FIELD_WIDTH || y < 0 || (field->columns[x] >> y & 1);
}

/* The rows that hold a cell. */
static inline uint64_t field_used_rows(const struct field *field)
{
    uint64_t rows = 0;
    for (int x = 0; x < FIELD_WIDTH; x++)
        rows |= field->columns[x];
    return rows;
}

static inline uint64_t field_full_rows(const struct field *field)
{
    uint64_t rows = FIELD_ROWS;
    for (int x = 0; x < FIELD_WIDTH; x++)
        rows &= field->columns[x];
    return rows;
}

/* Fills the placement's cells if they are empty, and empties them if they are filled. */
static inline void field_toggle(struct field *field, struct placement placement)
{
    for (int i = 0; i < MINO_CELLS; i++) {
        struct cell cell = placement_cell(placement, i);
        field->columns[cell.x] ^= (uint64_t)1 << cell.y;
    }
}

bool field_fits(const struct field *field, struct placement placement);

/* Adds the piece and removes the full rows. Returns how many those were. */
int field_lock(struct field *field, struct placement placement);

/* Pushes in a row of garbage from below. False if that pushes a cell beyond the hidden rows. */
bool field_raise(struct field *field, int hole);

/* The empty cells under filled ones. */
int field_holes(const struct field *field);

/* The sum of the steps in height between neighbouring columns. */
int field_bumpiness(const struct field *field);

#endif
