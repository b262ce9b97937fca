#include "engines/games/stones/lines.h"

#include <stdlib.h>

/* The lead in window values that the heuristic calls 0.5. */
enum { HALF_WON_LEAD = 40 };

static void lines_start(const void *data, void *state)
{
    const struct line_rules *rules = data;
    memset(state, 0, rules->state_size);
}

int lines_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct line_state *)state)->player;
}

int lines_outcome(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct line_state *)state)->outcome;
}

static uint64_t lines_hash(const void *data, const void *position)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    if (rules->narrow)
        return hash_join(hash_join(0, state->filled), state->mover);
    return hash_bytes(0, state->words, rules->height * sizeof state->words[0]);
}

static uint64_t narrow_stones(const struct line_state *state, int player)
{
    return (state->stones & 1) == player ? state->mover : state->mover ^ state->filled;
}

static void lines_pieces(const void *data, const void *position, struct piece *pieces)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    for (int8_t player = 0; player < 2; player++) {
        struct piece stone = {.count = 1, .owner = player};
        for (uint64_t bits = narrow_stones(state, player); bits; bits &= bits - 1)
            pieces[lines_site_of(rules, bits)] = stone;
        for (int row = 0; row < rules->height && !rules->narrow; row++)
            for (uint32_t bits = state->words[row][player]; bits; bits &= bits - 1)
                pieces[row * rules->width + __builtin_ctz(bits)] = stone;
    }
}

static void lines_print(const void *data, const void *state, FILE *out)
{
    const struct line_rules *rules = data;
    struct piece pieces[LINES_MAX_CELLS] = {0};
    lines_pieces(rules, state, pieces);
    stone_picture_print(rules->picture, pieces, out);
}

static struct ending lines_ending(const void *data, const void *state)
{
    const struct line_rules *rules = data;
    if (lines_outcome(rules, state) == 0)
        return (struct ending){END_FAMILY_NONE, 0};
    return (struct ending){END_FAMILY_LINE, rules->line_outcome};
}

/* Each place for a line that lies within `usable` is worth 1, 4 or 13 if it lacks three, two or one
 * of `stones`. Its cells are `gap` bits apart. */
static int window_value(uint64_t stones, uint64_t usable, int gap, int line)
{
    uint64_t open = usable;
    uint64_t lacks_none = open;
    uint64_t lacks_one = open;
    uint64_t lacks_two = open;
    uint64_t lacks_three = open;
    for (int i = 0; i < line; i++, stones >>= gap, usable >>= gap) {
        open &= usable;
        lacks_three = lacks_two | (lacks_three & stones);
        lacks_two = lacks_one | (lacks_two & stones);
        lacks_one = lacks_none | (lacks_one & stones);
        lacks_none &= stones;
    }
    return bits_count(lacks_three & open) + 3 * bits_count(lacks_two & open) +
           9 * bits_count(lacks_one & open);
}

static int window_lead(uint64_t first, uint64_t second, uint64_t cells, int gap, int line)
{
    return window_value(first, cells & ~second, gap, line) -
           window_value(second, cells & ~first, gap, line);
}

static double lines_heuristic(const void *data, const void *position)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    const int gaps[] = {1, rules->stride - 1, rules->stride, rules->stride + 1};
    int lead = 0;
    for (int i = 0; i < COUNT_OF(gaps) && rules->narrow; i++)
        lead += window_lead(narrow_stones(state, 0), narrow_stones(state, 1), rules->board, gaps[i],
                            rules->line);
    for (int i = 0; i < rules->word_count; i++)
        if (state->words[i][0] | state->words[i][1])
            lead += window_lead(state->words[i][0], state->words[i][1], rules->word_cells[i], 1,
                                rules->line);
    return (double)(lead * rules->line_outcome) / (abs(lead) + HALF_WON_LEAD);
}

/* The cells that have `line` - 1 of `stones` next to them, on the two sides together. */
PLAYOUT_INLINE uint64_t completing_along(uint64_t stones, int gap, int line)
{
    uint64_t below = ~(uint64_t)0; /* cells with `run` stones just below them */
    uint64_t found = below;
    uint64_t above[LINES_MAX_SIDE];
    above[0] = below;
#pragma GCC unroll 4
    for (int run = 1; run < line; run++)
        found = above[run] = (above[run - 1] & stones) >> gap;
#pragma GCC unroll 4
    for (int run = 1; run < line; run++) {
        below = (below & stones) << gap;
        found |= below & above[line - 1 - run];
    }
    return found;
}

