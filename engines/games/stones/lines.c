#include "engines/games/stones/lines.h"

static void lines_start(const void *data, void *state)
{
    const struct line_rules *rules = data;
    memset(state, 0, rules->state_size);
}

static uint64_t lines_hash(const void *data, const void *position)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    if (rules->narrow)
        return hash_join(hash_join(0, state->filled), state->mover);
    return hash_bytes(0, state->words, rules->height * sizeof state->words[0]);
}

static void lines_pieces(const void *data, const void *position, struct piece *pieces)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    for (int8_t player = 0; player < 2; player++) {
        struct piece stone = {.count = 1, .owner = player};
        for (uint64_t bits = lines_narrow_stones(state, player); bits; bits &= bits - 1)
            pieces[lines_site_of(rules, bits)] = stone;
        for (int row = 0; row < rules->height && !rules->narrow; row++)
            for (uint32_t bits = state->words[row][player]; bits; bits &= bits - 1)
                pieces[row * rules->width + __builtin_ctz(bits)] = stone;
    }
}

void lines_draw(const struct line_rules *rules, const void *state, char cells[LINES_MAX_CELLS])
{
    struct piece pieces[LINES_MAX_CELLS] = {0};
    lines_pieces(rules, state, pieces);
    for (int i = 0; i < rules->cells; i++)
        cells[i] = pieces[i].count ? LINES_MARKS[pieces[i].owner] : '.';
}

static struct ending lines_ending(const void *data, const void *state)
{
    const struct line_rules *rules = data;
    if (lines_outcome(rules, state) == 0)
        return (struct ending){END_FAMILY_NONE, 0};
    return (struct ending){END_FAMILY_LINE, rules->line_outcome};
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
    const int gaps[] = {1, rules->stride - 1, rules->stride, rules->stride + 1};
    for (int round = 0, run = 1; round < LINES_MAX_ROUNDS; round++) {
        int step = 2 * run < rules->line ? run : rules->line - run;
        for (int direction = 0; direction < COUNT_OF(gaps); direction++)
            rules->shifts[round][direction] = step * gaps[direction];
        run += step;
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

static struct line_rules *build_rules(struct variant *variant)
{
    const struct line_options *options = variant->options;
    struct line_rules *rules = pool_alloc(&variant->pool, 1, sizeof *rules);
    rules->width = options->width;
    rules->height = options->height;
    rules->line = options->line;
    rules->cells = options->width * options->height;
    rules->line_outcome = options->misere ? -1 : 1;
    rules->stride = options->height + 1;
    int longest_shift = options->line / 2 * (rules->stride + 1);
    rules->narrow = options->width * rules->stride <= 64 && longest_shift < 64 &&
                    options->line <= 1 << LINES_MAX_ROUNDS;
    if (rules->narrow)
        lay_out_narrow(rules);
    else
        lay_out_wide(rules);
    rules->state_size = sizeof(struct line_state) + rules->word_count * sizeof(uint32_t[2]);
    for (int count = 1; count <= LINES_MAX_CELLS; count++) {
        rules->logs[count] = playout_log2(count);
        rules->alternate_logs[count] =
            rules->logs[count] + (count > 2 ? rules->alternate_logs[count - 2] : 0);
    }
    bit_lists_fill(&rules->lists, variant->cpu);
    return rules;
}

struct line_rules *lines_open(struct variant *variant)
{
    struct line_rules *rules = build_rules(variant);
    variant->rules = rules;
    variant->state_size = rules->state_size;
    variant->concepts = rules->line_outcome < 0 ? "Line LineLoss Misere" : "Line LineWin";
    variant->move_tags = TAG_ADD_DECISION;
    variant->same_tags = true;
    variant->steps = (struct game_steps){
        .start = lines_start,
        .player = lines_player,
        .outcome = lines_outcome,
        .hash = lines_hash,
        .pieces = lines_pieces,
        .ending = lines_ending,
    };
    variant_set_grid(variant, rules->width, rules->height, ROW_1_AT_BOTTOM);
    return rules;
}
