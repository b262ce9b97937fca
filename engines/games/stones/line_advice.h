/* The heuristic of the line games, and the cells that complete a line. */
#ifndef MARATHON_ENGINES_GAMES_STONES_LINE_ADVICE_H
#define MARATHON_ENGINES_GAMES_STONES_LINE_ADVICE_H

#include "engines/games/stones/lines.h"

/* The lead in window values that the heuristic calls 0.5. */
enum { HALF_WON_LEAD = 40 };

/* Each place for a line that lies within `usable` is worth 1, 4 or 13 if it lacks three, two or one
 * of `stones`. Its cells are `gap` bits apart. */
static inline int window_value(uint64_t stones, uint64_t usable, int gap, int line)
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
    return word_count(lacks_three & open) + 3 * word_count(lacks_two & open) +
           9 * word_count(lacks_one & open);
}

static inline int window_lead(uint64_t first, uint64_t second, uint64_t cells, int gap, int line)
{
    return window_value(first, cells & ~second, gap, line) -
           window_value(second, cells & ~first, gap, line);
}

static inline double lines_heuristic(const void *data, const void *position)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    const int gaps[] = {1, rules->stride - 1, rules->stride, rules->stride + 1};
    int lead = 0;
    for (int i = 0; i < COUNT_OF(gaps) && rules->narrow; i++)
        lead += window_lead(lines_narrow_stones(state, 0), lines_narrow_stones(state, 1),
                            rules->board, gaps[i], rules->line);
    for (int i = 0; i < rules->word_count; i++)
        if (state->words[i][0] | state->words[i][1])
            lead += window_lead(state->words[i][0], state->words[i][1], rules->word_cells[i], 1,
                                rules->line);
    return kit_squash((double)(lead * rules->line_outcome) / HALF_WON_LEAD);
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

/* The empty cells of a narrow board that would give the player to move a line. */
static inline uint64_t lines_completing(const struct line_rules *rules,
                                        const struct line_state *state)
{
    uint64_t cells = rules->line == 4 ? completing(state->mover, rules->stride, 4)
                                      : completing(state->mover, rules->stride, rules->line);
    return cells & rules->board & ~state->filled;
}

/* Whether this empty cell of a wide board would. */
static inline bool lines_cell_completes(const struct line_rules *rules,
                                        const struct line_state *state, int cell)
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

#endif
