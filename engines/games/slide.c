/* The sliding-tile puzzle. The goal has the blank first, then the tiles in order along the rows. */
#include "base/text.h"
#include "engines/games/kit.h"

#include <stdlib.h>
#include <strings.h>

enum { MAX_SIDE = 8, MAX_CELLS = MAX_SIDE * MAX_SIDE };

/* A move is the way that the blank goes. Flipping its lowest bit undoes it. */
enum { UP, DOWN, LEFT, RIGHT, WAYS };
static const char *const way_names[WAYS] = {"up", "down", "left", "right"};

/* A line is a row or a column. A move of way w crosses the lines of axis w / 2. */
enum { ROWS, COLUMNS };

struct slide_options {
    int width, height;
    const char *tiles;
    int scramble;
};

static const struct param slide_params[] = {
    PARAM_INT(struct slide_options, width, 3, 2, MAX_SIDE, "columns"),
    PARAM_INT(struct slide_options, height, 3, 2, MAX_SIDE, "rows"),
    PARAM_TEXT(struct slide_options, tiles, "", "the start, by rows, with 0 for the blank"),
    PARAM_INT(struct slide_options, scramble, 100, 1, 10000,
              "without tiles: the random moves that make each trial's start"),
};

/* Only the cells of the board are part of a state, rounded up to whole words. */
struct slide_state {
    uint16_t distance; /* Manhattan distance, and 2 for each tile that must leave its line */
    uint16_t scrambles_left;
    uint8_t blank;
    uint8_t barred; /* while scrambling, the way that would undo the last move, as a bit */
    uint16_t unused;
    uint8_t tiles[MAX_CELLS];
};

struct slide {
    int width, height, cells;
    size_t state_size;
    int steps[WAYS];
    uint8_t ways[MAX_CELLS];     /* open to a blank there, as bits */
    uint8_t lines[2][MAX_CELLS]; /* by axis: of each cell, and so of the tile that belongs there */
    uint8_t order[2][MAX_SIDE]
                 [MAX_CELLS]; /* a tile's place along a line as a bit, or 0 if foreign */
    struct slide_state start;
};

/* The fewest tiles that must step out of a line so that the rest stand in order. `tails` holds
 * the last member of the best rising run of each length. */
static inline int line_conflicts(const struct slide *slide, const uint8_t *tiles, int axis,
                                 int line)
{
    int length = axis == ROWS ? slide->width : slide->height;
    int step = axis == ROWS ? 1 : slide->width;
    int cell = axis == ROWS ? line * slide->width : line;
    unsigned tails = 0;
    int conflicts = 0;
    for (int i = 0; i < length; i++, cell += step) {
        unsigned place = slide->order[axis][line][tiles[cell]];
        unsigned above = tails & -place;
        tails ^= (above & -above) | place;
        conflicts += above != 0;
    }
    return conflicts;
}

static int measure_distance(const struct slide *slide, const uint8_t *tiles)
{
    int distance = 0;
    for (int axis = ROWS; axis <= COLUMNS; axis++) {
        for (int cell = 0; cell < slide->cells; cell++)
            if (tiles[cell])
                distance += abs(slide->lines[axis][cell] - slide->lines[axis][tiles[cell]]);
        for (int line = 0; line < (axis == ROWS ? slide->height : slide->width); line++)
            distance += 2 * line_conflicts(slide, tiles, axis, line);
    }
    return distance;
}

static void slide_start(const void *rules, void *state)
{
    const struct slide *slide = rules;
    memcpy(state, &slide->start, slide->state_size);
}

static inline int slide_player(const void *rules, const void *state)
{
    (void)rules;
    const struct slide_state *now = state;
    return now->scrambles_left ? PLAYER_CHANCE : now->distance ? 0 : PLAYER_NONE;
}

static inline int slide_legal(const void *rules, const void *state, move_t *moves)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    unsigned open = slide->ways[now->blank] & ~now->barred;
    int count = 0;
#pragma GCC unroll 4
    for (move_t way = 0; way < WAYS; way++) {
        moves[count] = way;
        count += open >> way & 1;
    }
    return count;
}

