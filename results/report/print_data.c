/* The formats for programs. */
#include "base/text.h"
#include "results/report/csv.h"
#include "results/report/printers.h"

#include <inttypes.h>
#include <math.h>

/* False, with nothing written, if the number does not apply. */
static bool put_number(FILE *out, const struct column *column, size_t row)
{
    if (column->type == COLUMN_REAL) {
        csv_put_real(out, column->reals[row]);
        return isfinite(column->reals[row]);
    }
    if (column->integers[row] != -1)
        fprintf(out, "%" PRId64, column->integers[row]);
    return column->integers[row] != -1;
}

void print_csv(FILE *out, const struct table *table)
{
    for (int i = 0; i < table->column_count; i++) {
        fputs(i ? "," : "", out);
        csv_put_text(out, table->columns[i].name);
    }
    putc('\n', out);
    for (size_t row = 0; row < table->row_count; row++) {
        for (int i = 0; i < table->column_count; i++) {
            const struct column *column = &table->columns[i];
            fputs(i ? "," : "", out);
            if (column->type == COLUMN_TEXT)
                csv_put_text(out, column->texts[row]);
            else
                put_number(out, column, row);
        }
        putc('\n', out);
    }
}

static void put_json_text(FILE *out, const char *text)
{
    putc('"', out);
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            putc('\\', out);
        if ((unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", *text);
        else
            putc(*text, out);
    }
    putc('"', out);
}

void print_json(FILE *out, const struct table *table)
{
    putc('[', out);
    for (size_t row = 0; row < table->row_count; row++) {
        fputs(row ? ",\n  {" : "\n  {", out);
        for (int i = 0; i < table->column_count; i++) {
            const struct column *column = &table->columns[i];
            fputs(i ? ", " : "", out);
            put_json_text(out, column->name);
            fputs(": ", out);
            if (column->type == COLUMN_TEXT)
                put_json_text(out, column->texts[row]);
            else if (!put_number(out, column, row))
                fputs("null", out);
        }
        putc('}', out);
    }
    fputs(table->row_count ? "\n]\n" : "]\n", out);
}
