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

PLAYOUT_INLINE void kalah_play_short(const struct kalah *restrict kalah, struct random_game *game,
                                     int most)
{
    struct kalah_state *now = game->state;
    uint64_t player = (uint64_t)now->player, pits = kalah->pit_mask.words[0];
    uint64_t own = now->rows[player].words[0], other = now->rows[!player].words[0];
    struct rng *rngs = game->rngs;
    move_t *moves = game->moves;
    int ply = 0, by_second = 0;
    do {
        const struct kalah_short_sowing *sowing =
            kalah_pick_sowing(kalah, own, &rngs[player], &moves[ply++]);
        kalah_short_sow(kalah, sowing, &own, &other);
        by_second += (int)player;
        player ^= sowing->passes & 1;
    } while ((own & pits) && (other & pits) && ply < most);
    now->rows[player].words[0] = own;
    now->rows[!player].words[0] = other;
    now->player = (int64_t)player;
    game->made[0] += ply - by_second;
    game->made[1] += by_second;
    game->player = kalah_settle(kalah, now);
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
    if (!kalah->short_sowings) {
        random_play_loop((struct random_loop){kalah_pick, kalah_apply}, rules, games, count, most);
        return;
    }
    for (int i = 0; i < count; i++)
        kalah_play_short(kalah, &games[i], most);
}

#endif
