/* `random_play` for Nine Men's Morris. */
#ifndef MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H
#define MARATHON_ENGINES_GAMES_MILL_RANDOM_PLAY_H

#include "engines/games/mill/steps.h"
#include "engines/games/random_play.h"

PLAYOUT_INLINE move_t mill_pick_flight(uint32_t own, uint32_t empty, struct rng *rng)
{
    uint32_t targets = (uint32_t)word_count(empty), rank = rng_below(rng, 3 * targets);
    uint32_t man = (rank >= targets) + (rank >= 2 * targets);
    return 32 * word_place(own, man) + word_place(empty, rank - man * targets);
}

PLAYOUT_INLINE move_t mill_pick(const void *rules, const void *state, struct rng *rng)
{
    const struct mill *mill = rules;
    const struct mill_state *now = state;
    uint32_t own = now->men[now->turn & 1], other = now->men[~now->turn & 1];
    uint32_t empty = mill_empty(own, other);
    if (now->removing)
        return 32 * MILL_REMOVAL + word_pick(mill_removable(other), rng);
    if (now->turn < MILL_PLACING_TURNS)
        return 32 * MILL_HAND + word_pick(empty, rng);
    if (!mill_flies(mill, own))
        return mill->steps[word_pick(mill_open_steps(mill, own, other), rng)].move;
    return mill_pick_flight(own, empty, rng);
}

/* Most moves after the placing only pass the turn, and a playout's sets are quicker for those than
 * the state. This makes them from `ply` on, and hands to mill_apply the first that may do more.
 * Returns the next ply. */
PLAYOUT_INLINE int mill_slide(const struct mill *mill, struct random_game *game, int ply, int most)
{
    struct mill_state *now = game->state;
    int turn = now->turn, first = ply;
    uint32_t own = now->men[turn & 1], other = now->men[~turn & 1];
    struct mill_run run = {own, other, mill_steps_of(mill->leaving, own),
                           mill_steps_of(mill->leaving, other),
                           mill_steps_of(mill->entering, mill_empty(own, other))};
    int limit = most < ply + mill->turn_limit - turn ? most : ply + mill->turn_limit - turn;
    struct rng *rngs = game->rngs;
    move_t *moves = game->moves;
    for (;; turn++) {
        struct mill_run before = run;
        const struct mill_change *change = NULL;
        if (mill_flies(mill, run.own)) {
            move_t move = moves[ply++] =
                mill_pick_flight(run.own, mill_empty(run.own, run.other), &rngs[turn & 1]);
            mill_run_change(&run, &mill->points[move / 32]);
            change = &mill->points[move % 32];
        } else {
            change = &mill->steps[word_pick(run.own_leaving & run.entering_empty, &rngs[turn & 1])];
            moves[ply++] = change->move;
        }
        mill_run_change(&run, change);
        if (ply == limit || mill_closes(change, run.own) ||
            !(run.other_leaving & run.entering_empty)) {
            now->men[turn & 1] = before.own;
            now->men[~turn & 1] = before.other;
            now->turn = (uint16_t)turn;
            random_game_count_turns(game, ply - first, mill_apply(mill, now, moves[ply - 1]));
            return ply;
        }
        mill_run_pass(mill, &run, false, NULL);
    }
}

RANDOM_PLAY_STEP void mill_random_play(const void *rules, struct random_game *games, int count,
                                       int most)
{
    for (struct random_game *game = games; game < games + count; game++) {
        const struct mill_state *now = game->state;
        for (int ply = 0; ply < most && game->player >= 0;) {
            if (now->removing || now->turn < MILL_PLACING_TURNS)
                random_loop_step((struct random_loop){mill_pick, mill_apply}, rules, game, ply++);
            else
                ply = mill_slide(rules, game, ply, most);
        }
    }
}

#endif
