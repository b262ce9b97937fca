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

#include "engines/games/kit.h"
#include "engines/games/stones/bits.h"

#define LINES_MARKS "XO"

enum {
    LINES_MAX_SIDE = 19,
    LINES_MAX_CELLS = LINES_MAX_SIDE * LINES_MAX_SIDE,
    LINES_MAX_WORDS = 6 * LINES_MAX_SIDE - 2,
    LINES_MAX_ROUNDS = 3, /* of shifts that find a line on a narrow board */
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
    size_t state_size;

    /* Narrow. */
    int stride;
    uint64_t board, bottom, top;
    uint64_t shifts[LINES_MAX_ROUNDS][4]; /* by direction; a line of 4 or less needs two rounds */
    uint64_t cell_bits[64];
    uint64_t column_bits[LINES_MAX_SIDE];

    /* Wide. */
    int word_count;
    uint32_t word_cells[LINES_MAX_WORDS];
    struct line_cell wide_cells[LINES_MAX_CELLS];
    const struct rows *cell_rows; /* for `mnk`, each cell alone; NULL if mnk/rows.h has no room */

    uint32_t logs[LINES_MAX_CELLS + 1];           /* playout_log2 */
    uint32_t alternate_logs[LINES_MAX_CELLS + 1]; /* of n, n - 2, n - 4..., summed */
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

/* Builds the rules from the variant's line_options, and sets the steps that the games share. */
struct line_rules *lines_open(struct variant *variant);

/* A character for each site. */
void lines_draw(const struct line_rules *rules, const void *state, char cells[LINES_MAX_CELLS]);

static inline int lines_player(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct line_state *)state)->player;
}

static inline int lines_outcome(const void *rules, const void *state)
{
    (void)rules;
    return ((const struct line_state *)state)->outcome;
}

static inline uint64_t lines_narrow_stones(const struct line_state *state, int player)
{
    return (state->stones & 1) == player ? state->mover : state->mover ^ state->filled;
}

/* The lowest bit of each run of `line` set bits. Each shift doubles the runs that are known, until
 * the last makes up the rest. */
PLAYOUT_INLINE uint64_t lines_runs(uint64_t bits, int line)
{
    int run = 1;
#pragma GCC unroll 4
    for (; 2 * run < line; run *= 2)
        bits &= bits >> run;
    return bits & bits >> (line - run);
}

#ifdef __AVX2__
/* A lane for each direction. */
PLAYOUT_INLINE bool lines_narrow_has_line(const struct line_rules *rules, uint64_t stones)
{
    const __m256i_u *shifts = (const __m256i_u *)rules->shifts;
    __m256i runs = _mm256_set1_epi64x((int64_t)stones);
    runs &= _mm256_srlv_epi64(runs, shifts[0]);
    if (rules->line > 4)
        runs &= _mm256_srlv_epi64(runs, shifts[2]);
    return !_mm256_testz_si256(runs, _mm256_srlv_epi64(runs, shifts[1]));
}
#else
PLAYOUT_INLINE uint64_t lines_narrow_runs(uint64_t stones, int gap)
{
    stones &= stones >> gap;
    return stones & stones >> 2 * gap;
}

PLAYOUT_INLINE bool lines_narrow_has_line(const struct line_rules *rules, uint64_t stones)
{
    if (rules->line == 4 && rules->stride == 7) /* constant shifts are cheaper */
        return lines_narrow_runs(stones, 1) | lines_narrow_runs(stones, 6) |
               lines_narrow_runs(stones, 7) | lines_narrow_runs(stones, 8);
    uint64_t found = 0;
#pragma GCC unroll 4
    for (int direction = 0; direction < 4; direction++) {
        uint64_t runs = stones & stones >> rules->shifts[0][direction];
        if (rules->line > 4)
            runs &= runs >> rules->shifts[2][direction];
        found |= runs & runs >> rules->shifts[1][direction];
    }
    return found;
}
#endif

/* Puts a stone on a wide board's words. True if it makes a line. */
PLAYOUT_INLINE bool lines_wide_put(uint32_t (*words)[2], struct line_cell cell, int player,
                                   int line)
{
    uint64_t row = words[cell.row][player] |= cell.column_bit;
    uint64_t column = words[cell.column][player] |= cell.row_bit;
    uint64_t rising = words[cell.rising][player] |= cell.column_bit;
    uint64_t falling = words[cell.falling][player] |= cell.column_bit;
    return lines_runs(row << 32 | column, line) | lines_runs(rising << 32 | falling, line);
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

/* `traced_playouts`, from a game's steps for either kind of board. */
PLAYOUT_INLINE void lines_traced_playouts(int (*legal)(const void *, const void *, move_t *),
                                          int (*apply)(const void *, void *, move_t),
                                          const struct line_rules *rules, const void *state,
                                          const struct playouts *batch)
{
    union line_scratch scratch;
    move_t moves[LINES_MAX_CELLS + MOVE_SLACK];
    struct playout_loop loop = {lines_player, legal, apply, lines_outcome, NULL, rules->state_size};
    playout_loop_batch(loop, rules, state, &scratch, moves, batch);
}

/* The site of a bit of a narrow board. */
static inline int lines_site_of(const struct line_rules *rules, uint64_t bit)
{
    int position = __builtin_ctzll(bit);
    return position % rules->stride * rules->width + position / rules->stride;
}

#endif
