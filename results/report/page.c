#include "results/report/page.h"

#include "base/text.h"
#include "results/report/printers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { NARROWEST = 20, PROSE_WIDTH = 80 };

struct page page_open(FILE *out)
{
    struct page page = {.out = out};
    const char *columns = getenv("COLUMNS");
    const char *no_colour = getenv("NO_COLOR");
    const char *terminal = getenv("TERM");
    struct winsize size = {0};
    int64_t width = 0;
    if (isatty(fileno(out))) {
        page.bold = !(no_colour && *no_colour) && terminal && strcmp(terminal, "dumb") != 0;
        if (ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col >= NARROWEST)
            page.width = size.ws_col;
    }
    if (columns && text_to_integer(columns, &width) && width >= NARROWEST && width <= INT32_MAX)
        page.width = (int)width;
    return page;
}

enum page_format page_format_named(const char *name)
{
    static const char *const names[] = {"text", "csv", "json", "markdown", "latex", "booktabs"};
    for (int i = 0; name && i < COUNT_OF(names); i++)
        if (strcmp(names[i], name) == 0)
            return (enum page_format)i;
    return FORMAT_TEXT;
}

const char *page_number(double value, struct pool *pool)
{
    char text[NUMBER_TEXT_SIZE];
    double size = fabs(value);
    if (!isfinite(value))
        return "-";
    if (size == 0)
        return "0";
    if (size < 1e-4 || size >= 1e12)
        return pool_format(pool, "%.2e", value);
    if (size >= 99.95)
        return pool_text(pool, text_from_count((int64_t)(value + copysign(0.5, value)), text));
    int decimals = size >= 9.995 ? 1 : size >= 0.9995 ? 2 : size >= 0.01 ? 3 : 5;
    return pool_format(pool, "%.*f", decimals, value);
}

static const char *cell_text(const struct column *column, size_t row, struct pool *pool)
{
    char text[NUMBER_TEXT_SIZE];
    if (column->type == COLUMN_TEXT)
        return column->texts[row];
    if (column->type == COLUMN_REAL)
        return page_number(column->reals[row], pool);
    int64_t value = column->integers[row];
    return value == -1 ? "-" : pool_text(pool, text_from_count(value, text));
}

static struct typeset_column typeset_column(enum page_format format, const struct column *column,
                                            size_t row_count, struct pool *pool)
{
    struct typeset_column set = {.cells = pool_alloc(pool, row_count + 1, sizeof *set.cells),
                                 .flush_right = true};
    for (size_t row = 0; row <= row_count; row++) {
        const char *text = row ? cell_text(column, row - 1, pool) : column->name;
        if (row && !strchr("0123456789+-<>", *text))
            set.flush_right = false;
        set.cells[row] = escape_for(format, text, pool);
        int width = text_width(set.cells[row]);
        set.width = width > set.width ? width : set.width;
        set.shown_width = text_width(text) > set.shown_width ? text_width(text) : set.shown_width;
    }
    return set;
}

static void print_for_people(const struct page *page, const struct table *table)
{
    struct pool pool = {0};
    struct typeset set = {.columns =
                              pool_alloc(&pool, (size_t)table->column_count, sizeof *set.columns),
                          .column_count = table->column_count,
                          .row_count = table->row_count + 1};
    for (int i = 0; i < table->column_count; i++)
        set.columns[i] = typeset_column(page->format, &table->columns[i], table->row_count, &pool);
    set.columns[0].flush_right &= table->columns[0].type != COLUMN_TEXT;
    if (page->format == FORMAT_TEXT)
        print_text(page, &set);
    else if (page->format == FORMAT_MARKDOWN)
        print_markdown(page->out, &set);
    else if (page->format == FORMAT_BOOKTABS)
        print_booktabs(page->out, &set);
    else
        print_latex(page->out, &set);
    pool_free(&pool);
}

void page_table(const struct page *page, const struct table *table)
{
    if (page->format == FORMAT_CSV)
        print_csv(page->out, table);
    else if (page->format == FORMAT_JSON)
        print_json(page->out, table);
    else if (table->column_count > 0)
        print_for_people(page, table);
}

static void print_wrapped(const struct page *page, const char *text, struct pool *pool)
{
    int limit = page->width && page->width < PROSE_WIDTH ? page->width : PROSE_WIDTH;
    int used = 0;
    while (*text) {
        size_t length = strcspn(text, " ");
        const char *word = pool_span(pool, text, length);
        int width = text_width(word);
        if (used > 0) {
            bool fits = used + 1 + width <= limit;
            putc(fits ? ' ' : '\n', page->out);
            used = fits ? used + 1 : 0;
        }
        fputs(word, page->out);
        used += width;
        text += length + strspn(text + length, " ");
    }
}

static void print_prose(const struct page *page, const char *text, bool is_heading)
{
    struct pool pool = {0};
    if (page->format == FORMAT_TEXT) {
        fputs(is_heading && page->bold ? "\033[1m" : "", page->out);
        print_wrapped(page, escape_for(FORMAT_TEXT, text, &pool), &pool);
        fputs(is_heading && page->bold ? "\033[0m\n" : "\n", page->out);
    } else if (page->format == FORMAT_MARKDOWN) {
        fprintf(page->out, is_heading ? "**%s**\n\n" : "\n%s\n",
                escape_for(FORMAT_MARKDOWN, text, &pool));
    } else if (format_is_tex(page->format)) {
        fprintf(page->out, "%% %s\n", escape_for(FORMAT_LATEX, text, &pool));
    }
    pool_free(&pool);
}

void page_heading(const struct page *page, const char *text)
{
    print_prose(page, text, true);
}

void page_paragraph(const struct page *page, const char *text)
{
    print_prose(page, text, false);
}

void page_body_text(const struct page *page, const char *text)
{
    struct pool pool = {0};
    if (format_is_tex(page->format))
        fprintf(page->out, "%s\n\n", escape_for(page->format, text, &pool));
    else
        page_paragraph(page, text);
    pool_free(&pool);
}

void page_gap(const struct page *page)
{
    if (page_is_for_people(page))
        putc('\n', page->out);
}
