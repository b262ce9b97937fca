/* The m,n,k-games, from Tic-Tac-Toe to Gomoku. A move is a site: row * width + column.
 * stones/lines.h has the bit layout. */
#include "engines/games/mnk/playouts.h"
#include "engines/games/mnk/random_play.h"

static const struct param mnk_params[] = {
    PARAM_INT(struct line_options, width, 3, 1, LINES_MAX_SIDE, "columns"),
    PARAM_INT(struct line_options, height, 3, 1, LINES_MAX_SIDE, "rows"),
    PARAM_INT(struct line_options, line, 3, 1, LINES_MAX_SIDE,
              "stones in a line that end the game"),
    PARAM_BOOL(struct line_options, misere, false, "whoever makes a line loses"),
};

static void mnk_print(const void *data, const void *state, FILE *out)
{
    const struct line_rules *rules = data;
    char cells[LINES_MAX_CELLS];
    lines_draw(rules, state, cells);
    kit_print_diagram(
        (struct kit_diagram){rules->width, rules->height, ROW_1_AT_BOTTOM, false, cells}, out);
    kit_print_status(lines_player(rules, state), lines_outcome(rules, state), LINES_MARKS, out);
}

static void mnk_move_text(const void *data, const void *state, move_t cell,
                          char out[MOVE_TEXT_SIZE])
{
    (void)state;
    const struct line_rules *rules = data;
    snprintf(out, MOVE_TEXT_SIZE, "%c%u", 'a' + cell % rules->width, 1 + cell / rules->width);
}

static struct move_facts mnk_move_facts(const void *rules, const void *state, move_t cell)
{
    (void)rules;
    (void)state;
    return (struct move_facts){TAG_ADD_DECISION, SITE_NONE, (int)cell, 0};
}

static bool mnk_open(struct variant *variant, struct error *error)
{
    (void)error;
    struct line_rules *rules = lines_open(variant);
    rules->cell_rows = rows_of_cells(rules, &variant->pool);
    struct game_steps *steps = &variant->steps;
    variant->max_moves = rules->cells;
    variant->move_range = rules->cells;
    steps->print = mnk_print;
    steps->move_text = mnk_move_text;
    steps->move_facts = mnk_move_facts;
    mnk_set_hot_steps(variant);
    random_play_offer(variant, mnk_random_play);
#ifdef __x86_64__
    if (variant->cpu & CPU_AVX2)
        mnk_tune_avx2(variant);
    if (variant->cpu & CPU_AVX512)
        mnk_tune_avx512(variant);
#endif
    return true;
}

const struct game mnk_game = {
    .about = {.name = "mnk",
              .help = "place stones to make a line: Tic-Tac-Toe, or Gomoku at 15, 15, 5",
              .revision = 1,
              ABOUT_PARAMS(struct line_options, mnk_params)},
    .open = mnk_open,
};
