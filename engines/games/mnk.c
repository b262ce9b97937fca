/* The m,n,k-games, from Tic-Tac-Toe to Gomoku. A move is a site: row * width + column.
 * stones/lines.h has the bit layout. */
#include "engines/games/stones/lines.h"

static const struct param mnk_params[] = {
    PARAM_INT(struct line_options, width, 3, 1, LINES_MAX_SIDE, "columns"),
    PARAM_INT(struct line_options, height, 3, 1, LINES_MAX_SIDE, "rows"),
    PARAM_INT(struct line_options, line, 3, 1, LINES_MAX_SIDE,
              "stones in a line that end the game"),
    PARAM_BOOL(struct line_options, misere, false, "whoever makes a line loses"),
};

static inline int narrow_legal(const void *data, const void *position, move_t *moves)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    uint64_t open = state->closed ^ (((uint64_t)1 << rules->cells) - 1);
    return bits_list(&rules->lists, open, rules->cells, 0, moves);
}

static inline int wide_legal(const void *data, const void *position, move_t *moves)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    int width = rules->width;
    int count = 0;
    for (int row = 0, height = rules->height; row < height; row++) {
        uint32_t open = rules->word_cells[row] ^ state->words[row][0] ^ state->words[row][1];
        count += bits_list(&rules->lists, open, width, row * width, moves + count);
    }
    return count;
}

static inline int narrow_apply(const void *data, void *position, move_t cell)
{
    const struct line_rules *rules = data;
    struct line_state *state = position;
    state->closed |= (uint64_t)1 << cell;
    return lines_narrow_place(rules, state, rules->cell_bits[cell]);
}

static inline int wide_apply(const void *rules, void *state, move_t cell)
{
    return lines_wide_place(rules, state, (int)cell);
}

static bool mnk_winning_move(const void *data, const void *state, move_t *out)
{
    const struct line_rules *rules = data;
    if (rules->line_outcome < 0)
        return false;
    if (rules->narrow) {
        uint64_t cells = lines_completing(rules, state);
        if (cells)
            *out = lines_site_of(rules, cells);
        return cells;
    }
    move_t moves[LINES_MAX_CELLS + MOVE_SLACK];
    for (int i = 0, count = wide_legal(rules, state, moves); i < count; i++) {
        if (lines_cell_completes(rules, state, (int)moves[i])) {
            *out = moves[i];
            return true;
        }
    }
    return false;
}

static void mnk_move_text(const void *data, const void *state, move_t cell,
                          char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct line_rules *rules = data;
    stone_picture_name((int)cell % rules->width, (int)cell / rules->width, out);
}

static struct move_facts mnk_move_facts(const void *rules, const void *state, move_t cell)
{
    (void)rules;
    (void)state;
    return (struct move_facts){TAG_ADD_DECISION, SITE_NONE, (int)cell, 0};
}

static void mnk_traced_playouts(const void *data, const void *state, const struct playouts *batch)
{
    const struct line_rules *rules = data;
    union line_scratch scratch;
    move_t moves[LINES_MAX_CELLS + MOVE_SLACK];
    struct playout_loop narrow = {lines_player,  narrow_legal, narrow_apply,
                                  lines_outcome, NULL,         sizeof scratch.state};
    struct playout_loop wide = {lines_player,  wide_legal, wide_apply,
                                lines_outcome, NULL,       rules->state_size};
    if (rules->narrow)
        playout_loop_batch(narrow, rules, state, &scratch, moves, batch);
    else
        playout_loop_batch(wide, rules, state, &scratch, moves, batch);
}

static bool mnk_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct line_rules *rules = lines_open(variant, false);
    struct game_steps *steps = &variant->steps;
    variant->max_moves = rules->cells;
    variant->move_range = rules->cells;
    steps->legal = rules->narrow ? narrow_legal : wide_legal;
    steps->apply = rules->narrow ? narrow_apply : wide_apply;
    steps->move_text = mnk_move_text;
    steps->move_facts = mnk_move_facts;
    steps->winning_move = mnk_winning_move;
    steps->traced_playouts = mnk_traced_playouts;
    return true;
}

const struct game mnk_game = {
    .about = {.name = "mnk",
              .help = "place stones to make a line: Tic-Tac-Toe, or Gomoku at 15, 15, 5",
              .revision = 1,
              ABOUT_PARAMS(struct line_options, mnk_params)},
    .open = mnk_open,
};
