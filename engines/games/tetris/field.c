#include "engines/games/tetris/field.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

int mino_from_letter(char letter)
{
    static const char letters[] = MINO_LETTERS;
    const char *found = strchr(letters, toupper((unsigned char)letter));
    return found ? (int)(found - letters) : MINO_NONE;
}

struct placement placement_canonical(struct placement placement)
{
    int facing = placement.facing % mino_facings(placement.mino);
    /* Equal sets of cells have equal sums. */
    int x = 0;
    int y = 0;
    for (int i = 0; i < MINO_CELLS; i++) {
        x += placement_cell(placement, i).x - mino_shapes[placement.mino][facing][i].x;
        y += placement_cell(placement, i).y - mino_shapes[placement.mino][facing][i].y;
    }
    placement.facing = facing;
    placement.x = (int8_t)(x / MINO_CELLS);
    placement.y = (int8_t)(y / MINO_CELLS);
    return placement;
}

bool placement_is_inside(struct placement placement)
{
    for (int i = 0; i < MINO_CELLS; i++) {
        struct cell cell = placement_cell(placement, i);
        if (cell.x < 0 || cell.x >= FIELD_WIDTH || cell.y < 0 || cell.y >= FIELD_HEIGHT)
            return false;
    }
    return true;
}

bool field_fits(const struct field *field, struct placement placement)
{
    for (int i = 0; i < MINO_CELLS; i++) {
        struct cell cell = placement_cell(placement, i);
        if (cell.y >= FIELD_HEIGHT || field_filled(field, cell.x, cell.y))
            return false;
    }
    return true;
}

int field_lock(struct field *field, struct placement placement)
{
    field_toggle(field, placement);
    int cleared = 0;
    for (uint64_t full = field_full_rows(field); full; cleared++) {
        uint64_t below = rows_below(rows_height(full) - 1);
        for (int x = 0; x < FIELD_WIDTH; x++)
            field->columns[x] = (field->columns[x] & below) | (field->columns[x] >> 1 & ~below);
        full &= below;
    }
    return cleared;
}

bool field_raise(struct field *field, int hole)
{
    bool fits = rows_height(field_used_rows(field)) < FIELD_HEIGHT;
    for (int x = 0; x < FIELD_WIDTH; x++)
        field->columns[x] = (field->columns[x] << 1 | (x != hole)) & FIELD_ROWS;
    return fits;
}

int field_holes(const struct field *field)
{
    int holes = 0;
    for (int x = 0; x < FIELD_WIDTH; x++)
        holes += rows_height(field->columns[x]) - rows_count(field->columns[x]);
    return holes;
}

int field_bumpiness(const struct field *field)
{
    int steps = 0;
    for (int x = 1; x < FIELD_WIDTH; x++)
        steps += abs(rows_height(field->columns[x]) - rows_height(field->columns[x - 1]));
    return steps;
}
