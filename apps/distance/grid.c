#include "apps/distance/grid.h"

#include "base/lines.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static int lines_with(const char *text, char separator)
{
    int count = 0;
    bool quoted = false;
    bool seen = false;
    for (; *text; text++) {
        quoted ^= *text == '"';
        count += !quoted && !seen && *text == separator;
        seen = *text != '\n' && (seen || (!quoted && *text == separator));
    }
    return count;
}

/* Commas come last, since they also stand in numbers and titles. */
static char guess_separator(const char *text)
{
    int with_commas = lines_with(text, ',');
    for (const char *separator = "\t;|"; *separator; separator++) {
        int count = strchr(text, *separator) ? lines_with(text, *separator) : 0;
        if (count > 1 && 2 * count > with_commas)
            return *separator;
    }
    return ',';
}

/* Cells are cut out of the text in place. */
struct cursor {
    char *at;
    int line;
    char separator;
};

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '\n';
}

static const char *trim(char *start, char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (start < end && is_blank(end[-1]))
        end--;
    *end = '\0';
    return start;
}

/* Moves what stands between the quotes to `out`. Returns its end, or NULL if they never close. */
static char *take_quoted(struct cursor *cursor, char *out)
{
    for (cursor->at++; *cursor->at; cursor->at++) {
        if (*cursor->at == '"' && *++cursor->at != '"')
            return out;
        cursor->line += *cursor->at == '\n';
        *out++ = *cursor->at;
    }
    return NULL;
}

/* Sets `last` at the end of a row. NULL if a quote is never closed. */
static const char *take_cell(struct cursor *cursor, bool *last)
{
    while (*cursor->at == ' ')
        cursor->at++;
    char *start = cursor->at;
    char *end = *start == '"' ? take_quoted(cursor, start) : start;
    if (!end)
        return NULL;
    while (*cursor->at && *cursor->at != cursor->separator && *cursor->at != '\n')
        *end++ = *cursor->at++;
    *last = *cursor->at != cursor->separator;
    cursor->line += *last;
    cursor->at += *cursor->at != '\0';
    return trim(start, end);
}

static bool take_row(struct cell_grid *grid, struct cursor *cursor, struct bytes *cells,
                     struct error *error)
{
    struct grid_row row = {cursor->line};
    cells->size = 0;
    bool last = false;
    for (int count = 1; !last; count++) {
        const char *cell = take_cell(cursor, &last);
        if (!cell) {
            error_set(error, "a quote is opened here and never closed");
            return error_locate(error, grid->path, row.line);
        }
        bytes_put(cells, &cell, sizeof cell);
        row.filled += *cell != '\0';
        row.extent = *cell ? count : row.extent;
    }
    if (row.filled == 0)
        return true;
    row.cells = pool_alloc(&grid->pool, row.extent, sizeof *row.cells);
    memcpy(row.cells, cells->data, row.extent * sizeof *row.cells);
    grid->rows = memory_extend(grid->rows, grid->row_count, sizeof row);
    grid->rows[grid->row_count++] = row;
    return true;
}

static bool split(struct cell_grid *grid, char *text, struct error *error)
{
    struct cursor cursor = {text, 1};
    /* Excel's way to name the separator. The line is then read as a title. */
    if (strncasecmp(text, "sep=", 4) == 0 && text[4] && strchr(",;|\t", text[4]))
        cursor.separator = text[4];
    else
        cursor.separator = guess_separator(text);
    grid->separator = cursor.separator;
    struct bytes cells = {0};
    bool read = true;
    while (read && *cursor.at)
        read = take_row(grid, &cursor, &cells, error);
    bytes_free(&cells);
    return read;
}

bool grid_read(struct cell_grid *grid, const char *path, const char *encoding, FILE *notices,
               struct error *error)
{
    *grid = (struct cell_grid){path};
    struct text_kind kind = {encoding, "Windows-1252", "--encoding NAME", notices};
    struct lines lines;
    bool read = lines_from_file(&lines, path, kind, error);
    /* A quoted cell may span lines. */
    char *text = pool_alloc(&grid->pool, lines.text.size + 2, 1);
    for (char *end = text, *line; read && (line = lines_next(&lines));)
        end = stpcpy(stpcpy(end, line), "\n");
    lines_free(&lines);
    return read && split(grid, text, error);
}

void grid_close(struct cell_grid *grid)
{
    free(grid->rows);
    pool_free(&grid->pool);
    *grid = (struct cell_grid){0};
}
