#include "results/report/sheet.h"

#include "base/text.h"

#include <fnmatch.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void sheet_free(struct sheet *sheet)
{
    for (struct sheet *next = NULL; sheet; sheet = next) {
        next = sheet->next;
        table_free(&sheet->table);
        table_free(&sheet->grid);
        table_free(&sheet->view);
        free(sheet->notes);
        *sheet = (struct sheet){0};
    }
}

static void print_one(const struct sheet *sheet, const struct page *page)
{
    const struct table *table = &sheet->table;
    if (page_is_for_people(page) && sheet->view.column_count > 0)
        table = &sheet->view;
    else if (page->format == FORMAT_CSV && sheet->grid.column_count > 0)
        table = &sheet->grid;
    if (sheet->title)
        page_heading(page, sheet->title);
    if (table->row_count > 0 || !page_is_for_people(page))
        page_table(page, table);
    else
        page_body_text(page, sheet->why_empty ? sheet->why_empty
                                              : "The matches give nothing for this table.");
    for (int i = 0; i < sheet->note_count && table->row_count > 0; i++)
        page_paragraph(page, sheet->notes[i]);
}

void sheet_print(const struct sheet *sheet, const struct page *page)
{
    print_one(sheet, page);
    for (sheet = sheet->next; sheet && page_is_for_people(page); sheet = sheet->next) {
        page_gap(page);
        print_one(sheet, page);
    }
}

void sheet_note(struct sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *note = pool_alloc(&sheet->table.pool, size, 1);
    va_start(arguments, format);
    vsnprintf(note, size, format, arguments);
    va_end(arguments);
    sheet->notes = memory_extend(sheet->notes, (size_t)sheet->note_count, sizeof *sheet->notes);
    sheet->notes[sheet->note_count++] = note;
}

/* Its owner is OWNER_COUNT if it is no subject. */
static void label_column(struct sheet *sheet, struct column *column, const struct listing *listings,
                         enum key_owner owner)
{
    const char **labels = pool_alloc(&sheet->table.pool, sheet->table.row_count, sizeof *labels);
    for (size_t row = 0; row < sheet->table.row_count; row++) {
        int listing = (int)column->integers[row];
        if (owner < OWNER_COUNT)
            sheet->subjects[row].rows[owner] = listing;
        labels[row] = listing < 0 ? "" : listings[listing].label;
    }
    *column = (struct column){column->name, "its label", COLUMN_TEXT, .texts = labels};
}

void sheet_label_listings(struct sheet *sheet, const struct experiment *experiment)
{
    struct table *table = &sheet->table;
    sheet->subjects = pool_alloc(&table->pool, table->row_count, sizeof *sheet->subjects);
    for (size_t row = 0; row < table->row_count; row++)
        sheet->subjects[row] = (struct subject){{-1, -1, -1}};
    for (int i = 0; i < table->column_count; i++) {
        struct column *column = &table->columns[i];
        if (strcmp(column->name, "variant") == 0)
            label_column(sheet, column, experiment->variants, OWNER_VARIANT);
        else if (strcmp(column->name, "agent") == 0 || strcmp(column->name, "agent_a") == 0)
            label_column(sheet, column, experiment->agents, OWNER_AGENT);
        else if (strcmp(column->name, "agent_b") == 0)
            label_column(sheet, column, experiment->agents, OWNER_OPPONENT);
        else if (fnmatch("agent_[c-h]", column->name, 0) == 0)
            label_column(sheet, column, experiment->agents, OWNER_COUNT);
    }
}

void sheet_gather_notes(struct sheet *sheet, size_t row_count, const char *const *row_names)
{
    enum { MOST_NAMED = 3 };
    struct pool *pool = &sheet->table.pool;
    const char *const *texts = table_column(&sheet->table, "note")->texts;
    bool *done = pool_alloc(pool, row_count, sizeof *done);
    for (size_t first = 0; first < row_count; first++) {
        if (done[first] || !*texts[first])
            continue;
        const char *names = row_names[first];
        size_t count = 1;
        for (size_t row = first + 1; row < row_count; row++) {
            if (strcmp(texts[row], texts[first]) != 0)
                continue;
            done[row] = true;
            if (count++ < MOST_NAMED)
                names = pool_format(pool, "%s, %s", names, row_names[row]);
        }
        if (count > MOST_NAMED)
            names = pool_format(pool, "%s and %zu more", names, count - MOST_NAMED);
        sheet_note(sheet, "Note on %s: %s.", names, texts[first]);
    }
}

static const char *style_percent(double share, struct pool *pool)
{
    /* Rounding must not make a score look perfect. */
    if (share > 0 && share < 1)
        share = share < 0.001 ? 0.001 : share > 0.999 ? 0.999 : share;
    return pool_format(pool, "%.1f", 100 * share);
}

static const char *style_milliseconds(double value, struct pool *pool)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    if (value == 0)
        return "-"; /* too cheap to have been timed */
    int unit = 0;
    for (value *= 1e6; value >= 999.5 && unit < COUNT_OF(units) - 1; unit++)
        value /= 1000;
    return pool_format(pool, "%s %s", page_number(value, pool), units[unit]);
}

