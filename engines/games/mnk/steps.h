/* The steps of the m,n,k-games that searches lean on, compiled once for each kind of processor. */
#ifndef MARATHON_ENGINES_GAMES_MNK_STEPS_H
#define MARATHON_ENGINES_GAMES_MNK_STEPS_H

#include "engines/games/stones/line_advice.h"

void mnk_tune_avx2(struct variant *variant);
void mnk_tune_avx512(struct variant *variant);

static inline int narrow_legal(const void *data, const void *position, move_t *moves)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    uint64_t open = state->closed ^ (((uint64_t)1 << rules->cells) - 1);
    return bits_list(&rules->lists, open, rules->cells, 0, moves);
}

/* `bits` is the width or more. */
PLAYOUT_INLINE int wide_list(const struct line_rules *restrict rules,
                             const struct line_state *state, int bits, move_t *restrict moves)
{
    int count = 0;
    for (int row = 0; row < rules->height; row++) {
        uint32_t open = rules->word_cells[row] ^ state->words[row][0] ^ state->words[row][1];
        count += bits_list(&rules->lists, open, bits, row * rules->width, moves + count);
    }
    return count;
}

static inline int wide_legal(const void *data, const void *state, move_t *moves)
{
    const struct line_rules *rules = data;
    if (rules->width > 8 && rules->width <= 16) /* as a constant, it unrolls a row */
        return wide_list(rules, state, 16, moves);
    return wide_list(rules, state, rules->width, moves);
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

static inline bool mnk_winning_move(const void *data, const void *state, move_t *out)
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

#endif
