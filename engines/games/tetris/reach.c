/* A flood over sets of rows: one word holds all the heights of a piece in one facing and column. */
#include "engines/games/tetris/reach.h"

#include <string.h>

/* No cell or kick is further than this from the origin, so margins replace tests for the walls. */
enum { MARGIN = 2, LANES = 16 };

enum { CLOCKWISE = 1, ANTICLOCKWISE = 3 };

#define PER_PIECE static inline __attribute__((always_inline))

/* By facing, and by column + MARGIN. */
struct flood {
    uint64_t fits[FACING_COUNT][LANES];
    uint64_t seen[FACING_COUNT][LANES];
    int spawn_row;
};

/* For clockwise turns, by the facing before. Those of I include the movement of its origin. */
static const struct cell kicks[2][FACING_COUNT][KICK_COUNT] = {
    {
        {{0, 0}, {-1, 0}, {-1, 1}, {0, -2}, {-1, -2}},
        {{0, 0}, {1, 0}, {1, -1}, {0, 2}, {1, 2}},
        {{0, 0}, {1, 0}, {1, 1}, {0, -2}, {1, -2}},
        {{0, 0}, {-1, 0}, {-1, -1}, {0, 2}, {-1, 2}},
    },
    {
        {{1, 0}, {-1, 0}, {2, 0}, {-1, -1}, {2, 2}},
        {{0, -1}, {-1, -1}, {2, -1}, {-1, 1}, {2, -2}},
        {{-1, 0}, {1, 0}, {-2, 0}, {1, 1}, {-2, -2}},
        {{0, 1}, {1, 1}, {-2, 1}, {1, -1}, {-2, 2}},
    },
};

static inline struct cell kick_of(int mino, int facing, int step, int index)
{
    if (step == CLOCKWISE)
        return kicks[mino == MINO_I][facing][index];
    struct cell back = kicks[mino == MINO_I][(facing + step) % FACING_COUNT][index];
    return (struct cell){(int8_t)-back.x, (int8_t)-back.y};
}

struct cell reach_kick(int mino, int facing, int step, int index)
{
    return kick_of(mino, facing, step, index);
}

int reach_spawn_row(const struct field *field, int mino)
{
    for (int y = SPAWN_Y; y <= SPAWN_Y + 1; y++)
        if (field_fits(field, (struct placement){.mino = mino, .x = SPAWN_X, .y = (int8_t)y}))
            return y;
    return -1;
}

static inline void clear_margins(uint64_t lanes[LANES])
{
    lanes[0] = lanes[1] = lanes[MARGIN + FIELD_WIDTH] = lanes[MARGIN + FIELD_WIDTH + 1] = 0;
}

/* The empty cells. */
static inline void find_room(const struct field *field, uint64_t room[LANES])
{
    clear_margins(room);
    for (int x = 0; x < FIELD_WIDTH; x++)
        room[x + MARGIN] = ~field->columns[x] & FIELD_ROWS;
}

/* The empty cells with nothing above them. */
static inline void find_sky(const struct field *field, uint64_t sky[LANES])
{
    clear_margins(sky);
    for (int x = 0; x < FIELD_WIDTH; x++)
        sky[x + MARGIN] = ~rows_below(rows_height(field->columns[x])) & FIELD_ROWS;
}

PER_PIECE uint64_t fits_in_lane(const uint64_t *room, const struct cell *shape, int lane)
{
    return room[lane] & rows_raised(room[lane + shape[1].x], -shape[1].y) &
           rows_raised(room[lane + shape[2].x], -shape[2].y) &
           rows_raised(room[lane + shape[3].x], -shape[3].y);
}

void reach_fits(const struct field *field, const struct cell shape[MINO_CELLS],
                uint64_t out[FIELD_WIDTH])
{
    uint64_t room[LANES];
    find_room(field, room);
    for (int x = 0; x < FIELD_WIDTH; x++)
        out[x] = fits_in_lane(room, shape, x + MARGIN);
}

/* Those of the rows `wanted` at which a turn ends by kick `index`, from a place that is seen. */
PER_PIECE uint64_t kicked_rows(const struct flood *flood, struct placement to, int step, int index,
                               uint64_t wanted)
{
    int before = (to.facing + FACING_COUNT - step) % FACING_COUNT;
    struct cell kick = kick_of(to.mino, before, step, index);
    int lane = to.x + MARGIN - kick.x;
    uint64_t rows = flood->seen[before][lane] & rows_raised(wanted, -kick.y);
    for (int i = 0; i < index && rows; i++) {
        struct cell earlier = kick_of(to.mino, before, step, i);
        rows &= ~rows_raised(flood->fits[to.facing][lane + earlier.x], -earlier.y);
    }
    return rows_raised(rows, kick.y);
}

