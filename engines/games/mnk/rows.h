/* One player's stones on a board of middling size, as a 16-bit word for each row. A load from
 * further on shifts them by rows. The last row stays empty, so that no line runs on into whatever
 * follows in memory. */
#ifndef MARATHON_ENGINES_GAMES_MNK_ROWS_H
#define MARATHON_ENGINES_GAMES_MNK_ROWS_H

#include "engines/games/stones/lines.h"

#ifdef __AVX2__
enum { ROWS_PER_VECTOR = 16 };
#else
enum { ROWS_PER_VECTOR = 8 };
#endif

enum {
    ROWS_MAX_WIDTH = 16,
    ROWS_MAX_HEIGHT = 15,
    ROWS_VECTORS = (ROWS_MAX_HEIGHT + 1) / ROWS_PER_VECTOR,
};

typedef uint16_t row_vector __attribute__((vector_size(ROWS_PER_VECTOR * sizeof(uint16_t))));

struct rows {
    row_vector vectors[ROWS_VECTORS];
};

/* For line_rules.cell_rows. */
static inline const struct rows *rows_of_cells(const struct line_rules *rules, struct pool *pool)
{
    if (rules->narrow || rules->width > ROWS_MAX_WIDTH || rules->height > ROWS_MAX_HEIGHT ||
        rules->line > ROWS_MAX_WIDTH)
        return NULL;
    struct rows *cells = pool_alloc(pool, rules->cells, sizeof *cells);
    for (int i = 0; i < rules->cells; i++) {
        struct line_cell cell = rules->wide_cells[i];
        cells[i].vectors[cell.row / ROWS_PER_VECTOR][cell.row % ROWS_PER_VECTOR] = cell.column_bit;
    }
    return cells;
}

PLAYOUT_INLINE struct rows rows_of(const struct line_rules *rules, const struct line_state *state,
                                   int player)
{
    uint16_t words[ROWS_MAX_HEIGHT + 1] = {0};
    for (int row = 0; row < rules->height; row++)
        words[row] = (uint16_t)state->words[row][player];
    struct rows rows;
    memcpy(&rows, words, sizeof rows);
    return rows;
}

PLAYOUT_INLINE struct rows rows_with(struct rows rows, const struct line_rules *rules, move_t cell)
{
#pragma GCC unroll 2
    for (int i = 0; i < ROWS_VECTORS; i++)
        rows.vectors[i] |= rules->cell_rows[cell].vectors[i];
    return rows;
}

/* The first stones of the lines that start in the vector at `at`. */
PLAYOUT_INLINE row_vector line_starts(const char *at, int line)
{
    row_vector first;
    memcpy(&first, at, sizeof first);
    row_vector across = first;
    row_vector up = first;
    row_vector rising = first;
    row_vector falling = first;
#pragma GCC unroll 4
    for (int i = 1; i < line; i++) {
        row_vector later;
        memcpy(&later, at + i * sizeof(uint16_t), sizeof later);
        across &= first >> i;
        up &= later;
        rising &= later >> i;
        falling &= later << i;
    }
    return across | up | rising | falling;
}

/* Whether the first or the second item has a line. A third is read, and makes no difference. */
PLAYOUT_INLINE bool rows_pair_has_line(const struct rows *pair, int line)
{
    row_vector starts = {0};
#pragma GCC unroll 4
    for (int i = 0; i < 2 * ROWS_VECTORS; i++)
        starts |= line_starts((const char *)pair + i * sizeof starts, line);
#ifdef __AVX2__
    return !_mm256_testz_si256((__m256i)starts, (__m256i)starts);
#else
    uint64_t halves[2];
    memcpy(halves, &starts, sizeof halves);
    return halves[0] | halves[1];
#endif
}

#endif
