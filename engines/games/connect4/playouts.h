/* Playouts of Connect Four, one at a time. They roll for any column, and again if it is full, which
 * is cheaper than counting the open ones. */
#ifndef MARATHON_ENGINES_GAMES_CONNECT4_PLAYOUTS_H
#define MARATHON_ENGINES_GAMES_CONNECT4_PLAYOUTS_H

#include "engines/games/connect4/steps.h"
#include "engines/games/stones/dice.h"

enum { COLUMNS_PER_THROW = 3 };

PLAYOUT_INLINE int open_columns(const struct line_rules *rules, const struct line_state *state)
{
    return rules->width - word_count(state->closed);
}

PLAYOUT_INLINE struct playout_end narrow_play(const void *data, const void *position, uint64_t dice,
                                              bool with_logs)
{
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    struct playout_end end = {.first = state->player};
    uint64_t mover = state->mover;
    uint64_t other = state->mover ^ state->filled;
    uint64_t landings = narrow_landings(rules, state);
    int open = open_columns(rules, state);
    for (int empty = rules->cells - state->stones; end.plies < empty;) {
        uint64_t thrown = dice_throw(&dice);
#pragma GCC unroll 3
        for (int i = 0; i < COLUMNS_PER_THROW; i++) {
            uint64_t bit = landings & rules->column_bits[dice_read(&thrown, rules->width)];
            if (!bit)
                continue;
            if (with_logs) {
                end.logs += (uint64_t)rules->logs[open] << 32 * (end.plies & 1);
                open -= (bit & rules->top) != 0;
            }
            end.plies++;
            landings += bit;
            uint64_t moved = mover | bit;
            if (lines_narrow_has_line(rules, moved)) {
                end.outcome = lines_outcome_at(rules, state->stones + end.plies);
                return end;
            }
            mover = other;
            other = moved;
        }
    }
    return end;
}

PLAYOUT_INLINE struct playout_end wide_play(const void *data, const void *position, uint64_t dice,
                                            bool with_logs)
{
    const struct line_rules *rules = data;
    union line_scratch scratch;
    struct line_state *state = memcpy(&scratch, position, rules->state_size);
    struct playout_end end = {.first = state->player};
    for (int player = end.first; player != PLAYER_NONE;) {
        move_t column = dice_roll(&dice, rules->width);
        if (state->closed >> column & 1)
            continue;
        if (with_logs)
            end.logs += (uint64_t)rules->logs[open_columns(rules, state)] << 32 * (end.plies & 1);
        end.plies++;
        player = wide_apply(rules, state, column);
    }
    end.outcome = (int)state->outcome;
    return end;
}

static inline int narrow_playout(const void *rules, const void *state, struct rng *rng)
{
    return narrow_play(rules, state, dice_seeded(rng_next(rng)), false).outcome;
}

static inline int wide_playout(const void *rules, const void *state, struct rng *rng)
{
    return wide_play(rules, state, dice_seeded(rng_next(rng)), false).outcome;
}

static inline void connect4_playouts(const void *data, const void *state,
                                     const struct playouts *batch)
{
    const struct line_rules *rules = data;
    if (rules->narrow)
        dice_play_batch(narrow_play, rules, state, batch);
    else
        dice_play_batch(wide_play, rules, state, batch);
}

static inline void connect4_traced_playouts(const void *data, const void *state,
                                            const struct playouts *batch)
{
    const struct line_rules *rules = data;
    if (rules->narrow)
        lines_traced_playouts(connect4_legal, narrow_apply, rules, state, batch);
    else
        lines_traced_playouts(connect4_legal, wide_apply, rules, state, batch);
}

/* Sets the steps that are compiled in the including file. */
static inline void connect4_set_hot_steps(struct variant *variant)
{
    const struct line_rules *rules = variant->rules;
    struct game_steps *steps = &variant->steps;
    steps->legal = connect4_legal;
    steps->apply = rules->narrow ? narrow_apply : wide_apply;
    steps->heuristic = lines_heuristic;
    steps->winning_move = connect4_winning_move;
    steps->playout = rules->narrow ? narrow_playout : wide_playout;
    steps->playouts = connect4_playouts;
    steps->playout_extras = DICE_EXTRAS;
    steps->traced_playouts = connect4_traced_playouts;
}

#endif
