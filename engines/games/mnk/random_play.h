/* `random_play` for the m,n,k-games. No draw waits for the move before it, so the games need not
 * take turns. */
#ifndef MARATHON_ENGINES_GAMES_MNK_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_MNK_RANDOM_PLAY_H

#include "engines/games/mnk/rows.h"
#include "engines/games/mnk/steps.h"
#include "engines/games/stones/line_random_play.h"

/* An even number, so that each deal begins with the same seat. */
enum { MOVES_PER_DEAL = 24 };

PLAYOUT_INLINE move_t narrow_pick(const void *data, const void *state, struct rng *rng)
{
    const struct line_rules *rules = data;
    const struct line_state *now = state;
    return word_place(~now->closed, rng_below(rng, (uint32_t)(rules->cells - now->stones)));
}

/* Adds a deal to the stones of two players, who make its moves in turn. */
PLAYOUT_INLINE bool rows_deal_has_line(const struct line_rules *rules, struct rows pair[3],
                                       const move_t *moves, int line)
{
#pragma GCC unroll 24
    for (int ply = 0; ply < MOVES_PER_DEAL; ply++)
        pair[ply % 2] = rows_with(pair[ply % 2], rules, moves[ply]);
    return rows_pair_has_line(pair, line);
}

PLAYOUT_INLINE void wide_play_on(const struct line_rules *rules, struct random_game *game, int most,
                                 int line)
{
    struct line_state *now = game->state;
    move_t *moves = game->moves;
    struct move_deck deck;
    deck_begin(&deck, wide_legal(rules, now, deck.moves));
    int limit = most < deck.left ? most : deck.left, ply = 0, seat = game->player;
    bool made_line = false;
    struct rows pair[3] = {0};
    for (int i = 0; i < 2 && rules->cell_rows && now->stones > 0; i++)
        pair[i] = rows_of(rules, now, seat ^ i);
    while (ply < limit && !made_line) {
        int dealt = ply + MOVES_PER_DEAL < limit ? ply + MOVES_PER_DEAL : limit;
        deck_deal(&deck, game, moves + ply, dealt - ply);
        /* One look at a whole deal spares one at each move. */
        if (rules->cell_rows && dealt - ply == MOVES_PER_DEAL &&
            !rows_deal_has_line(rules, pair, moves + ply, line)) {
#pragma GCC unroll 2
            for (; ply < dealt; ply++, seat ^= 1)
                lines_wide_put(now->words, rules->wide_cells[moves[ply]], seat, line);
        }
        for (; ply < dealt && !made_line; ply++, seat ^= 1)
            made_line = lines_wide_put(now->words, rules->wide_cells[moves[ply]], seat, line);
    }
    now->stones = (int16_t)(now->stones + ply - 1);
    random_game_count_turns(game, ply, lines_end_turn(rules, now, made_line));
}

RANDOM_PLAY_STEP void mnk_random_play(const void *data, struct random_game *games, int count,
                                      int most)
{
    const struct line_rules *rules = data;
    if (rules->narrow) {
        lines_narrow_random_play((struct random_loop){narrow_pick, narrow_apply}, rules, games,
                                 count, most);
        return;
    }
    for (struct random_game *game = games; game < games + count; game++) {
        if (rules->line == 5) /* as a constant, it unrolls the search for a line */
            wide_play_on(rules, game, most, 5);
        else
            wide_play_on(rules, game, most, rules->line);
    }
}

#endif
