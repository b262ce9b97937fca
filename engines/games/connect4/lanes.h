/* The playouts of playouts.h on a narrow board, one in each lane. A lane that rolls a full column
 * stands still for that step. One whose game is over plays on, and nothing of that is counted. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_LANES_H
#define MARATHON_ENGINES_GAMES_CONNECT4_LANES_H

#include "engines/games/connect4/playouts.h"
#include "engines/games/stones/line_lanes.h"

/* lanes_look_up has room for the logs of so many columns. */
enum { LANE_LOGS = 8 };

struct lane_ends {
    lanes_t plies, logs;
    lanes_t drawn; /* a mask */
};

PLAYOUT_INLINE struct lane_ends play_lanes(const struct line_rules *rules,
                                           const struct line_state *state,
                                           const struct lane_shifts *shifts, lanes_t dice,
                                           int rounds, bool with_logs)
{
    struct lane_ends ends = {.drawn = lanes_all(UINT64_MAX)};
    lanes_t mover = lanes_all(state->mover);
    lanes_t filled = lanes_all(state->filled);
    lanes_t last_open = lanes_all(open_columns(rules, state) - 1);
    lanes_t first_column = lanes_all(rules->column_bits[0]);
    do {
        lanes_t column = lanes_roll(&dice, lanes_all(rules->width));
        lanes_t cells = first_column << lanes_multiply(column, lanes_all(rules->stride));
        lanes_t bit = (filled + rules->bottom) & cells;
        lanes_t refused = lanes_are_zero(bit);
        lanes_t counted = ends.drawn & ~refused;
        if (with_logs) {
            lanes_t log = lanes_look_up(rules->logs + 1, last_open) & counted >> 32;
            ends.logs += log << ((ends.plies & 1) << 5);
            last_open += ~lanes_are_zero(bit & rules->top);
        }
        ends.plies -= counted;
        ends.drawn &= lanes_lack_line(shifts, mover | bit, rounds);
        mover ^= filled & ~refused;
        filled |= bit;
    } while (lanes_overlap(ends.drawn, filled ^ rules->board));
    return ends;
}

PLAYOUT_INLINE void play_batch(const struct line_rules *rules, const struct line_state *state,
                               const struct playouts *batch, int rounds, bool with_logs)
{
    struct lane_shifts shifts;
    lane_shifts_fill(&shifts, rules);
    lanes_t dice = lanes_dice(batch, 0);
    for (int first = 0; first < batch->count; first += LANES) {
        lanes_t next_dice = lanes_dice(batch, first + LANES); /* early, since it takes long */
        struct lane_ends ends = play_lanes(rules, state, &shifts, dice, rounds, with_logs);
        dice = next_dice;
        lanes_store_outcomes(lanes_line_outcomes(rules, state, ends.plies, ends.drawn), batch,
                             first);
        for (int lane = 0; batch->extras && lane < lanes_in_use(batch, first); lane++) {
            struct playout_end end = {state->player, 0, (int)ends.plies[lane], ends.logs[lane]};
            playout_end_store_extras(end, batch, first + lane);
        }
    }
}

static void lane_playouts(const void *data, const void *state, const struct playouts *batch)
{
    const struct line_rules *rules = data;
    bool with_logs = batch->extras & PLAYOUT_BRANCHING;
    if (!rules->narrow || (with_logs && (rules->width > LANE_LOGS || rules->line > 4)))
        connect4_playouts(rules, state, batch);
    else if (with_logs)
        play_batch(rules, state, batch, 2, true);
    else if (rules->line > 4)
        play_batch(rules, state, batch, LINES_MAX_ROUNDS, false);
    else
        play_batch(rules, state, batch, 2, false);
}

#endif
