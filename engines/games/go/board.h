/* A Go board that keeps its chains and their liberties up to date.
 *
 * Points lie in rows with one point of edge between them, and a row of edge above and below. A
 * chain counts a liberty once for each stone beside it, and keeps the sum of the liberties' numbers
 * and of their squares too. Those show in one step that it has only one. */
#ifndef MARATHON_ENGINES_GAMES_GO_BOARD_H
#define MARATHON_ENGINES_GAMES_GO_BOARD_H

#include "engines/games/go/go.h"
#include "engines/games/kit.h"

/* Bits, so that a point's neighbours can be joined in one. A player's colour is 1 << player. */
enum { GO_BLACK = 1, GO_WHITE = 2, GO_EMPTY = 4, GO_EDGE = 8 };

enum {
    GO_MAX_SITES = GO_MAX_SIZE * GO_MAX_SIZE,
    GO_MAX_POINTS = (GO_MAX_SIZE + 2) * (GO_MAX_SIZE + 1) + 1,
    GO_PASS = 0, /* a point of the edge, which is also the chain of every point without a stone */
    GO_COUNT_BITS = 12,
};

struct go_point {
    uint64_t liberties; /* this and `size` are kept at the chain's first stone */
    uint16_t chain, next, size;
    uint8_t colour;
    uint8_t has_held; /* the colours that have stood here, for superko */
};

/* After its points come the keys of all positions so far. */
struct go_state {
    uint64_t key, history_hash;
    int16_t history_count;
    int16_t ko; /* where simple ko forbids a stone, or GO_PASS */
    int16_t mover, passes;
    struct go_point points[];
};

struct go {
    int size, stride, point_count;
    int most_positions; /* then the game is counted as it stands */
    double komi;
    size_t state_size;
    uint16_t point_of_site[GO_MAX_SITES];
    uint64_t as_liberty[GO_MAX_POINTS]; /* what a point adds to a chain's `liberties` */
    uint64_t keys[GO_MAX_POINTS][2];
    uint32_t logs[GO_MAX_SITES + 1];
};

/* The points that captures have emptied are added to such a list. */
struct go_points {
    uint16_t *items;
    int count;
};

/* Returns their number. */
static inline int go_list_empty(const struct go *go, const struct go_state *now,
                                uint16_t points[GO_MAX_SITES])
{
    int count = 0;
    for (int site = 0; site < go->size * go->size; site++) {
        points[count] = go->point_of_site[site];
        count += now->points[go->point_of_site[site]].colour == GO_EMPTY;
    }
    return count;
}

PLAYOUT_INLINE int go_beside(const struct go *go, int point, int way)
{
    return point + (way == 0 ? -1 : way == 1 ? 1 : way == 2 ? -go->stride : go->stride);
}

PLAYOUT_INLINE unsigned go_colours_around(const struct go *go, const struct go_point *at)
{
    return at[-1].colour | at[1].colour | at[-go->stride].colour | at[go->stride].colour;
}

/* Whether `point` is the only liberty of the chain that has `stone`. */
PLAYOUT_INLINE bool go_hangs_on(const struct go *go, const struct go_point *points, int stone,
                                int point)
{
    uint64_t liberties = points[points[stone].chain].liberties;
    return liberties == (liberties & ((1 << GO_COUNT_BITS) - 1)) * go->as_liberty[point];
}

/* For an empty point with no empty neighbour: a stone there captures, or joins a chain that lives.
 */
PLAYOUT_INLINE bool go_finds_air(const struct go *go, const struct go_point *points, int point,
                                 unsigned colour)
{
    bool finds = false;
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++) {
        int beside = go_beside(go, point, way);
        finds |=
            points[beside].colour == (go_hangs_on(go, points, beside, point) ? 3 - colour : colour);
    }
    return finds;
}

/* Of a point with only the colour's stones beside it: the opponent holds too few of its corners to
 * make it false. */
PLAYOUT_INLINE bool go_is_eye(const struct go *go, const struct go_point *at, unsigned colour)
{
    const struct go_point *below = at - go->stride, *above = at + go->stride;
    unsigned other = 3 - colour;
    int flaws = (below[-1].colour == other) + (below[1].colour == other) +
                (above[-1].colour == other) + (above[1].colour == other);
    return flaws + ((below[-1].colour | above[1].colour) >= GO_EDGE) < 2;
}

