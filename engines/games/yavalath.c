/* Yavalath: on a hexagon, four in a line win, but three in a line lose. */
#include "engines/games/yavalath/steps.h"

struct yavalath_options {
    int size;
    bool swap;
};

static const struct param yavalath_params[] = {
    PARAM_INT(struct yavalath_options, size, 5, 2, YAVALATH_MAX_SIZE, "cells along each side"),
    KIT_SWAP(struct yavalath_options),
};

static void yavalath_start(const void *rules, void *state)
{
    (void)rules;
    memset(state, 0, sizeof(struct yavalath_state));
}

static uint64_t yavalath_hash(const void *rules, const void *state)
{
    const struct yavalath *game = rules;
    const struct yavalath_state *now = state;
    uint64_t hash = bitset_hash((uint64_t)now->swapped, now->stones[0], game->words);
    return bitset_hash(hash, now->stones[1], game->words);
}

static int colour_at(const struct yavalath_state *now, unsigned cell)
{
    if (bitset_has(now->stones[0], cell))
        return 0;
    return bitset_has(now->stones[1], cell) ? 1 : OWNER_NONE;
}

static void yavalath_print(const void *rules, const void *state, FILE *out)
{
    const struct yavalath *game = rules;
    const struct yavalath_state *now = state;
    char cells[16 * 16];
    memset(cells, ' ', sizeof cells);
    for (int site = 0; site < game->cell_count; site++) {
        int cell = game->cell_of[site];
        cells[cell / 16 * game->rows + cell % 16] = ".XO"[colour_at(now, cell) + 1];
    }
    kit_print_diagram((struct kit_diagram){game->rows, game->rows, ROW_1_AT_TOP, true, cells}, out);
    kit_print_status(yavalath_player(rules, state), yavalath_outcome(rules, state),
                     now->swapped ? "OX" : "XO", out);
}

static void yavalath_move_text(const void *rules, const void *state, move_t move,
                               char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    if (move == YAVALATH_SWAP)
        snprintf(out, MOVE_TEXT_SIZE, "swap");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + move % 16, move / 16 + 1);
}

/* Nobody has three in a line, so a four is always made by filling the gap of XX.X or X.XX. */
struct prospects {
    int threats;   /* such gaps */
    move_t threat; /* one of them */
    int frames;    /* X..X, which one stone turns into a threat in two ways */
    int pairs;     /* other lines of four that hold two stones, which it does in one */
};

/* Four cells in a line, for all lines that start in one row. Bit c is the line from column c. */
struct line_of_four {
    uint32_t own[4], empty[4];
};

static void add_prospects(struct prospects *found, const struct line_of_four *line, int row,
                          int step)
{
    const uint32_t *own = line->own, *empty = line->empty;
    uint32_t ends = own[0] & own[3];
    uint32_t gaps[2] = {ends & empty[1] & own[2], ends & own[1] & empty[2]};
    for (int i = 0; i < 2; i++) {
        for (uint32_t left = gaps[i]; left; left &= left - 1) {
            move_t cell = (move_t)(16 * row + __builtin_ctz(left) + (i + 1) * step);
            found->threats += !found->threats || cell != found->threat;
            found->threat = cell;
        }
    }
    uint32_t one_end = (own[0] & empty[3]) | (empty[0] & own[3]);
    found->frames += word_count(ends & empty[1] & empty[2]);
    found->pairs += word_count(one_end & ((own[1] & empty[2]) | (empty[1] & own[2])));
}

static struct prospects prospects_of(const struct yavalath *game, const struct yavalath_state *now,
                                     int colour)
{
    static const struct {
        int down, right;
    } ways[] = {{0, 1}, {1, 0}, {1, -1}};
    uint64_t empty[YAVALATH_WORDS];
    for (int i = 0; i < YAVALATH_WORDS; i++)
        empty[i] = yavalath_empty(game, now, i);
    struct prospects found = {0};
#pragma GCC unroll 3
    for (int way = 0; way < COUNT_OF(ways); way++) {
        int down = ways[way].down, right = ways[way].right;
        for (int row = 0; row + 3 * down < game->rows; row++) {
            struct line_of_four line;
#pragma GCC unroll 4
            for (int i = 0; i < 4; i++) {
                line.own[i] =
                    yavalath_row(now->stones[colour], row + i * down) << 3 >> (3 + i * right);
                line.empty[i] = yavalath_row(empty, row + i * down) << 3 >> (3 + i * right);
            }
            if (line.own[0] | line.own[3])
                add_prospects(&found, &line, row, 16 * down + right);
        }
    }
    return found;
}

