/* The playouts of playouts.h on a narrow board, one in each lane. A lane that rolls a full column
 * stands still for that step. One whose game is over plays on, and nothing of that is counted. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_LANES_H
#define MARATHON_ENGINES_GAMES_CONNECT4_LANES_H

#include "engines/games/connect4/playouts.h"
#include "engines/games/stones/line_lanes.h"

/* lanes_look_up has room for the logs of so many columns. */
enum { LANE_LOGS = 8 };

/* Throws of the dice between two looks for a line, while none is expected. */
enum { THROWS_PER_LEAP = 2 };

struct connect4_lanes {
    lanes_t dice, mover, filled, plies;
    lanes_t logs, last_open; /* the latter is one less than the open columns */
    lanes_t quiet;           /* a mask: nobody has a line */
};

/* Makes a move in each lane whose column has room, and returns the stones of whoever tried. */
PLAYOUT_INLINE lanes_t drop(const struct line_rules *rules, struct connect4_lanes *games,
                            lanes_t *thrown, lanes_t *refused)
{
    lanes_t column = lanes_read(thrown, lanes_all(rules->width));
    lanes_t cells = lanes_all(rules->column_bits[0])
                    << lanes_multiply(column, lanes_all(rules->stride));
    lanes_t bit = (games->filled + rules->bottom) & cells;
    lanes_t moved = games->mover | bit;
    *refused = lanes_are_zero(bit);
    games->mover ^= games->filled & ~*refused;
    games->filled |= bit;
    return moved;
}

/* Looking for a line costs more than a move. So this leaps several moves at a time, and takes each
 * lane back to before the leap that brought its first line. */
PLAYOUT_INLINE void skip_quiet_moves(const struct line_rules *rules, int stones,
                                     const struct lane_shifts *shifts, struct connect4_lanes *kept,
                                     int rounds)
{
    struct connect4_lanes games = *kept;
    do {
#pragma GCC unroll 2
        for (int i = 0; i < THROWS_PER_LEAP; i++) {
            lanes_t thrown = lanes_throw(&games.dice);
#pragma GCC unroll 3
            for (int j = 0; j < COLUMNS_PER_THROW; j++) {
                lanes_t refused;
                drop(rules, &games, &thrown, &refused);
                games.plies += refused;
            }
        }
        games.plies += THROWS_PER_LEAP * COLUMNS_PER_THROW;
        stones += THROWS_PER_LEAP * COLUMNS_PER_THROW;
        if (stones >= 2 * rules->line - 1)
            games.quiet &= lanes_lack_line(shifts, games.mover, rounds) &
                           lanes_lack_line(shifts, games.mover ^ games.filled, rounds);
        kept->dice = lanes_choose(games.quiet, games.dice, kept->dice);
        kept->mover = lanes_choose(games.quiet, games.mover, kept->mover);
        kept->filled = lanes_choose(games.quiet, games.filled, kept->filled);
        kept->plies = lanes_choose(games.quiet, games.plies, kept->plies);
    } while (lanes_overlap(games.quiet, games.filled ^ rules->board));
}

PLAYOUT_INLINE void play_to_end(const struct line_rules *rules, const struct lane_shifts *shifts,
                                struct connect4_lanes *games, int rounds, bool with_logs)
{
    do {
        lanes_t thrown = lanes_throw(&games->dice);
#pragma GCC unroll 3
        for (int i = 0; i < COLUMNS_PER_THROW; i++) {
            lanes_t before = games->filled;
            lanes_t refused;
            lanes_t moved = drop(rules, games, &thrown, &refused);
            lanes_t counted = games->quiet & ~refused;
            if (with_logs) {
                lanes_t log = lanes_look_up(rules->logs + 1, games->last_open) & counted >> 32;
                games->logs += log << ((games->plies & 1) << 5);
                games->last_open += ~lanes_are_zero((games->filled ^ before) & rules->top);
            }
            games->plies -= counted;
            games->quiet &= lanes_lack_line(shifts, moved, rounds);
        }
    } while (lanes_overlap(games->quiet, games->filled ^ rules->board));
}

PLAYOUT_INLINE void play_batch(const struct line_rules *rules, const struct line_state *state,
                               const struct playouts *batch, int rounds, bool with_logs)
{
    struct lane_shifts shifts;
    lane_shifts_fill(&shifts, rules);
    lanes_t dice = lanes_dice(batch, 0);
    for (int first = 0; first < batch->count; first += LANES) {
        struct connect4_lanes games = {
            .dice = dice,
            .mover = lanes_all(state->mover),
            .filled = lanes_all(state->filled),
            .last_open = lanes_all(open_columns(rules, state) - 1),
            .quiet = lanes_all(UINT64_MAX),
        };
        dice = lanes_dice(batch, first + LANES); /* early, since it takes long */
        if (!with_logs)
            skip_quiet_moves(rules, state->stones, &shifts, &games, rounds);
        play_to_end(rules, &shifts, &games, rounds, with_logs);
        lanes_store_outcomes(lanes_line_outcomes(rules, state, games.plies, games.quiet), batch,
                             first);
        lanes_t plies = games.plies;
        lanes_t logs = games.logs;
        for (int lane = 0; batch->extras && lane < lanes_in_use(batch, first); lane++) {
            struct playout_end end = {state->player, 0, (int)plies[lane], logs[lane]};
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
