/* A table for one column of a paper. Long texts wrap, and a wide table goes on below. What is still
 * too wide is shrunk, which the limits here keep slight. */
#include "base/text.h"
#include "results/report/printers.h"

#include <stdlib.h>
#include <string.h>

/* In widths of a digit: a column of 240 pt holds about 56 in \footnotesize. */
enum { PANEL_WIDTH = 54, TEXT_WIDTH = 22, LONE_TEXT_WIDTH = 34, GUTTER = 2, LONGEST_WORD = 12 };

/* The "(low, high)" that ends a cell of a grid, which is set small below its figure; or NULL. */
static const char *interval_in(const struct typeset_column *column, size_t row)
{
    const char *start = row > 0 && column->flush_right ? strchr(column->cells[row], '(') : NULL;
    return start && strstr(start, ", ") ? start : NULL;
}

static int room_for(const struct typeset *table, int index)
{
    enum { INTERVAL_WIDTH = 10 };
    const struct typeset_column *column = &table->columns[index];
    for (size_t row = 1; row < table->row_count; row++) {
        if (!interval_in(column, row))
            continue;
        int heading = text_width(column->cells[0]);
        return heading > TEXT_WIDTH       ? TEXT_WIDTH
               : heading > INTERVAL_WIDTH ? heading
                                          : INTERVAL_WIDTH;
    }
    int limit = table->column_count == 2 && index == 1 ? LONE_TEXT_WIDTH : TEXT_WIDTH;
    return column->shown_width < limit ? column->shown_width : limit;
}

/* A spec, path or hash has no space to break at. */
static void put_breakable(FILE *out, const char *text)
{
    int run = 0;
    bool in_command = false;
    for (int depth = 0; *text; text++) {
        bool begins_letter = !in_command && depth == 0 && (*text & 0xc0) != 0x80;
        if (begins_letter && run >= LONGEST_WORD && *text != ' ')
            fputs("\\penalty50{}", out);
        putc(*text, out);
        run = *text == ' ' ? 0 : run + 1;
        if (strncmp(text, "$\\mu$", 5) == 0) {
            fputs("\\mu$", out);
            text += 4;
        } else if (*text == '\\' && strchr("&%$#_{}", text[1])) {
            putc(*++text, out);
        } else {
            depth += (*text == '{') - (*text == '}');
            in_command = *text == '\\' || (in_command && *text != '}');
        }
    }
}

/* Minus signs are set as such, and a star hangs beside its figure. */
static void put_figures(FILE *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        bool begins_word = at == text || at[-1] == ' ' || at[-1] == '(';
        if (*at == '-' && begins_word) {
            fputs(at[1] >= '0' && at[1] <= '9' ? "$-$" : "--", out);
        } else if (strncmp(at, "{*}", 3) == 0) {
            fputs("\\rlap{$^*$}", out);
            at += 2;
        } else {
            putc(*at, out);
        }
    }
}

static void put_cell(FILE *out, const struct typeset *table, int index, size_t row)
{
    const struct typeset_column *column = &table->columns[index];
    const char *text = column->cells[row];
    int room = room_for(table, index);
    const char *interval = interval_in(column, row);
    if (interval) {
        char *figure = memory_format("%.*s", (int)(interval - text) - 1, text);
        fputs("\\begin{tabular}[t]{@{}r@{}}", out);
        put_figures(out, figure);
        fputs("\\\\\\scriptsize", out);
        put_figures(out, interval);
        fputs("\\end{tabular}", out);
        free(figure);
    } else if (row > 0 && column->flush_right) {
        put_figures(out, text);
    } else if (room == column->shown_width || text_width(text) <= room) {
        fputs(text, out);
    } else {
        fprintf(out, "\\parbox[t]{%.1fem}{\\raggedright\\hangindent1em\\strut ", room / 2.0);
        put_breakable(out, text);
        fputs("\\strut}", out);
    }
}

/* The first column, and those from `first` up to `limit`. */
static void print_panel(FILE *out, const struct typeset *table, int first, int limit)
{
    fputs("\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
          "\\begin{tabular}{@{}",
          out);
    for (int i = 0; i < limit; i = i ? i + 1 : first)
        putc(table->columns[i].flush_right ? 'r' : 'l', out);
    fputs("}\n\\toprule\n", out);
    for (size_t row = 0; row < table->row_count; row++) {
        for (int i = 0; i < limit; i = i ? i + 1 : first) {
            fputs(i ? " & " : "", out);
            put_cell(out, table, i, row);
        }
        fputs(row == 0 ? " \\\\\n\\midrule\n" : " \\\\\n", out);
    }
    fputs("\\bottomrule\n\\end{tabular}}\\par\\smallskip\n", out);
}

void print_booktabs(FILE *out, const struct typeset *table)
{
    fputs("% Needs \\usepackage{booktabs,graphicx}\n"
          "{\\par\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}"
          "\\providecommand{\\resizebox}[3]{#3}\n",
          out);
    int first = 1;
    do {
        int limit = first;
        for (int width = room_for(table, 0); limit < table->column_count; limit++) {
            width += GUTTER + room_for(table, limit);
            if (width > PANEL_WIDTH && limit > first)
                break;
        }
        print_panel(out, table, first, limit);
        first = limit;
    } while (first < table->column_count);
    fputs("}\n", out);
}