static bool yavalath_winning_move(const void *rules, const void *state, move_t *out)
{
    const struct yavalath_state *now = state;
    if (now->count < 6)
        return false;
    struct prospects own = prospects_of(rules, now, now->count & 1);
    if (own.threats)
        *out = own.threat;
    return own.threats;
}

static double yavalath_heuristic(const void *rules, const void *state)
{
    const struct yavalath_state *now = state;
    int colour = now->count & 1, sign = kit_win_for(colour ^ now->swapped);
    struct prospects own = prospects_of(rules, now, colour),
                     other = prospects_of(rules, now, !colour);
    if (own.threats)
        return 0.99 * sign;
    if (other.threats > 1 || (other.threats && yavalath_result(now->stones[colour], other.threat)))
        return -0.98 * sign;
    int lead = 3 * (own.frames - other.frames) + own.pairs - other.pairs - 2 * other.threats;
    return sign * kit_squash(lead / 12.0);
}

static void yavalath_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct yavalath *game = rules;
    const struct yavalath_state *now = state;
    for (int site = 0; site < game->cell_count; site++) {
        int colour = colour_at(now, game->cell_of[site]);
        if (colour != OWNER_NONE)
            pieces[site] = (struct piece){.count = 1, .owner = colour ^ now->swapped};
    }
}

static struct move_facts yavalath_move_facts(const void *rules, const void *state, move_t move)
{
    (void)state;
    const struct yavalath *game = rules;
    if (move == YAVALATH_SWAP)
        return (struct move_facts){TAG_SWAP_PLAYERS_DECISION, SITE_NONE, SITE_NONE, 0};
    return (struct move_facts){TAG_ADD_DECISION, SITE_NONE, game->site_of[move], 0};
}

static struct ending yavalath_ending(const void *rules, const void *state)
{
    (void)rules;
    const struct yavalath_state *now = state;
    return (struct ending){now->result ? END_FAMILY_LINE : END_FAMILY_NONE, now->result};
}

static struct board build_cells(struct yavalath *game, struct pool *pool)
{
    struct site *sites = pool_alloc(pool, YAVALATH_MAX_MOVES, sizeof *sites);
    int radius = game->size - 1;
    for (int row = 0; row < game->rows; row++) {
        for (int column = 0; column < game->rows; column++) {
            if (row + column < radius || row + column > 3 * radius)
                continue;
            int cell = 16 * row + column, site = game->cell_count++;
            bitset_flip(game->cells, cell);
            game->site_of[cell] = (uint8_t)site;
            game->cell_of[site] = (uint8_t)cell;
            sites[site] = kit_hexagon(column, row);
            sites[site].x -= 0.5F * (float)radius;
        }
    }
    return (struct board){.site_count = game->cell_count, .sites = sites};
}

static const char *const *yavalath_ending_names(const void *rules)
{
    (void)rules;
    static const char *const names[] = {"four in a line", "three in a line", "full board", NULL};
    return names;
}

static int yavalath_named_ending(const void *rules, const void *state)
{
    (void)rules;
    int result = ((const struct yavalath_state *)state)->result;
    return result > 0 ? 0 : result < 0 ? 1 : 2;
}

static bool yavalath_open(struct variant *variant, struct error *error)
{
    (void)error;
    static const struct more_steps more = {MORE_STEPS, KIT_ENDINGS(yavalath)};
    const struct yavalath_options *options = variant->options;
    struct yavalath *game = pool_alloc(&variant->pool, 1, sizeof *game);
    *game = (struct yavalath){.size = options->size, .swap = options->swap};
    game->rows = 2 * game->size - 1;
    game->words = (game->rows + 3) / 4;
    variant->board = build_cells(game, &variant->pool);

    variant->rules = game;
    variant->steps =
        (struct game_steps){KIT_STEPS(yavalath), .winning_move = yavalath_winning_move};
    kit_tune(variant, KIT_TUNER(yavalath));
    variant->more = &more;
    variant->state_size = sizeof(struct yavalath_state);
    variant->concepts = "Line LineWin LineLoss Misere";
    variant->max_moves = game->cell_count;
    variant->move_range = YAVALATH_SWAP + 1;
    variant->move_tags = TAG_ADD_DECISION | (game->swap ? TAG_SWAP_PLAYERS_DECISION : 0);
    variant->same_tags = !game->swap;
    return true;
}

const struct game yavalath_game = {
    .about = {.name = "yavalath",
              .help = "Yavalath: four in a line win, but three in a line lose",
              .revision = 1,
              ABOUT_PARAMS(struct yavalath_options, yavalath_params)},
    .open = yavalath_open,
};
