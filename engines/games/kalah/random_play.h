/* `random_play` for Kalah. */
#ifndef MARATHON_ENGINES_GAMES_KALAH_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_KALAH_RANDOM_PLAY_H

#include "engines/games/kalah/steps.h"
#include "engines/games/random_play.h"

/* A random pit that has seeds, and its sowing. */
PLAYOUT_INLINE const struct kalah_short_sowing *
kalah_pick_sowing(const struct kalah *kalah, uint64_t own, struct rng *rng, move_t *pit)
{
    uint64_t filled = kalah_filled(kalah, own);
#ifdef __BMI2__
    /* As in kalah_draw_sowing. */
    if (__builtin_expect(!(own & (kalah->pit_tops >> 1 | kalah->pit_tops >> 2)), true)) {
        uint64_t numbers = _pext_u64(8 * own + 0x0706050403020100U, kalah_bytes(filled));
        uint8_t number = (uint8_t)(numbers >> 8 * rng_below(rng, (uint32_t)word_count(filled)));
        *pit = number % 8;
        return (const struct kalah_short_sowing *)kalah->short_sowings + number;
    }
#endif
    unsigned top = word_pick(filled, rng);
    return &kalah->short_sowings[(uint8_t)(own << 7 >> top)][*pit = top / 8];
}

/* A game whose rows fit words, as the mover sees it. */
struct kalah_seat {
    uint64_t own, other, player;
    int by_second; /* moves */
    struct random_game *game;
};

PLAYOUT_INLINE void kalah_leave(const struct kalah *kalah, struct kalah_seat seat, int plies)
{
    struct kalah_state *now = seat.game->state;
    now->rows[seat.player].words[0] = seat.own;
    now->rows[!seat.player].words[0] = seat.other;
    now->player = (int64_t)seat.player;
    seat.game->made[0] += plies - seat.by_second;
    seat.game->made[1] += seat.by_second;
    seat.game->player = kalah_settle(kalah, now);
}

PLAYOUT_INLINE void kalah_play_short(const struct kalah *restrict kalah, struct random_game *games,
                                     int count, int most)
{
    struct kalah_seat running[RANDOM_PLAY_GAMES];
    for (int i = 0; i < count; i++) {
        const union kalah_row *rows = ((struct kalah_state *)games[i].state)->rows;
        int player = games[i].player;
        running[i] = (struct kalah_seat){rows[player].words[0], rows[!player].words[0],
                                         (uint64_t)player, 0, &games[i]};
    }
    uint64_t pits = kalah->pit_mask.words[0];
    for (int ply = 0; count > 0; ply++) {
        for (int i = count - 1; i >= 0; i--) {
            struct kalah_seat *seat = &running[i];
            uint64_t own = seat->own, other = seat->other, player = seat->player;
            const struct kalah_short_sowing *sowing =
                kalah_pick_sowing(kalah, own, &seat->game->rngs[player], &seat->game->moves[ply]);
            kalah_short_sow(kalah, sowing, &own, &other);
            seat->own = own;
            seat->other = other;
            seat->player = player ^ (sowing->passes & 1);
            seat->by_second += (int)player;
            if (!(own & pits) || !(other & pits) || ply + 1 == most) {
                kalah_leave(kalah, *seat, ply + 1);
                *seat = running[--count];
            }
        }
    }
}

PLAYOUT_INLINE move_t kalah_pick(const void *rules, const void *state, struct rng *rng)
{
    move_t pits[KALAH_ROW];
    uint32_t count = (uint32_t)kalah_legal(rules, state, pits);
    return pits[rng_below(rng, count)];
}

RANDOM_PLAY_STEP void kalah_random_play(const void *rules, struct random_game *games, int count,
                                        int most)
{
    const struct kalah *kalah = rules;
    if (kalah->short_sowings)
        kalah_play_short(kalah, games, count, most);
    else
        random_play_loop((struct random_loop){kalah_pick, kalah_apply}, rules, games, count, most);
}

#endif
