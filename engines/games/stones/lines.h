/* What `connect4` and `mnk` share: stones placed in turn, until one player has enough in a line.
 *
 * A narrow board is one 64-bit word, by columns, with a bit that stays clear above each:
 *
 *     .  .  .
 *     2  6 10
 *     1  5  9
 *     0  4  8
 *
 * A wide board keeps, for each player, a word for every row, column and diagonal, so that a move
 * touches four. A stone's bit is its row in a column's word, and its column in any other. */
#ifndef MARATHON_ENGINES_GAMES_STONES_LINES_H
#define MARATHON_ENGINES_GAMES_STONES_LINES_H

#include "engines/games/stones/bits.h"
#include "engines/games/stones/picture.h"

enum {
    LINES_MAX_SIDE = 19,
    LINES_MAX_CELLS = LINES_MAX_SIDE * LINES_MAX_SIDE,
    LINES_MAX_WORDS = 6 * LINES_MAX_SIDE - 2,
    LINES_LOGS = 16,
};

struct line_options {
    int width, height, line;
    bool misere;
};

/* The words of a wide board that a cell is in. The rows come first, then the columns. */
struct line_cell {
    uint8_t row, column, rising, falling;
    uint32_t column_bit, row_bit;
};

struct line_rules {
    int width, height, line, cells;
    int line_outcome; /* for the player who makes a line */
    bool narrow;
    struct stone_picture picture;
    size_t state_size;
    uint32_t logs[LINES_LOGS]; /* playout_log2(index + 1) */

    /* Narrow. */
    int stride;
    uint64_t board, bottom, top;
    uint64_t cell_bits[64];
    uint64_t column_bits[LINES_MAX_SIDE];

    /* Wide. */
    int word_count;
    uint32_t word_cells[LINES_MAX_WORDS];
    struct line_cell wide_cells[LINES_MAX_CELLS];

    struct bit_lists lists;
};

struct line_state {
    uint64_t mover, filled; /* narrow: the stones of the player whose turn it is, and of both */
    uint64_t closed;        /* a bit for each move that is no longer legal; not in a wide `mnk` */
    int16_t stones;
    int8_t player, outcome;
    uint32_t words[][2]; /* wide */
};

/* Room for any state. */
union line_scratch {
    struct line_state state;
    char bytes[sizeof(struct line_state) + sizeof(uint32_t[LINES_MAX_WORDS][2])];
};

/* Builds the rules from the variant's line_options, and sets all but the steps that take moves. */
const struct line_rules *lines_open(struct variant *variant, bool numbered_columns);

int lines_player(const void *rules, const void *state);
int lines_outcome(const void *rules, const void *state);

/* The empty cells of a narrow board that would give the player to move a line. */
uint64_t lines_completing(const struct line_rules *rules, const struct line_state *state);

/* Whether this empty cell of a wide board would. */
bool lines_cell_completes(const struct line_rules *rules, const struct line_state *state, int cell);

/* Each shift doubles the runs that are known, until the last makes up the rest. */
PLAYOUT_INLINE int lines_next_step(int run, int line)
{
    return run < line - run ? run : line - run;
}

/* The lowest bits of `line` set bits that are `gap` apart. */
PLAYOUT_INLINE uint64_t lines_runs(uint64_t bits, int gap, int line)
{
#pragma GCC unroll 4
    for (int run = 1; run < line; run += lines_next_step(run, line))
        bits &= bits >> lines_next_step(run, line) * gap;
    return bits;
}

PLAYOUT_INLINE bool lines_in_any_direction(uint64_t stones, int stride, int line)
{
    return lines_runs(stones, 1, line) | lines_runs(stones, stride - 1, line) |
           lines_runs(stones, stride, line) | lines_runs(stones, stride + 1, line);
}

/* The usual lengths get code without a loop. */
PLAYOUT_INLINE bool lines_narrow_has_line(const struct line_rules *rules, uint64_t stones)
{
    if (rules->line == 4)
        return lines_in_any_direction(stones, rules->stride, 4);
    if (rules->line == 3)
        return lines_in_any_direction(stones, rules->stride, 3);
    return lines_in_any_direction(stones, rules->stride, rules->line);
}

/* Puts a stone on a wide board's words. True if it makes a line. */
PLAYOUT_INLINE bool lines_wide_put(uint32_t (*words)[2], struct line_cell cell, int player,
                                   int line)
{
    uint64_t row = words[cell.row][player] |= cell.column_bit;
    uint64_t column = words[cell.column][player] |= cell.row_bit;
    uint64_t rising = words[cell.rising][player] |= cell.column_bit;
    uint64_t falling = words[cell.falling][player] |= cell.column_bit;
    return lines_runs(row << 32 | column, 1, line) | lines_runs(rising << 32 | falling, 1, line);
}

/* The outcome when stone number `stones` of the game makes a line. */
PLAYOUT_INLINE int lines_outcome_at(const struct line_rules *rules, int stones)
{
    return ((stones & 1) * 2 - 1) * rules->line_outcome;
}

PLAYOUT_INLINE int lines_end_turn(const struct line_rules *rules, struct line_state *state,
                                  bool made_line)
{
    int stones = ++state->stones;
    int player = stones & 1;
    if (made_line || stones == rules->cells) {
        player = PLAYER_NONE;
        state->outcome = (int8_t)(made_line * lines_outcome_at(rules, stones));
    }
    state->player = (int8_t)player;
    return player;
}

/* These make a move, and return the next player. */

PLAYOUT_INLINE int lines_narrow_place(const struct line_rules *rules, struct line_state *state,
                                      uint64_t bit)
{
    uint64_t placed = state->mover | bit;
    state->mover ^= state->filled;
    state->filled |= bit;
    return lines_end_turn(rules, state, lines_narrow_has_line(rules, placed));
}

PLAYOUT_INLINE int lines_wide_place(const struct line_rules *rules, struct line_state *state,
                                    int cell)
{
    bool made_line =
        lines_wide_put(state->words, rules->wide_cells[cell], state->stones & 1, rules->line);
    return lines_end_turn(rules, state, made_line);
}

/* The site of a bit of a narrow board. */
static inline int lines_site_of(const struct line_rules *rules, uint64_t bit)
{
    int position = __builtin_ctzll(bit);
    return position % rules->stride * rules->width + position / rules->stride;
}

#endif
