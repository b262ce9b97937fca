/* The rules of Go: Tromp and Taylor's, but without suicide. */
#include "engines/games/go/board.h"

#include <ctype.h>

static const uint64_t *history_of(const struct go *go, const struct go_state *now)
{
    return (const uint64_t *)(now->points + go->point_count);
}

static void remember(const struct go *go, struct go_state *now)
{
    ((uint64_t *)(now->points + go->point_count))[now->history_count++] = now->key;
    now->history_hash += hash_join(0, now->key);
}

static void clear(const struct go *go, struct go_state *now)
{
    memset(now, 0, go->state_size);
    for (int point = 0; point < go->point_count; point++)
        now->points[point].colour = GO_EDGE;
    for (int site = 0; site < go->size * go->size; site++)
        now->points[go->point_of_site[site]].colour = GO_EMPTY;
}

void go_start(const void *rules, void *state)
{
    clear(rules, state);
    remember(rules, state);
}

int go_player(const void *rules, const void *state)
{
    const struct go *go = rules;
    const struct go_state *now = state;
    return now->passes == 2 || now->history_count == go->most_positions ? PLAYER_NONE : now->mover;
}

static uint64_t key_after(const struct go *go, const struct go_state *now, int point)
{
    uint64_t key = now->key ^ go->keys[point][now->mover];
    int taken[4] = {0};
    for (int way = 0; way < 4; way++) {
        int stone = go_beside(go, point, way), chain = now->points[stone].chain;
        if (now->points[stone].colour != 1 << !now->mover ||
            !go_hangs_on(go, now->points, stone, point) || chain == taken[0] || chain == taken[1] ||
            chain == taken[2])
            continue;
        stone = taken[way] = chain;
        do
            key ^= go->keys[stone][!now->mover];
        while ((stone = now->points[stone].next) != chain);
    }
    return key;
}

static bool repeats(const struct go *go, const struct go_state *now, int point)
{
    uint64_t key = key_after(go, now, point);
    for (int i = now->history_count - 1; i >= 0; i--)
        if (history_of(go, now)[i] == key)
            return true;
    return false;
}

/* Of an empty point. A position can only come again by a stone where one like it has stood. */
static inline bool is_legal(const struct go *go, const struct go_state *now, int point)
{
    unsigned colour = 1U << now->mover;
    const struct go_point *at = &now->points[point];
    return ((go_colours_around(go, at) & GO_EMPTY) ||
            go_finds_air(go, now->points, point, colour)) &&
           !((at->has_held & colour) && repeats(go, now, point));
}

int go_legal(const void *rules, const void *state, move_t *moves)
{
    uint16_t items[GO_MAX_SITES];
    int count = 0;
    for (int i = 0, empty = go_list_empty(rules, state, items); i < empty; i++)
        if (is_legal(rules, state, items[i]))
            moves[count++] = items[i];
    moves[count] = GO_PASS;
    return count + 1;
}

static void put_stone(const struct go *go, struct go_state *now, int point, int player,
                      struct go_points *emptied)
{
    int first = emptied->count;
    now->ko = (int16_t)go_place(go, now->points, point, 1U << player, emptied);
    now->key ^= go->keys[point][player];
    for (int i = first; i < emptied->count; i++)
        now->key ^= go->keys[emptied->items[i]][!player];
}

static int make_move(const struct go *go, struct go_state *now, int point,
                     struct go_points *emptied)
{
    if (point == GO_PASS) {
        now->passes++;
        now->ko = GO_PASS;
    } else {
        now->passes = 0;
        put_stone(go, now, point, now->mover, emptied);
        remember(go, now);
    }
    now->mover ^= 1;
    return go_player(go, now);
}

int go_apply(const void *rules, void *state, move_t move)
{
    uint16_t items[GO_MAX_SITES];
    return make_move(rules, state, (int)move, &(struct go_points){items, 0});
}

