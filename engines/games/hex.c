/* Hex: join your two sides of a rhombus with a chain of stones. */
#include "engines/games/hex/steps.h"

#include <stdlib.h>

struct hex_options {
    int size;
    bool swap;
};

static const struct param hex_params[] = {
    PARAM_INT(struct hex_options, size, 11, 2, HEX_MAX_SIZE, "cells along each side"),
    KIT_SWAP(struct hex_options),
};

static void hex_start(const void *rules, void *state)
{
    const struct hex *hex = rules;
    memset(state, 0, hex->state_size);
}

static uint64_t hex_hash(const void *rules, const void *state)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    return bitset_hash(now->swapped, now->stones, 2 * hex->words);
}

/* A colour, or OWNER_NONE. */
static int colour_at(const struct hex *hex, const struct hex_state *now, int site)
{
    unsigned bit = (unsigned)(site / hex->size * hex->stride + site % hex->size);
    if (bitset_has(now->stones, bit))
        return HEX_BLACK;
    return bitset_has(now->stones + hex->words, bit) ? HEX_WHITE : OWNER_NONE;
}

static void hex_print(const void *rules, const void *state, FILE *out)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    char cells[HEX_MAX_MOVES];
    for (int site = 0; site < hex->size * hex->size; site++)
        cells[site] = ".XO"[colour_at(hex, now, site) + 1];
    kit_print_diagram((struct kit_diagram){hex->size, hex->size, ROW_1_AT_TOP, true, cells}, out);
    fputs("X joins top and bottom, O left and right\n", out);
    kit_print_status(hex_player(rules, state), hex_outcome(rules, state),
                     now->swapped ? "OX" : "XO", out);
}

static void hex_move_text(const void *rules, const void *state, move_t move,
                          char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct hex *hex = rules;
    if (move == hex->swap_move)
        snprintf(out, MOVE_TEXT_SIZE, "swap");
    else
        snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + move % hex->stride, move / hex->stride + 1);
}

/* One colour's view of the board, mirrored for White so that each joins top and bottom. Rows
 * count from 1: row 0 is the top side. */
struct view {
    int size;
    uint32_t own[HEX_MAX_SIZE + 2], empty[HEX_MAX_SIZE + 2];
};

static void build_views(const struct hex *hex, const struct hex_state *now, struct view views[2])
{
    views[HEX_BLACK] = views[HEX_WHITE] = (struct view){.size = hex->size};
    for (int row = 1; row <= hex->size; row++)
        views[HEX_BLACK].empty[row] = views[HEX_WHITE].empty[row] = (1U << hex->size) - 1;
    for (int i = 0; i < 2 * hex->words; i++) {
        bool white = i >= hex->words;
        for (uint64_t stones = now->stones[i]; stones; stones &= stones - 1) {
            int bit = (white ? i - hex->words : i) * 64 + __builtin_ctzll(stones);
            int row = bit >> __builtin_ctz((unsigned)hex->stride), column = bit & (hex->stride - 1);
            views[HEX_BLACK].empty[row + 1] ^= 1U << column;
            views[HEX_WHITE].empty[column + 1] ^= 1U << row;
            views[white].own[(white ? column : row) + 1] |= 1U << (white ? row : column);
        }
    }
}

/* The cells of a row that touch `reached` at all, and those that touch it twice. */
struct contact {
    uint32_t once, twice;
};

static inline struct contact contact_of(const uint32_t *reached, int row)
{
    uint32_t above = reached[row - 1], level = reached[row], below = reached[row + 1];
    uint32_t ups = above | above >> 1, sides = level << 1 | level >> 1, downs = below | below << 1;
    uint32_t pairs = (above & above >> 1) | (level << 1 & level >> 1) | (below & below << 1);
    return (struct contact){ups | sides | downs, pairs | (ups & sides) | (downs & (ups | sides))};
}

/* Adds the own stones that touch `reached`, or that hang on to it by two cells if `opposed`. */
static void reach_stones(const struct view *view, bool opposed, uint32_t *reached, uint32_t *chain)
{
    for (uint32_t added = 1; added;) {
        added = 0;
        for (int row = 1; row <= view->size; row++) {
            uint32_t waiting = view->own[row] & ~chain[row];
            if (!waiting)
                continue;
            struct contact contact = contact_of(reached, row);
            waiting &= opposed ? contact.twice | contact_of(chain, row).once : contact.once;
            chain[row] |= waiting;
            reached[row] |= waiting;
            added |= waiting;
        }
    }
}

/* The empty cells on the shortest way across. If `opposed`, a step needs two ways to make it,
 * since the opponent would block one; where that leaves no way, the result is just beyond any. */