static inline int slide_apply(const void *rules, void *state, move_t move)
{
    const struct slide *slide = rules;
    struct slide_state *now = state;
    int to = now->blank, from = to + slide->steps[move], tile = now->tiles[from];
    int axis = (int)move / 2;
    const uint8_t *lines = slide->lines[axis];
    int home = lines[tile], before = abs(lines[from] - home), after = abs(lines[to] - home);

    /* Conflicts change only in the tile's own line, as it enters or leaves. */
    bool crosses_home = before + after == 1;
    int change = after - before;
    if (crosses_home)
        change -= 2 * line_conflicts(slide, now->tiles, axis, home);
    now->tiles[to] = (uint8_t)tile;
    now->tiles[from] = 0;
    if (crosses_home)
        change += 2 * line_conflicts(slide, now->tiles, axis, home);
    now->blank = (uint8_t)from;
    now->distance += change;

    if (now->scrambles_left) {
        /* A scramble that would end on the goal takes one more move. */
        now->scrambles_left -= now->scrambles_left > 1 || now->distance;
        now->barred = now->scrambles_left ? 1 << (move ^ 1) : 0;
    }
    return slide_player(rules, state);
}

static inline int slide_outcome(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return 1;
}

static uint64_t slide_hash(const void *rules, const void *state)
{
    const struct slide *slide = rules;
    uint64_t hash = 0;
    for (size_t at = 0; at < slide->state_size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, (const char *)state + at, sizeof word);
        hash = hash_join(hash, word);
    }
    return hash;
}

static void slide_print(const void *rules, const void *state, FILE *out)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    for (int cell = 0; cell < slide->cells; cell++) {
        if (now->tiles[cell])
            fprintf(out, "%3d", now->tiles[cell]);
        else
            fputs("  .", out);
        if (slide->lines[COLUMNS][cell] == slide->width - 1)
            fputc('\n', out);
    }
    if (now->scrambles_left)
        fprintf(out, "Scrambling: %d to go\n", now->scrambles_left);
    else if (!now->distance)
        fputs("Solved\n", out);
}

static void slide_move_text(const void *rules, const void *state, move_t move,
                            char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%s", way_names[move]);
}

/* A way's first letter, or the number of the tile that slides. */
static bool slide_move_parse(const void *rules, const void *state, const char *text, move_t *out)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    int64_t tile = 0;
    bool is_tile = text_to_integer(text, &tile);
    for (move_t way = 0; way < WAYS; way++) {
        if (!(slide->ways[now->blank] >> way & 1))
            continue;
        if (is_tile ? now->tiles[now->blank + slide->steps[way]] == tile
                    : strncasecmp(text, way_names[way], 1) == 0 && !text[1]) {
            *out = way;
            return true;
        }
    }
    return false;
}

static int slide_distance(const void *rules, const void *state)
{
    (void)rules;
    const struct slide_state *now = state;
    return now->scrambles_left ? 0 : now->distance;
}

static double slide_heuristic(const void *rules, const void *state)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    return slide->cells / (slide->cells + 1.0 + now->distance);
}

static int slide_playout(const void *rules, const void *state, struct rng *rng)
{
    const struct slide *slide = rules;
    struct slide_state scratch;
    move_t moves[WAYS + 1];
    return kit_playout(KIT_LOOP(slide, slide->state_size), rules, state, &scratch, moves, rng);
}

static void slide_traced_playouts(const void *rules, const void *state,
                                  const struct playouts *batch)
{
    const struct slide *slide = rules;
    struct slide_state scratch;
    move_t moves[WAYS + 1];
    playout_loop_batch(KIT_LOOP(slide, slide->state_size), rules, state, &scratch, moves, batch);
}

static void slide_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    for (int cell = 0; cell < slide->cells; cell++) {
        if (now->tiles[cell]) {
            pieces[cell].count = 1;
            snprintf(pieces[cell].glyph, sizeof pieces[cell].glyph, "%d", now->tiles[cell]);
        }
    }
}

#define SLIDE_TAGS (TAG_STEP_DECISION | TAG_STEP_DECISION_TO_EMPTY)

static struct move_facts slide_move_facts(const void *rules, const void *state, move_t move)
{
    const struct slide *slide = rules;
    const struct slide_state *now = state;
    return (struct move_facts){SLIDE_TAGS, now->blank + slide->steps[move], now->blank, 1};
}

static struct ending slide_ending(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return (struct ending){END_FAMILY_PATTERN, 1};
}

