/* Connect Four on any board. A move is a column, from 0. stones/lines.h has the bit layout. */
#include "engines/games/stones/lines.h"

enum { MAX_SIDE = 16 };

static const struct param connect4_params[] = {
    PARAM_INT(struct line_options, width, 7, 1, MAX_SIDE, "columns"),
    PARAM_INT(struct line_options, height, 6, 1, MAX_SIDE, "rows"),
    PARAM_INT(struct line_options, line, 4, 1, MAX_SIDE, "discs in a line that end the game"),
    PARAM_BOOL(struct line_options, misere, false, "whoever makes a line loses"),
};

static inline int connect4_legal(const void *data, const void *position, move_t *moves)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    uint64_t open = state->closed ^ ((1U << rules->width) - 1);
    if (rules->width <= 8)
        return bits_list(&rules->lists, open, 8, 0, moves);
    return bits_list(&rules->lists, open, MAX_SIDE, 0, moves);
}

/* Adding the bottom row carries into the lowest empty cell of each column. */
static inline uint64_t narrow_landings(const struct line_rules *rules,
                                       const struct line_state *state)
{
    return state->filled + rules->bottom;
}

static inline int wide_landing_row(const struct line_rules *rules, const struct line_state *state,
                                   move_t column)
{
    const uint32_t *words = state->words[rules->height + column];
    return __builtin_ctz(~(words[0] | words[1]));
}

static inline int narrow_apply(const void *data, void *position, move_t column)
{
    const struct line_rules *rules = data;
    struct line_state *state = position;
    uint64_t bit = narrow_landings(rules, state) & rules->column_bits[column];
    state->closed |= (uint64_t)((bit & rules->top) != 0) << column;
    return lines_narrow_place(rules, state, bit);
}

static inline int wide_apply(const void *data, void *position, move_t column)
{
    const struct line_rules *rules = data;
    struct line_state *state = position;
    int row = wide_landing_row(rules, state, column);
    state->closed |= (uint64_t)(row == rules->height - 1) << column;
    return lines_wide_place(rules, state, row * rules->width + (int)column);
}

static int landing_cell(const struct line_rules *rules, const struct line_state *state,
                        move_t column)
{
    int row = rules->narrow ? bits_count(state->filled & rules->column_bits[column])
                            : wide_landing_row(rules, state, column);
    return row * rules->width + (int)column;
}

static bool connect4_winning_move(const void *data, const void *position, move_t *out)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    if (rules->line_outcome < 0)
        return false;
    if (rules->narrow) {
        uint64_t cells = lines_completing(rules, state) & narrow_landings(rules, state);
        if (cells)
            *out = __builtin_ctzll(cells) / rules->stride;
        return cells;
    }
    for (int column = 0; column < rules->width; column++) {
        if (!(state->closed >> column & 1) &&
            lines_cell_completes(rules, state, landing_cell(rules, state, column))) {
            *out = column;
            return true;
        }
    }
    return false;
}

static void connect4_move_text(const void *rules, const void *state, move_t column,
                               char out[MOVE_TEXT_SIZE])
{
    (void)rules;
    (void)state;
    snprintf(out, MOVE_TEXT_SIZE, "%u", column + 1);
}

static struct move_facts connect4_move_facts(const void *rules, const void *state, move_t column)
{
    return (struct move_facts){TAG_ADD_DECISION, SITE_NONE, landing_cell(rules, state, column), 0};
}

static void connect4_traced_playouts(const void *data, const void *state,
                                     const struct playouts *batch)
{
    const struct line_rules *rules = data;
    union line_scratch scratch;
    move_t moves[MAX_SIDE + MOVE_SLACK];
    struct playout_loop narrow = {lines_player,  connect4_legal, narrow_apply,
                                  lines_outcome, NULL,           sizeof scratch.state};
    struct playout_loop wide = {lines_player,  connect4_legal, wide_apply,
                                lines_outcome, NULL,           rules->state_size};
    if (rules->narrow)
        playout_loop_batch(narrow, rules, state, &scratch, moves, batch);
    else
        playout_loop_batch(wide, rules, state, &scratch, moves, batch);
}

static bool connect4_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct line_rules *rules = lines_open(variant, true);
    struct game_steps *steps = &variant->steps;
    variant->max_moves = rules->width;
    variant->move_range = rules->width;
    steps->legal = connect4_legal;
    steps->apply = rules->narrow ? narrow_apply : wide_apply;
    steps->move_text = connect4_move_text;
    steps->move_facts = connect4_move_facts;
    steps->winning_move = connect4_winning_move;
    steps->traced_playouts = connect4_traced_playouts;
    return true;
}

const struct game connect4_game = {
    .about = {.name = "connect4",
              .help = "Connect Four: drop discs into columns, to make a line",
              .revision = 1,
              ABOUT_PARAMS(struct line_options, connect4_params)},
    .open = connect4_open,
};