static int crossing_length(const struct view *view, bool opposed)
{
    uint32_t reached[HEX_MAX_SIZE + 2] = {UINT32_MAX}, chain[HEX_MAX_SIZE + 2] = {UINT32_MAX};
    int size = view->size, limit = size + size / 2 + 1;
    for (int length = 0; length < limit; length++) {
        reach_stones(view, opposed, reached, chain);
        if (opposed ? chain[size] || (reached[size] & (reached[size] - 1)) : reached[size])
            return length;
        uint32_t next[HEX_MAX_SIZE + 2], grown = 0;
        for (int row = 1; row <= size; row++) {
            struct contact contact = contact_of(reached, row);
            next[row] = opposed ? contact.twice | contact_of(chain, row).once : contact.once;
        }
        for (int row = 1; row <= size; row++) {
            grown |= next[row] & view->empty[row] & ~reached[row];
            reached[row] |= next[row] & view->empty[row];
        }
        if (!grown)
            break;
    }
    return limit;
}

/* Breaks ties in favour of stones near the centre. */
static double centrality(const struct view *view)
{
    int sum = 0;
    for (int row = 0; row < view->size; row++) {
        for (uint32_t stones = view->own[row + 1]; stones; stones &= stones - 1) {
            int down = 2 * row - view->size + 1, right = 2 * __builtin_ctz(stones) - view->size + 1;
            sum += 2 * view->size - abs(down) - abs(right) - abs(down + right);
        }
    }
    return (double)sum / (8 * view->size);
}

static double hex_heuristic(const void *rules, const void *state)
{
    const struct hex_state *now = state;
    struct view views[2];
    build_views(rules, now, views);
    double lead = kit_win_for(now->count & 1);
    for (int colour = HEX_BLACK; colour <= HEX_WHITE; colour++) {
        const struct view *view = &views[colour];
        lead += kit_win_for(colour) *
                (centrality(view) - crossing_length(view, false) - crossing_length(view, true));
    }
    return kit_win_for(now->swapped) * kit_squash(lead / 6);
}

static void hex_pieces(const void *rules, const void *state, struct piece *pieces)
{
    const struct hex *hex = rules;
    const struct hex_state *now = state;
    for (int site = 0; site < hex->size * hex->size; site++) {
        int colour = colour_at(hex, now, site);
        if (colour != OWNER_NONE)
            pieces[site] = (struct piece){.count = 1, .owner = colour ^ now->swapped};
    }
}

static struct move_facts hex_move_facts(const void *rules, const void *state, move_t move)
{
    (void)state;
    const struct hex *hex = rules;
    if (move == hex->swap_move)
        return (struct move_facts){TAG_SWAP_PLAYERS_DECISION, SITE_NONE, SITE_NONE, 0};
    int site = (int)move / hex->stride * hex->size + (int)move % hex->stride;
    return (struct move_facts){TAG_ADD_DECISION, SITE_NONE, site, 0};
}

static struct ending hex_ending(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return (struct ending){END_FAMILY_CONNECTION, 1};
}

static bool hex_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct hex_options *options = variant->options;
    int size = options->size;
    struct hex *hex = pool_alloc(&variant->pool, 1, sizeof *hex);
    *hex = (struct hex){.size = size, .stride = size <= 16 ? 16 : 32, .swap = options->swap};
    hex->words = size <= 8 ? 2 : size <= 16 ? (size + 3) / 4 : HEX_MAX_WORDS;
    hex->swap_move = (move_t)(size * hex->stride);
    hex->state_size = offsetof(struct hex_state, stones) + sizeof(uint64_t) * 2 * hex->words;
    struct site *sites = pool_alloc(&variant->pool, (size_t)size * size, sizeof *sites);
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            bitset_flip(hex->cells, (unsigned)(row * hex->stride + column));
            sites[row * size + column] = kit_hexagon(column, row);
        }
        bitset_flip(hex->right_edge, (unsigned)(row * hex->stride + size - 1));
    }

    variant->rules = hex;
    variant->steps = (struct game_steps){KIT_STEPS(hex)};
    kit_tune(variant, KIT_TUNER(hex));
    variant->state_size = hex->state_size;
    variant->max_moves = size * size;
    variant->move_range = hex->swap_move + 1;
    variant->move_tags = TAG_ADD_DECISION | (hex->swap ? TAG_SWAP_PLAYERS_DECISION : 0);
    variant->same_tags = !hex->swap;
    variant->board = (struct board){.site_count = size * size, .sites = sites};
    return true;
}

const struct game hex_game = {
    .about = {.name = "hex",
              .help = "Hex: join your two sides of the board with a chain of stones",
              .revision = 1,
              ABOUT_PARAMS(struct hex_options, hex_params)},
    .open = hex_open,
};
