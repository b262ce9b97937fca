#include "tests/support/tetris_fields.h"

#include <string.h>

struct field tetris_field(const char *picture)
{
    struct field field = {0};
    for (size_t at = 0; at < strlen(picture); at += FIELD_WIDTH + 1)
        for (int x = 0; x < FIELD_WIDTH; x++)
            field.columns[x] = field.columns[x] << 1 | (picture[at + (size_t)x] == '#');
    return field;
}

/* The other usual statement of the rotation system: a kick is the difference of two offsets. */
static const struct cell offsets[2][FACING_COUNT][KICK_COUNT] = {
    {{{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}},
     {{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
     {{0, 0}, {0, 0}, {0, 0}, {0, 0}, {0, 0}},
     {{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}}},
    {{{0, 0}, {-1, 0}, {2, 0}, {-1, 0}, {2, 0}},
     {{-1, 0}, {0, 0}, {0, 0}, {0, 1}, {0, -2}},
     {{-1, 1}, {1, 1}, {-2, 1}, {1, 0}, {-2, 0}},
     {{0, 1}, {0, 1}, {0, 1}, {0, -1}, {0, 2}}},
};

struct walk {
    const struct field *field;
    bool seen[FIELD_WIDTH][FIELD_HEIGHT][FACING_COUNT][3];
    struct placement queue[FIELD_WIDTH * FIELD_HEIGHT * FACING_COUNT * 3];
    int count;
};

static bool visit(struct walk *walk, struct placement at)
{
    if (!field_fits(walk->field, at))
        return false;
    if (!walk->seen[at.x][at.y][at.facing][at.spin])
        walk->queue[walk->count++] = at;
    walk->seen[at.x][at.y][at.facing][at.spin] = true;
    return true;
}

static struct placement shifted(struct placement at, int x, int y)
{
    at.x = (int8_t)(at.x + x);
    at.y = (int8_t)(at.y + y);
    at.spin = SPIN_NONE;
    return at;
}

static int spin_at(const struct field *field, struct placement at, int kick)
{
    /* Clockwise from the top left, so a facing's front corners are numbers `facing` and the next.
     */
    static const struct cell corners[] = {{-1, 1}, {1, 1}, {1, -1}, {-1, -1}};
    bool filled[4];
    for (int i = 0; i < 4; i++)
        filled[i] = field_filled(field, at.x + corners[i].x, at.y + corners[i].y);
    if (at.mino != MINO_T || filled[0] + filled[1] + filled[2] + filled[3] < 3)
        return SPIN_NONE;
    return kick == 4 || (filled[at.facing] && filled[(at.facing + 1) % 4]) ? SPIN_FULL : SPIN_MINI;
}

static void turn(struct walk *walk, struct placement from, int step)
{
    int facing = (from.facing + step) % FACING_COUNT;
    for (int kick = 0; kick < KICK_COUNT; kick++) {
        struct cell before = offsets[from.mino == MINO_I][from.facing][kick];
        struct cell after = offsets[from.mino == MINO_I][facing][kick];
        struct placement to = shifted(from, before.x - after.x, before.y - after.y);
        to.facing = facing;
        to.spin = spin_at(walk->field, to, kick);
        if (visit(walk, to))
            return;
    }
}

int tetris_naive_placements(const struct field *field, int mino, struct placement *out)
{
    struct walk walk = {.field = field};
    struct placement spawn = {.mino = mino, .x = 4, .y = 19};
    if (!visit(&walk, spawn))
        visit(&walk, shifted(spawn, 0, 1));
    int count = 0;
    for (int i = 0; i < walk.count; i++) {
        struct placement at = walk.queue[i];
        visit(&walk, shifted(at, -1, 0));
        visit(&walk, shifted(at, 1, 0));
        if (!visit(&walk, shifted(at, 0, -1)))
            out[count++] = at;
        for (int step = 1; step <= 3 && mino != MINO_O; step += 2)
            turn(&walk, at, step);
    }
    return count;
}
