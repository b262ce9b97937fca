/* The playouts of steps.h on boards up to 8 by 8, one in each lane. A pass is a move, so all lanes
 * change sides together; a finished game passes until the last has ended. Two vectors take turns,
 * so that one has work while the other waits for its moves to be chosen. */
#ifndef MARATHON_ENGINES_GAMES_REVERSI_LANES_H
#define MARATHON_ENGINES_GAMES_REVERSI_LANES_H

#include "engines/games/stones/lanes.h"

typedef uint64_t board_t;
typedef lanes_t discs_t;
enum { STRIDE = 8, VECTORS = 2 };

PLAYOUT_INLINE discs_t discs_if_any(discs_t discs, discs_t condition)
{
    return discs & ~lanes_are_zero(condition);
}

#include "engines/games/reversi/rays.h"
#include "engines/games/reversi/state.h"

struct lane_games {
    lanes_t mover, other, moves, placed;
    lanes_t plies; /* up to the last move that was no pass */
    uint64_t dice[LANES], logs[LANES];
};

PLAYOUT_INLINE void choose_moves(const struct reversi_rules *rules, struct lane_games *games,
                                 int ply)
{
    uint64_t moves[LANES];
    uint64_t placed[LANES];
    memcpy(moves, &games->moves, sizeof moves);
#pragma GCC unroll 8
    for (int lane = 0; lane < LANES; lane++) {
        int count = word_count(moves[lane]);
        placed[lane] =
            bits_select(&rules->lists, moves[lane], (int)dice_roll(&games->dice[lane], count));
        games->logs[lane] += (uint64_t)rules->logs[count] << 32 * (ply & 1);
    }
    memcpy(&games->placed, placed, sizeof placed);
}

PLAYOUT_INLINE void make_moves(masks_t masks, struct lane_games *games, int ply)
{
    lanes_t flips = rays_flips(masks, games->placed, games->mover, games->other);
    lanes_t moved = games->mover | games->placed | flips;
    games->mover = games->other ^ flips;
    games->other = moved;
    games->moves = rays_moves(masks, games->mover, games->other);
    games->plies ^= discs_if_any(games->plies ^ (uint64_t)(ply + 1), games->placed);
}

/* Returns the plies that the lanes have played. */
PLAYOUT_INLINE int play_lanes(const struct reversi_rules *rules, struct lane_games games[VECTORS])
{
    masks_t masks = {lanes_all((uint64_t)rules->board), lanes_all((uint64_t)rules->inner)};
    for (int ply = 0;; ply++) {
        lanes_t active = {0};
        for (int i = 0; i < VECTORS; i++)
            choose_moves(rules, &games[i], ply);
        for (int i = 0; i < VECTORS; i++) {
            make_moves(masks, &games[i], ply);
            active |= games[i].placed | games[i].moves;
        }
        if (!lanes_overlap(active, active))
            return ply + 1;
    }
}

PLAYOUT_INLINE void lane_playouts(const struct reversi_rules *rules,
                                  const struct reversi_state *state, const struct playouts *batch)
{
    for (int first = 0; first < batch->count; first += VECTORS * LANES) {
        struct lane_games games[VECTORS];
        for (int i = 0; i < VECTORS; i++) {
            games[i] = (struct lane_games){lanes_all(state->mover), lanes_all(state->other),
                                           lanes_all(state->moves)};
            lanes_t dice = lanes_dice(batch, first + i * LANES);
            memcpy(games[i].dice, &dice, sizeof dice);
        }
        int sign = (state->turn + play_lanes(rules, games)) & 1 ? -1 : 1;
        for (int i = 0; i < VECTORS * LANES && first + i < batch->count; i++) {
            const struct lane_games *ended = &games[i / LANES];
            int lane = i % LANES;
            int lead = sign * (word_count(ended->mover[lane]) - word_count(ended->other[lane]));
            struct playout_end end = {state->turn, reversi_outcome_of(rules, lead),
                                      (int)ended->plies[lane], ended->logs[lane]};
            playout_end_store(end, batch, first + i);
        }
    }
}

#endif
