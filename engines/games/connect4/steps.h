/* The steps of Connect Four that searches lean on, compiled once for each kind of processor. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_STEPS_H
#define MARATHON_ENGINES_GAMES_CONNECT4_STEPS_H

#include "engines/games/stones/line_advice.h"

enum { CONNECT4_MAX_SIDE = 16 };

void connect4_tune_avx2(struct variant *variant);
void connect4_tune_avx512(struct variant *variant);

static inline int connect4_legal(const void *data, const void *position, move_t *moves)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    uint64_t open = state->closed ^ ((1U << rules->width) - 1);
    if (rules->width <= 8)
        return bits_list(&rules->lists, open, 8, 0, moves);
    return bits_list(&rules->lists, open, CONNECT4_MAX_SIDE, 0, moves);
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
    /* As a branch, this lets the next `legal` start before the move is known. */
    if (bit & rules->top)
        state->closed |= (uint64_t)1 << column;
    return lines_narrow_place(rules, state, bit);
}

static inline int wide_apply(const void *data, void *position, move_t column)
{
    const struct line_rules *rules = data;
    struct line_state *state = position;
    int row = wide_landing_row(rules, state, column);
    if (row == rules->height - 1)
        state->closed |= (uint64_t)1 << column;
    return lines_wide_place(rules, state, row * rules->width + (int)column);
}

static inline int landing_cell(const struct line_rules *rules, const struct line_state *state,
                               move_t column)
{
    int row = rules->narrow ? word_count(state->filled & rules->column_bits[column])
                            : wide_landing_row(rules, state, column);
    return row * rules->width + (int)column;
}

static inline bool connect4_winning_move(const void *data, const void *position, move_t *out)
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

#endif