/* Adds the rows of one facing and column that a move from a seen place, and a fall, can reach. */
PER_PIECE bool flood_pull(struct flood *flood, int mino, int facing, int lane)
{
    struct placement to = {.mino = mino, .facing = facing, .x = (int8_t)(lane - MARGIN)};
    uint64_t *seen = &flood->seen[facing][lane];
    uint64_t unseen = flood->fits[facing][lane] & ~*seen;
    uint64_t rows = (seen[-1] | seen[1] | *seen >> 1) & unseen;
    if (mino != MINO_O && rows != unseen) {
#pragma GCC unroll 5
        for (int i = 0; i < KICK_COUNT; i++)
            rows |= kicked_rows(flood, to, CLOCKWISE, i, unseen) |
                    kicked_rows(flood, to, ANTICLOCKWISE, i, unseen);
    }
    for (uint64_t lower = 0; (lower = rows >> 1 & unseen & ~rows);)
        rows |= lower;
    *seen |= rows;
    return rows != 0;
}

/* Over a low stack a piece moves freely and drops into every facing and column, so the flood starts
 * from all that lies under open sky. Only covered places are then left to visit, and most fields
 * have few. */
PER_PIECE void flood_run(struct flood *flood, const struct field *field, int mino)
{
    int facings = mino == MINO_O ? 1 : FACING_COUNT;
    bool is_low = rows_height(field_used_rows(field)) <= SPAWN_Y - 3;
    uint64_t room[LANES];
    uint64_t sky[LANES];
    find_room(field, room);
    if (is_low)
        find_sky(field, sky);
    else
        memset(sky, 0, sizeof sky);
    unsigned open[FACING_COUNT] = {0}; /* the lanes that have unseen rows */
#pragma GCC unroll 4
    for (int facing = 0; facing < facings; facing++) {
        clear_margins(flood->fits[facing]);
        clear_margins(flood->seen[facing]);
        for (int lane = MARGIN; lane < MARGIN + FIELD_WIDTH; lane++) {
            uint64_t fits = fits_in_lane(room, mino_shapes[mino][facing], lane);
            uint64_t seen = fits_in_lane(sky, mino_shapes[mino][facing], lane);
            flood->fits[facing][lane] = fits;
            flood->seen[facing][lane] = seen;
            open[facing] |= (unsigned)(fits != seen) << lane;
        }
    }
    flood->spawn_row = is_low ? SPAWN_Y : reach_spawn_row(field, mino);
    if (flood->spawn_row < 0)
        return;
    flood->seen[FACING_0][SPAWN_X + MARGIN] |= (uint64_t)1 << flood->spawn_row;
    for (unsigned near = ~0U, grown = 0; near; grown = 0) {
#pragma GCC unroll 4
        for (int facing = 0; facing < facings; facing++) {
            for (unsigned lanes = open[facing] & near; lanes; lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                grown |= (unsigned)flood_pull(flood, mino, facing, lane) << lane;
                bool is_done = flood->seen[facing][lane] == flood->fits[facing][lane];
                open[facing] ^= (unsigned)is_done << lane;
            }
        }
        near = grown | grown << 1 | grown >> 1 | grown << 2 | grown >> 2;
    }
}

/* The kicks by which a turn can end at this place, as a set. */
static unsigned kicks_into(const struct flood *flood, struct placement at)
{
    uint64_t row = (uint64_t)1 << at.y;
    unsigned used = 0;
    for (int i = 0; i < KICK_COUNT; i++)
        if (kicked_rows(flood, at, CLOCKWISE, i, row) ||
            kicked_rows(flood, at, ANTICLOCKWISE, i, row))
            used |= 1U << i;
    return used;
}

/* Lists a T that has three filled corners once for each spin that it can arrive with. */
static int list_spins(const struct flood *flood, const struct field *field, struct placement at,
                      struct placement *out)
{
    const uint64_t *seen = &flood->seen[at.facing][at.x + MARGIN];
    bool is_spawn = at.facing == FACING_0 && at.x == SPAWN_X && at.y == flood->spawn_row;
    struct cell stem = mino_shapes[MINO_T][at.facing][3];
    bool is_gripped = field_filled(field, at.x + stem.x + stem.y, at.y + stem.y + stem.x) &&
                      field_filled(field, at.x + stem.x - stem.y, at.y + stem.y - stem.x);
    bool is_moved = (seen[-1] | seen[1] | seen[0] >> 1) >> at.y & 1;
    unsigned used = kicks_into(flood, at);
    unsigned full = is_gripped ? used : used & 1U << (KICK_COUNT - 1);
    bool possible[] = {
        [SPIN_NONE] = is_spawn || is_moved, [SPIN_MINI] = used != full, [SPIN_FULL] = full != 0};
    int count = 0;
    for (int spin = SPIN_NONE; spin <= SPIN_FULL; spin++) {
        at.spin = spin;
        if (possible[spin])
            out[count++] = at;
    }
    return count;
}

