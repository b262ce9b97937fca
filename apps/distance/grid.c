#include "apps/distance/grid.h"

#include "base/file.h"
#include "base/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static bool starts_with(const struct bytes *content, const char *start)
{
    return content->size >= strlen(start) && memcmp(content->data, start, strlen(start)) == 0;
}

/* NULL if the content is not in that encoding. */
static char *convert(const struct bytes *content, const char *encoding, struct pool *pool)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return NULL;
    char *in = (char *)content->data;
    size_t left = content->size;
    size_t room = 3 * left;
    char *text = pool_alloc(pool, room + 1, 1);
    char *out = text;
    bool whole = iconv(converter, &in, &left, &out, &room) != (size_t)-1;
    iconv_close(converter);
    return whole && text + strlen(text) == out ? text : NULL;
}

static char *decode(struct bytes *content, struct pool *pool, struct error *error)
{
    if (starts_with(content, "PK\3\4") || starts_with(content, "\xd0\xcf\x11\xe0")) {
        error_set(error, "this is a workbook or an archive; save the table as CSV");
        return NULL;
    }
    const char *plain = bytes_text(content);
    char *text = NULL;
    if (starts_with(content, "\xff\xfe") || starts_with(content, "\xfe\xff"))
        text = convert(content, "UTF-16", pool);
    else if (text_valid_prefix(plain, content->size) < content->size)
        text = convert(content, "WINDOWS-1252", pool);
    else if (strlen(plain) == content->size)
        text = pool_text(pool, plain);
    if (!text) {
        error_set(error, "this is neither a results file nor text; save a table as CSV in UTF-8");
        return NULL;
    }
    char *end_mark = strchr(text, '\x1a'); /* of DOS */
    if (end_mark && !end_mark[1])
        *end_mark = '\0';
    return text + text_mark_size(text);
}

static int lines_with(const char *text, char separator)
{
    int count = 0;
    bool quoted = false;
    bool seen = false;
    for (; *text; text++) {
        quoted ^= *text == '"';
        count += !quoted && !seen && *text == separator;
        seen = *text != '\n' && *text != '\r' && (seen || (!quoted && *text == separator));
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
    return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r';
}

static const char *trim(char *start, char *end)
{
    static const char hard_space[] = "\xc2\xa0";
    while (start < end && (is_blank(*start) || strncmp(start, hard_space, 2) == 0))
        start += is_blank(*start) ? 1 : 2;
    while (start < end &&
           (is_blank(end[-1]) || (end - start >= 2 && strncmp(end - 2, hard_space, 2) == 0)))
        end -= is_blank(end[-1]) ? 1 : 2;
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
    while (*cursor->at && *cursor->at != cursor->separator && *cursor->at != '\n' &&
           *cursor->at != '\r')
        *end++ = *cursor->at++;
    *last = *cursor->at != cursor->separator;
    cursor->line += *last;
    if (*cursor->at)
        cursor->at += cursor->at[0] == '\r' && cursor->at[1] == '\n' ? 2 : 1;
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

bool grid_read(struct cell_grid *grid, const char *path, struct error *error)
{
    *grid = (struct cell_grid){path};
    struct bytes content = {0};
    bool read = file_read(path, &content, error);
    char *text = read ? decode(&content, &grid->pool, error) : NULL;
    bytes_free(&content);
    return read && (text ? split(grid, text, error) : error_locate(error, path, 0));
}

void grid_close(struct cell_grid *grid)
{
    free(grid->rows);
    pool_free(&grid->pool);
    *grid = (struct cell_grid){0};
}