static void build_tables(struct slide *slide)
{
    for (int cell = 0; cell < slide->cells; cell++) {
        int row = cell / slide->width, column = cell % slide->width;
        slide->ways[cell] = (row > 0) << UP | (row < slide->height - 1) << DOWN |
                            (column > 0) << LEFT | (column < slide->width - 1) << RIGHT;
        slide->lines[ROWS][cell] = (uint8_t)row;
        slide->lines[COLUMNS][cell] = (uint8_t)column;
        slide->order[ROWS][row][cell] = cell ? 1 << column : 0;
        slide->order[COLUMNS][column][cell] = cell ? 1 << row : 0;
        slide->start.tiles[cell] = (uint8_t)cell;
    }
}

/* Each move swaps two cells and takes the blank one step, so the two parities stay equal. */
static bool is_solvable(const struct slide *slide, const struct slide_state *start)
{
    int parity = slide->lines[ROWS][start->blank] + slide->lines[COLUMNS][start->blank];
    for (int cell = 0; cell < slide->cells; cell++)
        for (int earlier = 0; earlier < cell; earlier++)
            parity += start->tiles[earlier] > start->tiles[cell];
    return parity % 2 == 0;
}

static bool read_tiles(struct slide *slide, struct text_list tiles, struct error *error)
{
    if (tiles.count != slide->cells)
        return error_set(error,
                         "tiles has %d numbers, but a board of %d by %d has %d cells; set width "
                         "and height to match",
                         tiles.count, slide->width, slide->height, slide->cells);
    bool seen[MAX_CELLS] = {false};
    for (int cell = 0; cell < slide->cells; cell++) {
        int64_t tile = 0;
        if (!text_to_integer(tiles.items[cell], &tile) || tile < 0 || tile >= slide->cells)
            return error_set(error, "tiles has \"%s\"; a tile is a whole number from 0 to %d",
                             tiles.items[cell], slide->cells - 1);
        if (seen[tile])
            return error_set(error, "tiles has %d twice; give each number from 0 to %d once",
                             (int)tile, slide->cells - 1);
        seen[tile] = true;
        slide->start.tiles[cell] = (uint8_t)tile;
        if (tile == 0)
            slide->start.blank = (uint8_t)cell;
    }
    if (!is_solvable(slide, &slide->start))
        return error_set(error, "these tiles are unsolvable: no moves lead to the goal, 0 1 2 ...; "
                                "swapping any two tiles other than 0 makes them solvable");
    slide->start.distance = (uint16_t)measure_distance(slide, slide->start.tiles);
    return true;
}

static bool slide_open(struct variant *variant, struct error *error)
{
    const struct slide_options *options = variant->options;
    struct slide *slide = pool_alloc(&variant->pool, 1, sizeof *slide);
    int width = options->width, cells = width * options->height;
    *slide = (struct slide){
        .width = width,
        .height = options->height,
        .cells = cells,
        .state_size = offsetof(struct slide_state, tiles) + (size_t)(cells + 7) / 8 * 8,
        .steps = {-width, width, -1, 1},
    };
    build_tables(slide);
    struct text_list tiles;
    if (!text_list_parse(&tiles, &variant->pool, options->tiles, error))
        return error_prefix(error, "tiles: ");
    if (tiles.count == 0)
        slide->start.scrambles_left = (uint16_t)options->scramble;
    else if (!read_tiles(slide, tiles, error))
        return false;

    variant->rules = slide;
    variant->steps = (struct game_steps){KIT_STEPS(slide), .move_parse = slide_move_parse,
                                         .distance = slide_distance};
    variant->state_size = slide->state_size;
    variant->concepts = tiles.count == 0 ? "InitialRandomPlacement PatternWin" : "PatternWin";
    variant->max_moves = WAYS;
    variant->players = 1;
    variant->has_chance = tiles.count == 0;
    variant->move_range = WAYS;
    variant->move_tags = SLIDE_TAGS;
    variant->same_tags = true;
    variant->piece_types = cells - 1;
    variant_set_grid(variant, width, options->height, ROW_1_AT_TOP);
    return true;
}

const struct game slide_game = {
    .about = {.name = "slide",
              .help = "The sliding-tile puzzle, for one player",
              .revision = 1,
              ABOUT_PARAMS(struct slide_options, slide_params)},
    .open = slide_open,
};