/* Marks the empty region of `first`, and adds it to the area of the one colour that it reaches. */
static void count_region(const struct go *go, const struct go_point *points, int first, bool *seen,
                         double areas[2])
{
    int region[GO_MAX_SITES], size = 1;
    unsigned reached = 0;
    region[0] = first;
    seen[first] = true;
    for (int i = 0; i < size; i++) {
        for (int way = 0; way < 4; way++) {
            int beside = go_beside(go, region[i], way);
            reached |= points[beside].colour & (GO_BLACK | GO_WHITE);
            if (points[beside].colour == GO_EMPTY && !seen[beside]) {
                seen[beside] = true;
                region[size++] = beside;
            }
        }
    }
    if (reached == GO_BLACK || reached == GO_WHITE)
        areas[reached == GO_WHITE] += size;
}

void go_score(const void *rules, const void *state, double points[2])
{
    const struct go *go = rules;
    const struct go_state *now = state;
    bool seen[GO_MAX_POINTS] = {false};
    points[0] = points[1] = 0;
    for (int site = 0; site < go->size * go->size; site++) {
        int point = go->point_of_site[site];
        if (now->points[point].colour != GO_EMPTY)
            points[now->points[point].colour == GO_WHITE]++;
        else if (!seen[point])
            count_region(go, now->points, point, seen, points);
    }
    points[1] += go->komi;
}

int go_outcome(const void *rules, const void *state)
{
    double points[2];
    go_score(rules, state, points);
    return kit_sign(points[0] - points[1]);
}

/* Draws among the empty points and the pass until one is legal, and takes it off the list. */
static int draw_legal(const struct go *go, const struct go_state *now, struct go_points *empty,
                      struct rng *rng)
{
    for (;;) {
        int index = (int)rng_below(rng, (uint32_t)empty->count + 1);
        if (index == empty->count)
            return GO_PASS;
        int point = empty->items[index];
        if (is_legal(go, now, point)) {
            empty->items[index] = empty->items[--empty->count];
            return point;
        }
    }
}

int go_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct go *go = rules;
    uint64_t scratch[go->state_size / sizeof(uint64_t)];
    struct go_state *now = memcpy(scratch, state, go->state_size);
    uint16_t items[GO_MAX_SITES] = {0};
    struct go_points empty = {items, go_list_empty(go, now, items)};
    for (int ply = 0; ply < PLAYOUT_PLY_CAP; ply++)
        if (make_move(go, now, draw_legal(go, now, &empty, rng), &empty) == PLAYER_NONE)
            return go_outcome(go, now);
    return 0;
}

void go_traced_playouts(const void *rules, const void *state, const struct playouts *batch)
{
    const struct go *go = rules;
    uint64_t scratch[go->state_size / sizeof(uint64_t)];
    move_t moves[GO_MAX_SITES + 1];
    playout_loop_batch(KIT_LOOP(go, go->state_size), rules, state, scratch, moves, batch);
}

static bool refuse_position(const struct go *go, struct error *error)
{
    return error_set(error,
                     "a position must be %d rows of as many X, O and dots, with / between them, "
                     "and then b or w",
                     go->size);
}

bool go_read_position(const void *rules, void *state, const char *text, struct error *error)
{
    const struct go *go = rules;
    struct go_state *now = state;
    uint16_t items[GO_MAX_SITES];
    struct go_points captured = {items, 0};
    clear(go, now);
    for (int row = go->size - 1; row >= 0; row--) {
        for (int column = 0; column < go->size; column++, text++) {
            int point = go->point_of_site[row * go->size + column];
            int letter = toupper((unsigned char)*text);
            if (letter != 'X' && letter != 'O' && letter != '.')
                return refuse_position(go, error);
            if (letter == '.')
                continue;
            put_stone(go, now, point, letter == 'O', &captured);
            if (captured.count || !now->points[now->points[point].chain].liberties)
                return error_set(error, "the position has stones without a liberty, at or by %c%d",
                                 GO_COLUMNS[column], row + 1);
        }
        if (*text++ != (row ? '/' : ' '))
            return refuse_position(go, error);
    }
    int side = tolower((unsigned char)text[0]);
    if ((side != 'b' && side != 'w') || text[1])
        return refuse_position(go, error);
    now->mover = side == 'w';
    remember(go, now);
    return true;
}
