/* Playouts of the m,n,k-games, one at a time. */
#ifndef MARATHON_ENGINES_GAMES_MNK_PLAYOUTS_H
#define MARATHON_ENGINES_GAMES_MNK_PLAYOUTS_H

#include "engines/games/mnk/rows.h"
#include "engines/games/mnk/steps.h"
#include "engines/games/random_play.h"
#include "engines/games/stones/dice.h"

enum { MOVES_PER_LEAP = 16 };

/* Each move leaves one legal move fewer, so the branching follows from the length. */
PLAYOUT_INLINE struct playout_end
end_after(const struct line_rules *rules, const struct line_state *state, int plies, bool made_line)
{
    const uint32_t *sums = rules->alternate_logs;
    int empty = rules->cells - state->stones;
    int first_left = empty - (plies + 1) / 2 * 2;
    int second_left = empty - 1 - plies / 2 * 2;
    uint64_t first_logs = sums[empty] - sums[first_left < 0 ? 0 : first_left];
    uint64_t second_logs = sums[empty - 1] - sums[second_left < 0 ? 0 : second_left];
    return (struct playout_end){state->player,
                                made_line * lines_outcome_at(rules, state->stones + plies), plies,
                                first_logs | second_logs << 32};
}

PLAYOUT_INLINE struct playout_end narrow_play(const void *data, const void *position, uint64_t dice,
                                              bool with_logs)
{
    (void)with_logs;
    const struct line_rules *rules = data;
    const struct line_state *state = position;
    uint64_t mover = state->mover;
    uint64_t open = rules->board ^ state->filled;
    int empty = rules->cells - state->stones;
    for (int left = empty; left > 0; left--) {
        uint64_t bit = bits_select(&rules->lists, open, (int)dice_roll(&dice, left));
        if (lines_narrow_has_line(rules, mover | bit))
            return end_after(rules, state, empty - left + 1, true);
        mover ^= rules->board ^ open;
        open ^= bit;
    }
    return end_after(rules, state, empty, false);
}

/* Draws one of the first `left` cells, and moves the last of them into the gap. */
PLAYOUT_INLINE move_t draw_cell(move_t *cells, int left, uint64_t *dice)
{
    move_t *drawn = &cells[dice_roll(dice, left)];
    move_t cell = *drawn;
    *drawn = cells[left - 1];
    return cell;
}

PLAYOUT_INLINE struct playout_end play_by_words(const struct line_rules *rules,
                                                const struct line_state *state, uint64_t dice,
                                                int line)
{
    union line_scratch scratch;
    move_t cells[LINES_MAX_CELLS + MOVE_SLACK];
    memcpy(&scratch, state, rules->state_size);
    int empty = wide_legal(rules, state, cells);
    for (int left = empty, player = state->stones & 1; left > 0; left--, player ^= 1) {
        struct line_cell cell = rules->wide_cells[draw_cell(cells, left, &dice)];
        if (lines_wide_put(scratch.state.words, cell, player, line))
            return end_after(rules, state, empty - left + 1, true);
    }
    return end_after(rules, state, empty, false);
}

/* The same playout, but it leaps several moves between looks at the whole board, and bisects the
 * leap that brings a line. */
PLAYOUT_INLINE struct playout_end play_by_rows(const struct line_rules *rules,
                                               const struct line_state *state, uint64_t dice,
                                               int line)
{
    move_t cells[LINES_MAX_CELLS + MOVE_SLACK];
    int empty = wide_legal(rules, state, cells);
    /* After n plies, items n and n + 1 are the two players' stones. */
    struct rows history[ROWS_MAX_WIDTH * ROWS_MAX_HEIGHT + 3];
    struct rows mover = history[0] = rows_of(rules, state, state->stones & 1);
    struct rows other = history[1] = rows_of(rules, state, ~state->stones & 1);
    int quiet = 0;
    int plies = 0;
    do {
        if (plies == empty)
            return end_after(rules, state, empty, false);
        quiet = plies;
        int leap_end = plies + MOVES_PER_LEAP < empty ? plies + MOVES_PER_LEAP : empty;
#pragma GCC unroll 2
        for (; plies < leap_end; plies++) {
            struct rows moved = rows_with(mover, rules, draw_cell(cells, empty - plies, &dice));
            mover = other;
            other = history[plies + 2] = moved;
        }
        history[plies + 2] = (struct rows){0};
    } while (!rows_pair_has_line(history + plies, line));

    while (plies - quiet > 1) {
        int middle = (quiet + plies) / 2;
        int has_line = -(int)rows_pair_has_line(history + middle, line);
        plies += (middle - plies) & has_line;
        quiet += (middle - quiet) & ~has_line;
    }
    return end_after(rules, state, plies, true);
}

