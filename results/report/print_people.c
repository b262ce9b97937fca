/* The formats for people. */
#include "base/bytes.h"
#include "base/text.h"
#include "results/report/printers.h"

#include <string.h>
#include <utf8proc.h>

enum { GUTTER = 2 };

static void put_latex(struct bytes *out, utf8proc_int32_t point, const char *text, int length)
{
    static const struct {
        utf8proc_int32_t point;
        const char *code;
    } codes[] = {{'\\', "\\textbackslash{}"},  {'~', "\\textasciitilde{}"},
                 {'^', "\\textasciicircum{}"}, {'<', "\\textless{}"},
                 {'>', "\\textgreater{}"},     {'|', "\\textbar{}"},
                 {'`', "\\textasciigrave{}"},  {0xb5, "$\\mu$"}};
    for (int i = 0; i < COUNT_OF(codes); i++) {
        if (codes[i].point == point) {
            bytes_printf(out, "%s", codes[i].code);
            return;
        }
    }
    /* A bracket or star would be read as part of the line break before it, and some doubled
     * characters as a ligature. */
    bool braced = strchr("[]*", *text) || (strchr("-',", *text) && text[1] == *text);
    const char *before = strchr("&%$#_{}", *text) ? "\\" : braced ? "{" : "";
    bytes_printf(out, "%s%.*s%s", before, length, text, braced ? "}" : "");
}

/* It could move the cursor, or turn the rest of the line around. */
static bool is_control(utf8proc_int32_t point)
{
    return point < ' ' || (point >= 0x7f && point < 0xa0) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2066 && point <= 0x2069);
}

const char *escape_for(enum page_format format, const char *text, struct pool *pool)
{
    struct bytes out = {0};
    while (*text) {
        utf8proc_int32_t point = 0;
        int length = (int)utf8proc_iterate((const uint8_t *)text, -1, &point);
        if (length <= 0 || is_control(point))
            bytes_put(&out, " ", 1);
        else if (format_is_tex(format))
            put_latex(&out, point, text, length);
        else if (format == FORMAT_MARKDOWN && strchr("\\`*_[]<>|&~$#", *text))
            bytes_printf(&out, "\\%c", *text);
        else
            bytes_put(&out, text, (size_t)length);
        text += length > 0 ? length : 1;
    }
    const char *escaped = pool_text(pool, bytes_text(&out));
    bytes_free(&out);
    return escaped;
}

static void put_cell(struct bytes *line, const struct typeset_column *column, size_t row)
{
    int room = column->width - text_width(column->cells[row]);
    bytes_printf(line, "%*s%s%*s", column->flush_right ? room : 0, "", column->cells[row],
                 column->flush_right ? 0 : room, "");
}

/* The first column, and those from `first` up to `limit`. */
static void print_panel(const struct page *page, const struct typeset *table, int first, int limit)
{
    struct bytes line = {0};
    for (size_t row = 0; row < table->row_count; row++) {
        line.size = 0;
        put_cell(&line, &table->columns[0], row);
        for (int i = first; i < limit; i++) {
            bytes_printf(&line, "%*s", GUTTER, "");
            put_cell(&line, &table->columns[i], row);
        }
        while (line.size > 0 && line.data[line.size - 1] == ' ')
            line.size--;
        bool dim = page->bold && row == 0;
        fprintf(page->out, "%*s%s%s%s\n", GUTTER, "", dim ? "\033[2m" : "", bytes_text(&line),
                dim ? "\033[0m" : "");
    }
    bytes_free(&line);
}

void print_text(const struct page *page, const struct typeset *table)
{
    int first = 1;
    do {
        int limit = first;
        int width = GUTTER + table->columns[0].width;
        for (; limit < table->column_count; limit++) {
            width += GUTTER + table->columns[limit].width;
            if (page->width && width > page->width && limit > first)
                break;
        }
        fputs(first > 1 ? "\n" : "", page->out);
        print_panel(page, table, first, limit);
        first = limit;
    } while (first < table->column_count);
}

static void print_row(FILE *out, const struct typeset *table, size_t row, const char *start,
                      const char *between, const char *end)
{
    struct bytes line = {0};
    for (int i = 0; i < table->column_count; i++) {
        bytes_printf(&line, "%s", i ? between : start);
        put_cell(&line, &table->columns[i], row);
    }
    fprintf(out, "%s%s\n", bytes_text(&line), end);
    bytes_free(&line);
}

void print_markdown(FILE *out, const struct typeset *table)
{
    print_row(out, table, 0, "| ", " | ", " |");
    for (int i = 0; i < table->column_count; i++) {
        putc('|', out);
        for (int dash = 0; dash <= table->columns[i].width; dash++)
            putc('-', out);
        putc(table->columns[i].flush_right ? ':' : '-', out);
    }
    fputs("|\n", out);
    for (size_t row = 1; row < table->row_count; row++)
        print_row(out, table, row, "| ", " | ", " |");
}

void print_latex(FILE *out, const struct typeset *table)
{
    fputs("\\begin{tabular}{", out);
    for (int i = 0; i < table->column_count; i++)
        putc(table->columns[i].flush_right ? 'r' : 'l', out);
    fputs("}\n\\hline\n", out);
    for (size_t row = 0; row < table->row_count; row++)
        print_row(out, table, row, "", " & ", row == 0 ? " \\\\\n\\hline" : " \\\\");
    fputs("\\hline\n\\end{tabular}\n", out);
}