/* The rows of a column in which three or four diagonal neighbours are filled. */
static inline uint64_t cornered_rows(const struct field *field, int x)
{
    uint64_t left = x > 0 ? field->columns[x - 1] : ~(uint64_t)0;
    uint64_t right = x < FIELD_WIDTH - 1 ? field->columns[x + 1] : ~(uint64_t)0;
    uint64_t both = left & right;
    uint64_t either = left | right;
    return ((both << 1 | 1) & either >> 1) | ((either << 1 | 1) & both >> 1);
}

/* The last two facings of I, S and Z give the cells of the first two, one step away. */
PER_PIECE void merge_twins(struct flood *flood, int mino)
{
    for (int lane = MARGIN; lane < MARGIN + FIELD_WIDTH; lane++) {
        if (mino == MINO_I) {
            flood->seen[FACING_0][lane] |= flood->seen[FACING_2][lane + 1];
            flood->seen[FACING_R][lane] |= flood->seen[FACING_L][lane] << 1;
        } else {
            flood->seen[FACING_0][lane] |= flood->seen[FACING_2][lane] >> 1;
            flood->seen[FACING_R][lane] |= flood->seen[FACING_L][lane + 1];
        }
    }
}

PER_PIECE int list_piece(const struct field *field, int mino, bool with_spins,
                         struct placement *out)
{
    struct flood flood;
    flood_run(&flood, field, mino);
    int facings = mino_facings(mino);
    if (facings == 2)
        merge_twins(&flood, mino);
    int count = 0;
    for (int facing = 0; facing < facings; facing++) {
        struct placement at = {.mino = mino, .facing = facing};
        for (int x = 0; x < FIELD_WIDTH; x++) {
            uint64_t rests =
                flood.seen[facing][x + MARGIN] & ~(flood.fits[facing][x + MARGIN] << 1);
            uint64_t cornered = mino == MINO_T && with_spins ? cornered_rows(field, x) : 0;
            for (at.x = (int8_t)x; rests; rests &= rests - 1) {
                at.y = (int8_t)__builtin_ctzll(rests);
                if (cornered >> at.y & 1)
                    count += list_spins(&flood, field, at, out + count);
                else
                    out[count++] = at;
            }
        }
    }
    return count;
}

/* Each piece gets code of its own, in which its cells and kicks are constants. */
static int list(const struct field *field, int mino, bool with_spins, struct placement *out)
{
    switch (mino) {
    case MINO_I:
        return list_piece(field, MINO_I, with_spins, out);
    case MINO_O:
        return list_piece(field, MINO_O, with_spins, out);
    case MINO_T:
        return list_piece(field, MINO_T, with_spins, out);
    case MINO_L:
        return list_piece(field, MINO_L, with_spins, out);
    case MINO_J:
        return list_piece(field, MINO_J, with_spins, out);
    case MINO_S:
        return list_piece(field, MINO_S, with_spins, out);
    default:
        return list_piece(field, MINO_Z, with_spins, out);
    }
}

int reach_list(const struct field *field, int mino, struct placement out[MAX_PLACEMENTS])
{
    return list(field, mino, true, out);
}

bool reach_find(const struct field *field, struct placement *placement)
{
    struct placement wanted = placement_canonical(*placement);
    struct placement placements[MAX_PLACEMENTS];
    for (int i = reach_list(field, wanted.mino, placements) - 1; i >= 0; i--) {
        if (placement_matches(placements[i], wanted)) {
            *placement = placements[i];
            placement->held = wanted.held;
            return true;
        }
    }
    return false;
}

int64_t reach_count_sequences(const struct field *field, const char *queue)
{
    struct placement placements[MAX_PLACEMENTS];
    int mino = mino_from_letter(queue[0]);
    int count = reach_spawn_row(field, mino) == SPAWN_Y ? list(field, mino, false, placements) : 0;
    if (!queue[1])
        return count;
    int64_t total = 0;
    for (int i = 0; i < count; i++) {
        struct field next = *field;
        field_lock(&next, placements[i]);
        total += reach_count_sequences(&next, queue + 1);
    }
    return total;
}