const char *style_number(enum style style, double value, struct pool *pool)
{
    if (!isfinite(value))
        return style == STYLE_MARK ? "" : "-";
    switch (style) {
    case STYLE_PERCENT:
        return style_percent(value, pool);
    case STYLE_ELO:
        return fabs(value) <= 0.5 ? "0" : pool_format(pool, "%+.0f", value);
    case STYLE_MILLISECONDS:
        return style_milliseconds(value, pool);
    case STYLE_P_VALUE:
        return value < 0.001 ? "<0.001" : pool_format(pool, "%.3f", value);
    case STYLE_MARK:
        return value == 1 ? "*" : "";
    case STYLE_PLAIN:
        break;
    }
    return page_number(value, pool);
}

const char *style_interval(enum style style, struct estimate estimate, struct pool *pool)
{
    if (!isfinite(estimate.low) || !isfinite(estimate.high))
        return "-";
    return pool_format(pool, "%s to %s", style_number(style, estimate.low, pool),
                       style_number(style, estimate.high, pool));
}

double column_number(const struct column *column, size_t row)
{
    if (column->type == COLUMN_REAL)
        return column->reals[row];
    bool applies = column->type == COLUMN_INTEGER && column->integers[row] != -1;
    return applies ? (double)column->integers[row] : NAN;
}

static bool is_worth_showing(const struct column *column, size_t row_count, unsigned flags)
{
    bool applies = false;
    bool varies = false;
    for (size_t row = 0; row < row_count; row++) {
        if (column->type == COLUMN_TEXT) {
            applies |= *column->texts[row] != '\0';
            varies |= strcmp(column->texts[row], column->texts[0]) != 0;
        } else {
            double value = column_number(column, row);
            applies |= !isnan(value) && (value != 0 || !(flags & SHOWN_UNLESS_ZERO));
            varies |= value != column_number(column, 0);
        }
    }
    return flags & SHOWN_ALWAYS || (applies && (varies || !(flags & SHOWN_IF_VARIED)));
}

struct interval_columns sheet_limits(struct sheet *sheet, const char *name)
{
    struct table *table = &sheet->table;
    struct interval_columns limits = {
        table_column(table, pool_format(&table->pool, "%s_low", name)),
        table_column(table, pool_format(&table->pool, "%s_high", name))};
    return limits.low && limits.high ? limits : (struct interval_columns){NULL, NULL};
}

static void show_column(struct sheet *sheet, const struct shown *shown, const struct column *column)
{
    struct table *view = &sheet->view;
    bool is_interval = shown->flags & SHOWN_INTERVAL;
    if (column->type == COLUMN_INTEGER && shown->style == STYLE_PLAIN) {
        memcpy(table_add_integers(view, shown->heading, column->description), column->integers,
               view->row_count * sizeof(int64_t));
        return;
    }
    struct interval_columns limits = sheet_limits(sheet, shown->column);
    const char **cells = table_add_texts(view, shown->heading, column->description);
    for (size_t row = 0; row < view->row_count; row++) {
        if (column->type == COLUMN_TEXT)
            cells[row] = column->texts[row];
        else if (is_interval && limits.low)
            cells[row] = style_interval(
                shown->style, (struct estimate){0, limits.low->reals[row], limits.high->reals[row]},
                &view->pool);
        else
            cells[row] = style_number(shown->style, column_number(column, row), &view->pool);
    }
}

void sheet_show(struct sheet *sheet, const struct shown *shown, int count, size_t most_rows)
{
    size_t rows = sheet->table.row_count;
    table_free(&sheet->view);
    sheet->shown = memcpy(pool_alloc(&sheet->table.pool, (size_t)count, sizeof *shown), shown,
                          (size_t)count * sizeof *shown);
    sheet->shown_count = count;
    sheet->view.row_count = most_rows && most_rows < rows ? most_rows : rows;
    for (int i = 0; i < count; i++) {
        const struct column *column = table_column(&sheet->table, shown[i].column);
        if (column && is_worth_showing(column, rows, shown[i].flags))
            show_column(sheet, &shown[i], column);
    }
}

void table_reorder(struct table *table, const size_t *order)
{
    for (int i = 0; i < table->column_count; i++) {
        struct column *column = &table->columns[i];
        size_t size = column->type == COLUMN_TEXT ? sizeof(char *) : sizeof(int64_t);
        char *values = (char *)column->integers;
        char *moved = memory_alloc(table->row_count, size);
        for (size_t row = 0; row < table->row_count; row++)
            memcpy(moved + row * size, values + order[row] * size, size);
        memcpy(values, moved, table->row_count * size);
        free(moved);
    }
}

void table_lead_with_last(struct table *table)
{
    struct column last = table->columns[table->column_count - 1];
    memmove(table->columns + 1, table->columns, (size_t)(table->column_count - 1) * sizeof last);
    table->columns[0] = last;
}

const char *counted(int64_t count, const char *one, const char *many, struct pool *pool)
{
    char text[NUMBER_TEXT_SIZE];
    return pool_format(pool, "%s %s", text_from_count(count, text), count == 1 ? one : many);
}
