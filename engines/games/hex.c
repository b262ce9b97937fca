/* Hex: join your two sides of a rhombus with a chain of stones. */
#include "engines/games/hex/random_play.h"
#include "engines/games/hex/shuffle.h"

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

    for (int count = 1; count <= size * size; count++)
        hex->logs[count] = playout_log2((uint32_t)count);
    bit_lists_fill(&hex->lists, variant->cpu);

    variant->rules = hex;
    variant->steps =
        (struct game_steps){KIT_STEPS(hex), .playouts = hex_playouts, .playout_extras = HEX_EXTRAS,
                            .winning_move = hex_winning_move};
    random_play_offer(variant, hex_random_play);
    kit_more(variant)->fill_board = hex_fill_board;
    kit_tune(variant, KIT_TUNER(hex));
    variant->state_size = hex->state_size;
    variant->concepts = "Region Connection ConnectionWin";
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
