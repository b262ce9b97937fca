/* Uniformly random playouts: what agents call, and the plain loop that games compile. */
#ifndef MARATHON_ENGINES_API_PLAYOUT_H
#define MARATHON_ENGINES_API_PLAYOUT_H

#include "engines/api/game.h"

#include <string.h>

/* Both take any state, and use the variant's fastest path. A playout that fails gives 0, and
 * Marathon then fails the match. */

/* The outcome for player 0. */
int playout_one(const struct variant *variant, const void *state, struct rng *rng);
void playout_many(const struct variant *variant, const void *state, const struct playouts *batch);

/* The same for any game, with a payoff for each seat. All are even if it is cut short. */
void playout_payoffs(const struct variant *variant, const void *state, struct rng *rng,
                     double payoffs[MAX_SEATS]);

/* log2(count) in units of 1 / LOG_BRANCHING_ONE, the same on every machine. */
uint32_t playout_log2(uint32_t count);

/* A playout loop calls this when it ends on PLAYER_FAILED. */
void playout_report_failure(void);

/* The steps that the plain loop needs. When a game passes a constant one, the compiler inlines
 * them, and the loop makes no indirect call. */
struct playout_loop {
    int (*player)(const void *rules, const void *state);
    int (*legal)(const void *rules, const void *state, move_t *moves);
    int (*apply)(const void *rules, void *state, move_t move);
    int (*outcome)(const void *rules, const void *state);
    uint32_t (*weight)(const void *rules, const void *state, move_t move);
    size_t state_size;
};

#define PLAYOUT_INLINE static inline __attribute__((always_inline))

/* Draws one of chance's `count` legal moves by weight. */
PLAYOUT_INLINE move_t playout_draw(uint32_t (*weight)(const void *, const void *, move_t),
                                   const void *rules, const void *state, const move_t *moves,
                                   int count, struct rng *rng)
{
    if (!weight)
        return moves[rng_below(rng, (uint32_t)count)];
    uint32_t total = 0;
    for (int i = 0; i < count; i++)
        total += weight(rules, state, moves[i]);
    int64_t ticket = rng_below(rng, total);
    int chosen = 0;
    while (chosen < count - 1 && (ticket -= weight(rules, state, moves[chosen])) >= 0)
        chosen++;
    return moves[chosen];
}

/* Plays `state` to its end, with `moves` as scratch. Records the extras of playout `index` in
 * `batch`, unless that is NULL. */
PLAYOUT_INLINE int playout_loop_run(struct playout_loop loop, const void *rules, void *state,
                                    move_t *moves, struct rng *rng, const struct playouts *batch,
                                    int index)
{
    unsigned extras = batch ? batch->extras : 0;
    uint16_t plies[2] = {0, 0};
    uint32_t log_branching[2] = {0, 0};
    int player = loop.player(rules, state);
    for (int ply = 0; player >= PLAYER_CHANCE && ply < PLAYOUT_PLY_CAP;) {
        int count = loop.legal(rules, state, moves);
        move_t move = playout_draw(player == PLAYER_CHANCE ? loop.weight : NULL, rules, state,
                                   moves, count, rng);
        if (player != PLAYER_CHANCE) {
            if (extras & PLAYOUT_MOVES)
                batch->moves[(size_t)index * PLAYOUT_PLY_CAP + ply] =
                    (struct played_move){move, player};
            if (extras & PLAYOUT_BRANCHING)
                log_branching[player != 0] += playout_log2((uint32_t)count);
            plies[player != 0]++;
            ply++;
        }
        player = loop.apply(rules, state, move);
    }
    if (extras & PLAYOUT_LENGTH)
        memcpy(batch->plies[index], plies, sizeof plies);
    if (extras & PLAYOUT_BRANCHING)
        memcpy(batch->log_branching[index], log_branching, sizeof log_branching);
    if (player == PLAYER_NONE)
        return loop.outcome(rules, state);
    if (player == PLAYER_FAILED)
        playout_report_failure();
    return 0;
}

/* Plays `state` on, and returns its last player: PLAYER_NONE, unless it failed or was capped. It
 * needs neither `outcome` nor `state_size`. */
PLAYOUT_INLINE int playout_loop_finish(struct playout_loop loop, const void *rules, void *state,
                                       move_t *moves, struct rng *rng)
{
    int player = loop.player(rules, state);
    for (int ply = 0; player >= PLAYER_CHANCE && ply < PLAYOUT_PLY_CAP;) {
        int count = loop.legal(rules, state, moves);
        move_t move = playout_draw(player == PLAYER_CHANCE ? loop.weight : NULL, rules, state,
                                   moves, count, rng);
        ply += player != PLAYER_CHANCE;
        player = loop.apply(rules, state, move);
    }
    return player;
}

/* A whole batch by the plain loop. `scratch` has room for a state. A failure may be slow, so
 * the playouts after one stay on its state. */
PLAYOUT_INLINE void playout_loop_batch(struct playout_loop loop, const void *rules,
                                       const void *state, void *scratch, move_t *moves,
                                       const struct playouts *batch)
{
    for (int i = 0; i < batch->count; i++) {
        struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)i));
        if (i == 0 || batch->outcomes[i - 1] || loop.player(rules, scratch) != PLAYER_FAILED)
            memcpy(scratch, state, loop.state_size);
        batch->outcomes[i] = (int8_t)playout_loop_run(loop, rules, scratch, moves, &rng, batch, i);
    }
}

#endif