static inline void go_remove_chain(const struct go *go, struct go_point *points, int chain,
                                   struct go_points *emptied)
{
    int first = emptied->count, stone = chain;
    do {
        points[stone].colour = GO_EMPTY;
        points[stone].chain = GO_PASS;
        emptied->items[emptied->count++] = (uint16_t)stone;
    } while ((stone = points[stone].next) != chain);
    for (int i = first; i < emptied->count; i++) {
        stone = emptied->items[i];
#pragma GCC unroll 4
        for (int way = 0; way < 4; way++)
            points[points[go_beside(go, stone, way)].chain].liberties += go->as_liberty[stone];
    }
}

/* Returns the chain that holds both. */
static inline int go_join(struct go_point *points, int first, int second)
{
    int kept = points[first].size < points[second].size ? second : first;
    int gone = kept ^ first ^ second, stone = gone;
    do
        points[stone].chain = (uint16_t)kept;
    while ((stone = points[stone].next) != gone);
    uint16_t next = points[kept].next;
    points[kept].next = points[gone].next;
    points[gone].next = next;
    points[kept].size += points[gone].size;
    points[kept].liberties += points[gone].liberties;
    return kept;
}

/* Puts a stone on an empty point, and makes its captures. Returns the point that simple ko then
 * forbids, or GO_PASS. Branches that the processor cannot foresee are kept for the rarer cases. */
PLAYOUT_INLINE int go_place(const struct go *go, struct go_point *points, int point,
                            unsigned colour, struct go_points *emptied)
{
    uint64_t lost = go->as_liberty[point], gained = 0;
    int chain = point;
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++) {
        int beside = go_beside(go, point, way);
        points[points[beside].chain].liberties -= lost;
        gained += go->as_liberty[beside] & -(uint64_t)(points[beside].colour == GO_EMPTY);
        chain ^= (chain ^ points[beside].chain) & -(points[beside].colour == colour);
    }
    points[point] = (struct go_point){.chain = (uint16_t)chain,
                                      .next = (uint16_t)point,
                                      .colour = (uint8_t)colour,
                                      .has_held = (uint8_t)(points[point].has_held | colour)};
    points[point].next = points[chain].next;
    points[chain].next = (uint16_t)point;
    points[chain].size++;
    points[chain].liberties += gained;

    unsigned work = 0;
#pragma GCC unroll 4
    for (int way = 0; way < 4; way++) {
        const struct go_point *beside = &points[go_beside(go, point, way)];
        work |= (unsigned)(((beside->colour == colour) & (beside->chain != chain)) |
                           ((beside->colour == 3 - colour) & !points[beside->chain].liberties))
                << way;
    }
    if (!work)
        return GO_PASS;
    int before = emptied->count;
    bool is_alone = !gained && chain == point;
    const int steps[] = {-1, 1, -go->stride, go->stride};
    for (; work; work &= work - 1) {
        const struct go_point *beside = &points[point + steps[__builtin_ctz(work)]];
        if (beside->colour == 3 - colour)
            go_remove_chain(go, points, beside->chain, emptied);
        else if (beside->colour == colour && beside->chain != chain)
            chain = go_join(points, chain, beside->chain);
    }
    return is_alone && emptied->count == before + 1 ? emptied->items[before] : GO_PASS;
}

void go_light_playouts(const void *rules, const void *state, const struct playouts *batch);

void go_start(const void *rules, void *state);
int go_player(const void *rules, const void *state);
int go_legal(const void *rules, const void *state, move_t *moves);
int go_apply(const void *rules, void *state, move_t move);
void go_score(const void *rules, const void *state, double points[2]);
int go_outcome(const void *rules, const void *state);
int go_playout(const void *rules, const void *state, struct rng *rng);
void go_traced_playouts(const void *rules, const void *state, const struct playouts *batch);
bool go_read_position(const void *rules, void *state, const char *text, struct error *error);

#endif
