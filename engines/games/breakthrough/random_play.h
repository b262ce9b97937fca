/* `random_play` for Breakthrough. */
#ifndef MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_BREAKTHROUGH_RANDOM_PLAY_H

#include "engines/games/breakthrough/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t breakthrough_pick_for(const struct breakthrough *game, int words, int player,
                                            const struct breakthrough_state *now, struct rng *rng)
{
    uint64_t targets[BREAKTHROUGH_WAYS * BREAKTHROUGH_WORDS];
    breakthrough_targets(game, words, now->pawns, player, targets);
    struct bit_place picked = bitset_pick(targets, BREAKTHROUGH_WAYS * words, rng);
    return 64 * (player * BREAKTHROUGH_WAYS * words + picked.word) + picked.bit;
}

PLAYOUT_INLINE move_t breakthrough_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct breakthrough *game = rules;
    if (breakthrough_player(rules, state) == 0)
        return BREAKTHROUGH_SIZED(breakthrough_pick_for, game, 0, state, rng);
    return BREAKTHROUGH_SIZED(breakthrough_pick_for, game, 1, state, rng);
}

#ifdef __BMI2__
/* On one word, with at most 64 moves. All three ways are tried at once; pdep gives nothing in the
 * two that lack the move. Returns the next player. */
PLAYOUT_INLINE int breakthrough_quick_turn(const struct breakthrough *game, uint64_t *pawns,
                                           int player, struct rng *rng, move_t *move)
{
    uint64_t targets[BREAKTHROUGH_WAYS];
    breakthrough_targets(game, 1, pawns, player, targets);
    uint32_t first = word_count(targets[0]), second = first + word_count(targets[1]);
    uint32_t rank = rng_below(rng, second + word_count(targets[2]));
    uint64_t ticket = (uint64_t)1 << rank, left = _pdep_u64(ticket, targets[0]);
    uint64_t straight = _pdep_u64(ticket >> first, targets[1]),
             right = _pdep_u64(ticket >> second, targets[2]);
    uint64_t to = left | straight | right, ahead = left << 1 | straight | right >> 1;
    pawns[player] ^= to | (player ? ahead << game->width : ahead >> game->width);
    pawns[!player] &= ~to;
    *move = 64 * (player * BREAKTHROUGH_WAYS + (rank >= first) + (rank >= second)) +
            __builtin_ctzll(to);
    return (to & game->goals[player][0]) || !pawns[!player] ? PLAYER_NONE : !player;
}

PLAYOUT_INLINE void breakthrough_quick_play(const struct breakthrough *restrict rules,
                                            struct random_game *game, int most)
{
    struct breakthrough_state *now = game->state;
    uint64_t pawns[2] = {now->pawns[0], now->pawns[1]};
    struct rng *rngs = game->rngs;
    move_t *moves = game->moves;
    int player = game->player, ply = 0;
    while (player >= 0 && ply < most) {
        if (player == 0)
            player = breakthrough_quick_turn(rules, pawns, 0, &rngs[0], &moves[ply++]);
        else
            player = breakthrough_quick_turn(rules, pawns, 1, &rngs[1], &moves[ply++]);
    }
    now->pawns[0] = pawns[0];
    now->pawns[1] = pawns[1];
    now->outcome = player < 0 ? -kit_win_for((game->player + ply) & 1) : 0;
    random_game_count_turns(game, ply, now->player = player);
}
#endif

RANDOM_PLAY_STEP void breakthrough_random_play(const void *data, struct random_game *games,
                                               int count, int most)
{
    const struct breakthrough *rules = data;
#ifdef __BMI2__
    if (rules->words == 1 && 2 * rules->width * BREAKTHROUGH_WAYS <= 64) {
        for (int i = 0; i < count; i++)
            breakthrough_quick_play(rules, &games[i], most);
        return;
    }
#endif
    random_play_loop((struct random_loop){breakthrough_pick, breakthrough_apply}, rules, games,
                     count, most);
}

#endif