PLAYOUT_INLINE uint64_t completing(uint64_t stones, int stride, int line)
{
    return completing_along(stones, 1, line) | completing_along(stones, stride - 1, line) |
           completing_along(stones, stride, line) | completing_along(stones, stride + 1, line);
}

uint64_t lines_completing(const struct line_rules *rules, const struct line_state *state)
{
    uint64_t cells = rules->line == 4 ? completing(state->mover, rules->stride, 4)
                                      : completing(state->mover, rules->stride, rules->line);
    return cells & rules->board & ~state->filled;
}

bool lines_cell_completes(const struct line_rules *rules, const struct line_state *state, int cell)
{
    struct line_cell at = rules->wide_cells[cell];
    int player = state->stones & 1;
    uint32_t words[4][2] = {{state->words[at.row][player]},
                            {state->words[at.column][player]},
                            {state->words[at.rising][player]},
                            {state->words[at.falling][player]}};
    struct line_cell copied = {0, 1, 2, 3, at.column_bit, at.row_bit};
    return lines_wide_put(words, copied, 0, rules->line);
}

static void lay_out_narrow(struct line_rules *rules)
{
    for (int cell = 0; cell < rules->cells; cell++) {
        int row = cell / rules->width;
        int column = cell % rules->width;
        uint64_t bit = (uint64_t)1 << (column * rules->stride + row);
        rules->cell_bits[cell] = bit;
        rules->column_bits[column] |= bit;
        rules->board |= bit;
        rules->bottom |= row == 0 ? bit : 0;
        rules->top |= row == rules->height - 1 ? bit : 0;
    }
}

static void lay_out_wide(struct line_rules *rules)
{
    int straights = rules->height + rules->width;
    int diagonals = straights - 1;
    rules->word_count = straights + 2 * diagonals;
    for (int cell = 0; cell < rules->cells; cell++) {
        int row = cell / rules->width;
        int column = cell % rules->width;
        struct line_cell at = {
            .row = row,
            .column = rules->height + column,
            .rising = straights + rules->height - 1 + column - row,
            .falling = straights + diagonals + column + row,
            .column_bit = 1U << column,
            .row_bit = 1U << row,
        };
        rules->wide_cells[cell] = at;
        rules->word_cells[at.row] |= at.column_bit;
        rules->word_cells[at.column] |= at.row_bit;
        rules->word_cells[at.rising] |= at.column_bit;
        rules->word_cells[at.falling] |= at.column_bit;
    }
}

static struct line_rules *build_rules(const struct line_options *options, struct pool *pool)
{
    struct line_rules *rules = pool_alloc(pool, 1, sizeof *rules);
    rules->width = options->width;
    rules->height = options->height;
    rules->line = options->line;
    rules->cells = options->width * options->height;
    rules->line_outcome = options->misere ? -1 : 1;
    rules->stride = options->height + 1;
    int longest_shift = options->line / 2 * (rules->stride + 1);
    rules->narrow = options->width * rules->stride <= 64 && longest_shift < 64;
    if (rules->narrow)
        lay_out_narrow(rules);
    else
        lay_out_wide(rules);
    rules->state_size = sizeof(struct line_state) + rules->word_count * sizeof(uint32_t[2]);
    for (int i = 0; i < LINES_LOGS; i++)
        rules->logs[i] = playout_log2(i + 1);
    bit_lists_fill(&rules->lists);
    return rules;
}

const struct line_rules *lines_open(struct variant *variant, bool numbered_columns)
{
    struct line_rules *rules = build_rules(variant->options, &variant->pool);
    rules->picture =
        (struct stone_picture){rules->width, rules->height, ROW_1_AT_BOTTOM, numbered_columns};
    variant->rules = rules;
    variant->state_size = rules->state_size;
    variant->move_tags = TAG_ADD_DECISION;
    variant->same_tags = true;
    variant->steps = (struct game_steps){
        .start = lines_start,
        .player = lines_player,
        .outcome = lines_outcome,
        .hash = lines_hash,
        .print = lines_print,
        .heuristic = lines_heuristic,
        .pieces = lines_pieces,
        .ending = lines_ending,
    };
    variant_set_grid(variant, rules->width, rules->height, ROW_1_AT_BOTTOM);
    return rules;
}
