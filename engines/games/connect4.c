/* Connect Four on any board. A move is a column, from 0. stones/lines.h has the bit layout. */
#include "engines/games/connect4/playouts.h"
#include "engines/games/connect4/random_play.h"

static const struct param connect4_params[] = {
    PARAM_INT(struct line_options, width, 7, 1, CONNECT4_MAX_SIDE, "columns"),
    PARAM_INT(struct line_options, height, 6, 1, CONNECT4_MAX_SIDE, "rows"),
    PARAM_INT(struct line_options, line, 4, 1, CONNECT4_MAX_SIDE,
              "discs in a line that end the game"),
    PARAM_BOOL(struct line_options, misere, false, "whoever makes a line loses"),
};

static void connect4_print(const void *data, const void *state, FILE *out)
{
    const struct line_rules *rules = data;
    char cells[LINES_MAX_CELLS];
    lines_draw(rules, state, cells);
    int spacing = rules->width > 9 ? 3 : 2;
    for (int row = rules->height - 1; row >= 0; row--) {
        for (int column = 0; column < rules->width; column++)
            fprintf(out, "%*c", spacing, cells[row * rules->width + column]);
        fputc('\n', out);
    }
    for (int column = 0; column < rules->width; column++)
        fprintf(out, "%*d", spacing, column + 1);
    fputc('\n', out);
    kit_print_status(lines_player(rules, state), lines_outcome(rules, state), LINES_MARKS, out);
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

static bool connect4_open(struct variant *variant, struct error *error)
{
    (void)error;
    const struct line_rules *rules = lines_open(variant);
    struct game_steps *steps = &variant->steps;
    variant->max_moves = rules->width;
    variant->move_range = rules->width;
    steps->print = connect4_print;
    steps->move_text = connect4_move_text;
    steps->move_facts = connect4_move_facts;
    connect4_set_hot_steps(variant);
    random_play_offer(variant, connect4_random_play);
#ifdef __x86_64__
    if (variant->cpu & CPU_AVX2)
        connect4_tune_avx2(variant);
    if (variant->cpu & CPU_AVX512)
        connect4_tune_avx512(variant);
#endif
    return true;
}

const struct game connect4_game = {
    .about = {.name = "connect4",
              .help = "Connect Four: drop discs into columns, to make a line",
              .revision = 1,
              ABOUT_PARAMS(struct line_options, connect4_params)},
    .open = connect4_open,
};
