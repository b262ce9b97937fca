/* The playouts of playouts.h on a tiny board, one in each lane. A word lists the empty cells in
 * order, at four bits each. Every lane fills its board, so no branch depends on the dice. */
#ifndef MARATHON_ENGINES_GAMES_MNK_LANES_H
#define MARATHON_ENGINES_GAMES_MNK_LANES_H

#include "engines/games/mnk/playouts.h"
#include "engines/games/stones/line_lanes.h"

enum { TINY_CELLS = 16, TINY_LINE = 4, RECIPROCAL_BITS = 8 };

/* Cells are numbered by columns, without the clear bit above each. */
struct tiny_board {
    uint64_t empty_cells;
    uint64_t reciprocal; /* of the height, for finding a cell's column */
    struct lane_shifts shifts;
};

PLAYOUT_INLINE void tiny_board_fill(struct tiny_board *board, const struct line_rules *rules,
                                    const struct line_state *state)
{
    board->empty_cells = 0;
    board->reciprocal = ((1 << RECIPROCAL_BITS) + rules->height - 1) / rules->height;
    int shift = 0;
    for (uint64_t open = rules->board ^ state->filled; open; open &= open - 1, shift += 4)
        board->empty_cells |= (uint64_t)word_count(rules->board & ~open & (open - 1)) << shift;
    lane_shifts_fill(&board->shifts, rules);
}

PLAYOUT_INLINE void play_lanes(const struct line_rules *rules, const struct line_state *state,
                               const struct tiny_board *board, const struct playouts *batch,
                               int first)
{
    lanes_t dice = lanes_dice(batch, first);
    lanes_t list = lanes_all(board->empty_cells);
    lanes_t mover = lanes_all(state->mover);
    lanes_t other = lanes_all(state->mover ^ state->filled);
    lanes_t drawn = lanes_all(UINT64_MAX);
    lanes_t plies = {0};
    for (int stones = state->stones; stones < rules->cells; stones++) {
        lanes_t place = lanes_roll(&dice, lanes_all(rules->cells - stones)) << 2;
        lanes_t cell = list >> place & 15;
        list ^= (list ^ list >> 4) & lanes_all(UINT64_MAX) << place;
        lanes_t column = lanes_multiply(cell, lanes_all(board->reciprocal)) >> RECIPROCAL_BITS;
        lanes_t moved = mover | lanes_all(1) << (cell + column);
        plies -= drawn;
        if (stones >= 2 * rules->line - 2)
            drawn &= lanes_lack_line(&board->shifts, moved, 2);
        mover = other;
        other = moved;
    }
    lanes_store_outcomes(lanes_line_outcomes(rules, state, plies, drawn), batch, first);
    for (int lane = 0; batch->extras && lane < lanes_in_use(batch, first); lane++)
        playout_end_store_extras(end_after(rules, state, (int)plies[lane], false), batch,
                                 first + lane);
}

static void lane_playouts(const void *data, const void *state, const struct playouts *batch)
{
    const struct line_rules *rules = data;
    if (rules->cells > TINY_CELLS || rules->line > TINY_LINE) {
        mnk_playouts(rules, state, batch);
        return;
    }
    struct tiny_board board;
    tiny_board_fill(&board, rules, state);
    for (int first = 0; first < batch->count; first += LANES)
        play_lanes(rules, state, &board, batch, first);
}

#endif
