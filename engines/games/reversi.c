/* Reversi with Othello's start. Player 0 is Black, or whoever is to move in a given position.
 * reversi/rules.h has the bit layout. */
#include "engines/games/kit.h"
#include "engines/games/reversi/rules.h"

#include <ctype.h>

static const struct param reversi_params[] = {
    PARAM_INT(struct reversi_options, size, 8, 4, REVERSI_MAX_SIZE, "cells along each side; even"),
    KIT_KOMI(struct reversi_options),
    PARAM_BOOL(struct reversi_options, misere, false, "the fewest discs win"),
    PARAM_TEXT(struct reversi_options, position, "",
               "the start: the squares from a1 as X, O and -, then the side to move"),
};

static void lay_out(struct reversi_rules *rules)
{
    int size = rules->size;
    int stride = size > 8 ? size : 8;
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            unsigned __int128 bit = (unsigned __int128)1 << (row * stride + column);
            rules->board |= bit;
            if (column > 0 && column < size - 1)
                rules->inner |= bit;
            else if (row == 0 || row == size - 1)
                rules->corners |= bit;
            if ((row == size / 2 || row == size / 2 - 1) &&
                (column == size / 2 || column == size / 2 - 1))
                rules->start[row == column] |= bit;
        }
    }
}

static bool read_position(struct reversi_rules *rules, const char *text, struct error *error)
{
    int size = rules->size;
    int stride = size > 8 ? size : 8;
    unsigned __int128 discs[2] = {0, 0};
    int count = 0;
    int last = 0;
    for (; *text; text++) {
        if (strchr(" /;", *text))
            continue;
        last = toupper((unsigned char)*text);
        if (!strchr("XO-.", last))
            return error_set(error, "position may hold only X, O and -, but sign %d is another",
                             count + 1);
        if (count < size * size && (last == 'X' || last == 'O'))
            discs[last == 'O'] |= (unsigned __int128)1 << (count / size * stride + count % size);
        count++;
    }
    if (count != size * size + 1 || (last != 'X' && last != 'O'))
        return error_set(error,
                         "position needs %d squares and then X or O for the side to move, but has "
                         "%d signs in all",
                         size * size, count);
    rules->letters = last == 'X' ? "XO" : "OX";
    rules->start[0] = discs[last == 'O'];
    rules->start[1] = discs[last == 'X'];
    return true;
}

static void open_narrow(struct variant *variant)
{
    reversi_open_narrow(variant);
#ifdef __x86_64__
    if (variant->cpu & CPU_AVX2) {
        reversi_open_narrow_avx2(variant);
        variant->steps.playouts =
            variant->cpu & CPU_AVX512 ? reversi_playouts_avx512 : reversi_playouts_avx2;
    }
#endif
}

static void open_wide(struct variant *variant)
{
    reversi_open_wide(variant);
#ifdef __x86_64__
    if (variant->cpu & CPU_AVX2)
        reversi_open_wide_avx2(variant);
#endif
}

static bool reversi_open(struct variant *variant, struct error *error)
{
    const struct reversi_options *options = variant->options;
    if (options->size % 2)
        return error_set(error, "size must be even: 4, 6, 8 or 10");
    struct reversi_rules *rules = pool_alloc(&variant->pool, 1, sizeof *rules);
    rules->size = options->size;
    rules->komi = options->komi;
    rules->disc_value = options->misere ? -1 : 1;
    rules->letters = "XO";
    lay_out(rules);
    if (*options->position && !read_position(rules, options->position, error))
        return false;
    for (int count = 1; count < REVERSI_MAX_CELLS; count++)
        rules->logs[count] = playout_log2(count);
    bit_lists_fill(&rules->lists, variant->cpu);

    variant->rules = rules;
    variant->concepts = options->misere ? "ScoringWin Misere" : "ScoringWin";
    variant->max_moves = rules->size * rules->size - 4;
    variant->score_scale = rules->size * rules->size;
    variant_set_grid(variant, rules->size, rules->size, ROW_1_AT_TOP);
    if (rules->size > 8)
        open_wide(variant);
    else
        open_narrow(variant);
    const void *start = variant_new_state(variant, &variant->pool);
    return variant->steps.player(rules, start) != PLAYER_NONE ||
           error_set(error, "neither side can move in this position, so the game is over");
}

const struct game reversi_game = {
    .about = {.name = "reversi",
              .help = "Reversi (Othello): enclose discs to flip them, and end with the most",
              .revision = 1,
              ABOUT_PARAMS(struct reversi_options, reversi_params)},
    .open = reversi_open,
};
