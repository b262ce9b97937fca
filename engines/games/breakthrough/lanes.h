/* Breakthrough playouts in byte lanes, with a vector for each player's pawns on each row. For
 * boards of at most BREAKTHROUGH_LANE_SIDE each way. */
#ifndef MARATHON_ENGINES_GAMES_BREAKTHROUGH_LANES_H
#define MARATHON_ENGINES_GAMES_BREAKTHROUGH_LANES_H

#include "engines/games/breakthrough/steps.h"
#include "engines/games/byte_lanes.h"

octet_batch breakthrough_playouts_avx2, breakthrough_playouts_avx512;

enum { BREAKTHROUGH_LANE_SIDE = 8 };

/* Makes a move for `own`, and returns the mask of the lanes that had none. Each player's rows
 * count forward, from that player's end of a board of full height. */
PLAYOUT_INLINE octets_t breakthrough_lanes_move(octets_t columns, octets_t *own, octets_t *other,
                                                struct octet_ticket ticket)
{
    enum { LAST = BREAKTHROUGH_LANE_SIDE - 1 };
    octets_t targets[LAST * BREAKTHROUGH_WAYS];
#pragma GCC unroll 7
    for (int row = 1; row <= LAST; row++) {
        octets_t *ways = targets + (row - 1) * BREAKTHROUGH_WAYS, pawns = own[row - 1];
        ways[0] = pawns >> 1 & ~own[row];
        ways[1] = pawns & ~(own[row] | other[LAST - row]);
        ways[2] = (pawns + pawns) & columns & ~own[row];
    }
    octets_t stuck = octets_keep_one(targets, COUNT_OF(targets), ticket);
#pragma GCC unroll 7
    for (int row = 1; row <= LAST; row++) {
        const octets_t *ways = targets + (row - 1) * BREAKTHROUGH_WAYS;
        octets_t to = ways[0] | ways[1] | ways[2];
        own[row - 1] ^= (ways[0] + ways[0]) | ways[1] | ways[2] >> 1;
        own[row] |= to;
        other[LAST - row] &= ~to;
    }
    return stuck;
}

PLAYOUT_INLINE octets_t breakthrough_lanes_play(const void *rules, const void *state,
                                                struct octet_rng rng)
{
    const struct breakthrough *game = rules;
    const struct breakthrough_state *now = state;
    int goals[2] = {game->height - 1, BREAKTHROUGH_LANE_SIDE - 1};
    octets_t columns = octets_all((1U << game->width) - 1), rows[2][BREAKTHROUGH_LANE_SIDE];
    for (int row = 0; row < BREAKTHROUGH_LANE_SIDE; row++) {
        rows[0][row] = columns & (uint8_t)(now->pawns[0] >> row * game->width);
        rows[1][goals[1] - row] = columns & (uint8_t)(now->pawns[1] >> row * game->width);
    }
    octets_t running = octets_all(0xff), outcomes = {0};
    for (int player = now->player; octets_any(running); player ^= 1) {
        octets_t lost = running & breakthrough_lanes_move(columns, rows[player], rows[!player],
                                                          octet_ticket_next(&rng));
        octets_t won = running & ~octets_zero(rows[player][goals[player]]);
        outcomes |= (won & (uint8_t)kit_win_for(player)) | (lost & (uint8_t)-kit_win_for(player));
        running ^= won | lost;
    }
    return outcomes;
}

static inline void breakthrough_playouts(const void *rules, const void *state,
                                         const struct playouts *batch)
{
    octets_play_batch(breakthrough_lanes_play, rules, state, batch);
}

#endif
