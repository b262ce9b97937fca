/* `random_play` for a full table of games up to 8 by 8, one in each lane. */
#include "engines/games/random_play.h"
#include "engines/games/reversi/lanes.h"

enum { PASS = STRIDE * STRIDE };

_Static_assert(VECTORS *LANES == RANDOM_PLAY_GAMES, "each game has a lane");

PLAYOUT_INLINE void pick_moves(struct lane_games *lanes, struct random_game *games, int ply)
{
    uint64_t moves[LANES], placed[LANES];
    memcpy(moves, &lanes->moves, sizeof moves);
#pragma GCC unroll 4
    for (int lane = 0; lane < LANES; lane++) {
        struct rng *rng = &games[lane].rngs[(games[lane].player + ply) & 1];
        placed[lane] =
            _pdep_u64((uint64_t)1 << rng_below(rng, word_count(moves[lane])), moves[lane]);
        games[lane].moves[ply] = placed[lane] ? __builtin_ctzll(placed[lane]) : PASS;
    }
    memcpy(&lanes->placed, placed, sizeof placed);
}

/* A game that ended before the lanes did has only passed since, which is taken back. */
PLAYOUT_INLINE void leave_lanes(masks_t masks, const struct lane_games *lanes,
                                struct random_game *games, int lane_plies)
{
    lanes_t anyone = lanes->moves | rays_moves(masks, lanes->other, lanes->mover);
    for (int lane = 0; lane < LANES; lane++) {
        struct reversi_state *state = games[lane].state;
        int plies = anyone[lane] ? lane_plies : (int)lanes->plies[lane];
        bool is_turned = (lane_plies - plies) & 1;
        state->mover = is_turned ? lanes->other[lane] : lanes->mover[lane];
        state->other = is_turned ? lanes->mover[lane] : lanes->other[lane];
        state->moves = lanes->moves[lane];
        state->turn ^= plies & 1;
        state->player = anyone[lane] ? state->turn : PLAYER_NONE;
        random_game_count_turns(&games[lane], plies, state->player);
    }
}

void reversi_random_play_avx2(const struct reversi_rules *rules, struct random_game *games,
                              int most)
{
    masks_t masks = {lanes_all((uint64_t)rules->board), lanes_all((uint64_t)rules->inner)};
    struct lane_games lanes[VECTORS] = {0};
    for (int i = 0; i < RANDOM_PLAY_GAMES; i++) {
        const struct reversi_state *state = games[i].state;
        lanes[i / LANES].mover[i % LANES] = state->mover;
        lanes[i / LANES].other[i % LANES] = state->other;
        lanes[i / LANES].moves[i % LANES] = state->moves;
    }
    int ply = 0;
    for (lanes_t active = lanes_all(1); ply < most && lanes_overlap(active, active); ply++) {
        active = (lanes_t){0};
        for (int i = 0; i < VECTORS; i++)
            pick_moves(&lanes[i], games + i * LANES, ply);
        for (int i = 0; i < VECTORS; i++) {
            make_moves(masks, &lanes[i], ply);
            active |= lanes[i].placed | lanes[i].moves;
        }
    }
    for (int i = 0; i < VECTORS; i++)
        leave_lanes(masks, &lanes[i], games + i * LANES, ply);
}
