/* Reversi with Othello's start. Black is player 0. reversi/rules.h has the bit layout. */
#include "engines/games/kit.h"
#include "engines/games/reversi/rules.h"

static const struct param reversi_params[] = {
    PARAM_INT(struct reversi_options, size, 8, 4, REVERSI_MAX_SIZE, "cells along each side; even"),
    KIT_KOMI(struct reversi_options),
    PARAM_BOOL(struct reversi_options, misere, false, "the fewest discs win"),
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
    lay_out(rules);
    for (int count = 1; count < REVERSI_MAX_CELLS; count++)
        rules->logs[count] = playout_log2(count);
    bit_lists_fill(&rules->lists, variant->cpu);

    variant->rules = rules;
    variant->concepts = options->misere ? "ScoringLoss Misere" : "ScoringWin";
    variant->max_moves = rules->size * rules->size - 4;
    variant->score_scale = rules->size * rules->size;
    variant_set_grid(variant, rules->size, rules->size, ROW_1_AT_TOP);
    if (rules->size > 8)
        open_wide(variant);
    else
        open_narrow(variant);
    return true;
}

const struct game reversi_game = {
    .about = {.name = "reversi",
              .help = "Reversi (Othello): enclose discs to flip them, and end with the most",
              .revision = 1,
              ABOUT_PARAMS(struct reversi_options, reversi_params)},
    .open = reversi_open,
};