PLAYOUT_INLINE struct playout_end play_any_way(const struct line_rules *rules,
                                               const struct line_state *state, uint64_t dice,
                                               int line)
{
    if (rules->cell_rows)
        return play_by_rows(rules, state, dice, line);
    return play_by_words(rules, state, dice, line);
}

PLAYOUT_INLINE struct playout_end wide_play(const void *data, const void *state, uint64_t dice,
                                            bool with_logs)
{
    (void)with_logs;
    const struct line_rules *rules = data;
    if (rules->line == 5) /* as a constant, it unrolls the search for a line */
        return play_any_way(rules, state, dice, 5);
    return play_any_way(rules, state, dice, rules->line);
}

static inline int narrow_playout(const void *rules, const void *state, struct rng *rng)
{
    return narrow_play(rules, state, dice_seeded(rng_next(rng)), false).outcome;
}

static inline int wide_playout(const void *rules, const void *state, struct rng *rng)
{
    return wide_play(rules, state, dice_seeded(rng_next(rng)), false).outcome;
}

static inline void mnk_playouts(const void *data, const void *state, const struct playouts *batch)
{
    const struct line_rules *rules = data;
    if (rules->narrow)
        dice_play_batch(narrow_play, rules, state, batch);
    else
        dice_play_batch(wide_play, rules, state, batch);
}

/* The playout of the plain loop, which lists the empty cells only once. */
PLAYOUT_INLINE void wide_trace(const struct line_rules *rules, const struct line_state *state,
                               const struct playouts *batch, int index, int line)
{
    union line_scratch scratch;
    struct played_move unwanted[LINES_MAX_CELLS];
    struct played_move *played =
        batch->extras & PLAYOUT_MOVES ? batch->moves + (size_t)index * PLAYOUT_PLY_CAP : unwanted;
    struct rng rng = rng_seeded(hash_join(batch->seed, (uint64_t)index));
    memcpy(&scratch, state, rules->state_size);
    struct move_deck deck;
    deck_begin(&deck, wide_legal(rules, state, deck.moves));
    int plies = 0, player = state->stones & 1;
    bool made_line = false;
    while (deck.left > 0 && !made_line) {
        move_t cells[MOVES_PER_LEAP];
        int dealt = deck.left < MOVES_PER_LEAP ? deck.left : MOVES_PER_LEAP;
        for (int i = 0; i < dealt; i++)
            cells[i] = rng_below(&rng, (uint32_t)(deck.left - i));
        deck_take(&deck, cells, dealt);
        for (int i = 0; i < dealt && !made_line; i++, player ^= 1) {
            played[plies++] = (struct played_move){cells[i], player};
            made_line =
                lines_wide_put(scratch.state.words, rules->wide_cells[cells[i]], player, line);
        }
    }
    playout_end_store(end_after(rules, state, plies, made_line), batch, index);
}

static inline void mnk_traced_playouts(const void *data, const void *state,
                                       const struct playouts *batch)
{
    const struct line_rules *rules = data;
    if (rules->narrow) {
        lines_traced_playouts(narrow_legal, narrow_apply, rules, state, batch);
        return;
    }
    for (int i = 0; i < batch->count; i++) {
        if (rules->line == 5)
            wide_trace(rules, state, batch, i, 5);
        else
            wide_trace(rules, state, batch, i, rules->line);
    }
}

/* Sets the steps that are compiled in the including file. */
static inline void mnk_set_hot_steps(struct variant *variant)
{
    const struct line_rules *rules = variant->rules;
    struct game_steps *steps = &variant->steps;
    steps->legal = rules->narrow ? narrow_legal : wide_legal;
    steps->apply = rules->narrow ? narrow_apply : wide_apply;
    steps->heuristic = lines_heuristic;
    steps->winning_move = mnk_winning_move;
    steps->playout = rules->narrow ? narrow_playout : wide_playout;
    steps->playouts = mnk_playouts;
    steps->playout_extras = DICE_EXTRAS;
    steps->traced_playouts = mnk_traced_playouts;
}

#endif
