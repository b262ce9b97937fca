/* Light playouts: each stone is drawn evenly from those that simple ko allows and that fill no eye
 * of the mover's own. A player passes only when there is none. */
#include "engines/games/go/board.h"

enum { PLIES_PER_SITE = 3, SPARE_PLIES = 20 };

/* Black's lead without komi, if only points that are walled in alone count as territory. */
static int settled_lead(const struct go *go, const struct go_point *points)
{
    int lead = 0;
    for (int site = 0; site < go->size * go->size; site++) {
        const struct go_point *at = &points[go->point_of_site[site]];
        unsigned around = go_colours_around(go, at) & ~(unsigned)GO_EDGE;
        unsigned owner = at->colour == GO_EMPTY ? around : at->colour;
        lead += (owner == GO_BLACK) - (owner == GO_WHITE);
    }
    return lead;
}

PLAYOUT_INLINE bool is_sensible(const struct go *go, const struct go_point *points, int point,
                                unsigned colour)
{
    unsigned around = go_colours_around(go, &points[point]);
    if (around & GO_EMPTY)
        return true;
    if (!(around & (3 - colour)) && go_is_eye(go, &points[point], colour))
        return false;
    return go_finds_air(go, points, point, colour);
}

/* Takes the drawn point off the list. Those that will not do gather at its end. */
PLAYOUT_INLINE int draw(const struct go *go, const struct go_point *points, unsigned colour, int ko,
                        struct go_points *empty, struct rng *rng)
{
    uint16_t *items = empty->items;
    for (int left = empty->count; left > 0; left--) {
        uint32_t index = rng_below(rng, (uint32_t)left);
        int point = items[index];
        if (point != ko && is_sensible(go, points, point, colour)) {
            items[index] = items[--empty->count];
            return point;
        }
        items[index] = items[left - 1];
        items[left - 1] = (uint16_t)point;
    }
    return GO_PASS;
}

/* `extras` is 0 as a constant where none is wanted. Branching is that of the empty points. */
PLAYOUT_INLINE void play_out(const struct go *go, const struct go_state *start,
                             struct go_points empty, const struct playouts *batch, int index,
                             unsigned extras)
{
    struct go_point points[GO_MAX_POINTS];
    memcpy(points, start->points, (size_t)go->point_count * sizeof *points);
    struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)index));
    int ko = start->ko, player = start->mover, passes = start->passes;
    int most = PLIES_PER_SITE * go->size * go->size + SPARE_PLIES;
    uint16_t plies[2] = {0, 0};
    uint32_t logs[2] = {0, 0};
    for (int ply = 0; passes < 2 && ply < most; ply++, player = !player) {
        logs[player] += extras & PLAYOUT_BRANCHING ? go->logs[empty.count] : 0;
        plies[player] += extras != 0;
        int point = draw(go, points, 1U << player, ko, &empty, &rng);
        if (extras & PLAYOUT_MOVES)
            batch->moves[(size_t)index * PLAYOUT_PLY_CAP + ply] =
                (struct played_move){(move_t)point, player};
        passes = point == GO_PASS ? passes + 1 : 0;
        ko = point == GO_PASS ? GO_PASS : go_place(go, points, point, 1U << player, &empty);
    }
    batch->outcomes[index] = (int8_t)kit_sign(settled_lead(go, points) - go->komi);
    if (extras & PLAYOUT_LENGTH)
        memcpy(batch->plies[index], plies, sizeof plies);
    if (extras & PLAYOUT_BRANCHING)
        memcpy(batch->log_branching[index], logs, sizeof logs);
}

void go_light_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    const struct go *go = rules;
    const struct go_state *start = state;
    uint16_t at_start[GO_MAX_SITES], items[GO_MAX_SITES];
    struct go_points empty = {items, go_list_empty(go, start, at_start)};
    for (int i = 0; i < batch->count; i++) {
        memcpy(items, at_start, (size_t)empty.count * sizeof *items);
        if (batch->extras)
            play_out(go, start, empty, batch, i, batch->extras);
        else
            play_out(go, start, empty, batch, i, 0);
    }
}
