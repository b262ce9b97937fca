#include "results/report/pivot.h"

#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_CELLS = 1 << 22, WIDEST_GRID = 80 };

struct mark {
    struct param_value value;
    int listing;
    int first; /* the first listing with this value */
};

static int compare_texts(const void *a, const void *b)
{
    const struct mark *first = a;
    const struct mark *second = b;
    if (!first->value.text || !second->value.text)
        return !first->value.text - !second->value.text;
    return strcmp(first->value.text, second->value.text);
}

static int compare_texts_then_rows(const void *a, const void *b)
{
    int order = compare_texts(a, b);
    return order ? order : ((const struct mark *)a)->listing - ((const struct mark *)b)->listing;
}

static int rank_of_kind(struct param_value value)
{
    return !value.text ? 2 : isnan(value.number) ? 1 : 0;
}

static int compare_places(const void *a, const void *b)
{
    const struct mark *first = a;
    const struct mark *second = b;
    int order = rank_of_kind(first->value) - rank_of_kind(second->value);
    if (order == 0)
        order = (first->value.number > second->value.number) -
                (first->value.number < second->value.number);
    return order ? order : first->first - second->first;
}

static const char *label_for(const struct key *key, struct param_value value, struct pool *pool)
{
    if (key->kind != KEY_PARAMETER)
        return value.text;
    return value.text ? pool_format(pool, "%s=%s", key->parameter, value.text)
                      : pool_format(pool, "no %s", key->parameter);
}

struct axis axis_open(struct key key, const struct experiment *experiment, struct pool *pool)
{
    int count = 0;
    const struct listing *listings = key_listings(&key, experiment, &count);
    struct axis axis = {.key = key,
                        .labels = pool_alloc(pool, (size_t)count, sizeof *axis.labels),
                        .place_of_listing = pool_alloc(pool, (size_t)count, sizeof(int))};
    struct mark *marks = memory_alloc((size_t)count, sizeof *marks);
    for (int i = 0; i < count; i++)
        marks[i] = (struct mark){key_value(&key, &listings[i]), i, i};
    qsort(marks, (size_t)count, sizeof *marks, compare_texts_then_rows);
    for (int i = 1; i < count; i++)
        if (compare_texts(&marks[i - 1], &marks[i]) == 0)
            marks[i].first = marks[i - 1].first;
    qsort(marks, (size_t)count, sizeof *marks, compare_places);
    for (int i = 0; i < count; i++) {
        if (i == 0 || marks[i].first != marks[i - 1].first)
            axis.labels[axis.count++] = label_for(&key, marks[i].value, pool);
        axis.place_of_listing[marks[i].listing] = axis.count - 1;
    }
    free(marks);
    return axis;
}

int axis_place(const struct axis *axis, struct subject subject)
{
    if (!axis->place_of_listing)
        return 0;
    int listing = subject.rows[axis->key.owner];
    return listing < 0 ? -1 : axis->place_of_listing[listing];
}

/* The places of an axis that hold a cell. */
struct lines {
    int count;
    int *of_place;
    const char **labels;
};

static struct lines find_lines(const struct grid *grid, bool columns, struct pool *pool)
{
    const struct axis *axis = columns ? grid->columns : grid->rows;
    struct lines lines = {.of_place = pool_alloc(pool, (size_t)axis->count, sizeof(int)),
                          .labels = pool_alloc(pool, (size_t)axis->count, sizeof(char *))};
    for (size_t i = 0; i < grid->cell_count; i++)
        lines.of_place[columns ? grid->cells[i].column : grid->cells[i].row] = 1;
    for (int place = 0; place < axis->count; place++) {
        if (lines.of_place[place]) {
            lines.labels[lines.count] = axis->labels[place];
            lines.of_place[place] = lines.count++;
        }
    }
    return lines;
}

static bool is_too_wide(struct lines lines)
{
    int total = 0;
    int widest = 0;
    for (int i = 0; i < lines.count; i++) {
        int width = text_width(lines.labels[i]);
        total += 2 + (width > 6 ? width : 6);
        widest = width > widest ? width : widest;
    }
    return 2 + widest + total > WIDEST_GRID && widest > 6;
}

static void open_grid(struct sheet *sheet, const struct grid *grid, struct lines rows,
                      struct lines columns)
{
    struct pool *pool = &sheet->table.pool;
    bool numbered = grid->square && is_too_wide(rows) && !grid->has_intervals;
    int digits = snprintf(NULL, 0, "%d", rows.count);
    table_free(&sheet->view);
    sheet->grid.row_count = sheet->view.row_count = (size_t)rows.count;
    const char **names = table_add_texts(&sheet->grid, grid->rows->key.text, "the row");
    const char **shown = table_add_texts(&sheet->view, "", "the row");
    for (int i = 0; i < rows.count; i++) {
        names[i] = rows.labels[i];
        shown[i] = numbered ? pool_format(pool, "%*d %s", digits, i + 1, names[i]) : names[i];
    }
    for (int i = 0; i < columns.count; i++) {
        const char *heading = numbered ? pool_format(pool, "%d", i + 1) : columns.labels[i];
        const char *pad = grid->has_marks && !grid->has_intervals ? " " : "";
        table_add_reals(&sheet->grid, columns.labels[i], "a column");
        for (int limit = 0; limit < 2 && grid->has_intervals; limit++)
            table_add_reals(&sheet->grid,
                            pool_format(pool, "%s %s", columns.labels[i], limit ? "high" : "low"),
                            "a limit of its 95% interval");
        const char **cells =
            table_add_texts(&sheet->view, pool_format(pool, "%s%s", heading, pad), "a column");
        for (int row = 0; row < rows.count; row++)
            cells[row] = *pad ? "- " : "-";
    }
}

static const char *describe_cell(const struct grid *grid, const struct pivot_cell *cell,
                                 struct pool *pool)
{
    const char *text = style_number(grid->style, cell->value, pool);
    if (grid->has_marks)
        text = pool_format(pool, "%s%c", text, cell->marked ? '*' : ' ');
    if (!grid->has_intervals || isnan(cell->low))
        return text;
    return pool_format(pool, "%s (%s, %s)", text, style_number(grid->style, cell->low, pool),
                       style_number(grid->style, cell->high, pool));
}

bool sheet_set_grid(struct sheet *sheet, const struct grid *grid)
{
    struct pool *pool = &sheet->table.pool;
    struct lines rows = find_lines(grid, false, pool);
    struct lines columns = find_lines(grid, true, pool);
    if ((int64_t)rows.count * columns.count > MOST_CELLS)
        return false;
    open_grid(sheet, grid, rows, columns);
    for (const struct pivot_cell *cell = grid->cells; cell < grid->cells + grid->cell_count;
         cell++) {
        int row = rows.of_place[cell->row];
        int column = columns.of_place[cell->column];
        const double figures[] = {cell->value, cell->low, cell->high};
        int count = grid->has_intervals ? COUNT_OF(figures) : 1;
        for (int i = 0; i < count; i++)
            sheet->grid.columns[1 + count * column + i].reals[row] = figures[i];
        sheet->view.columns[1 + column].texts[row] = describe_cell(grid, cell, pool);
    }
    return true;
}

const struct column *sheet_find_value(const struct sheet *sheet, const char *name,
                                      struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (int i = 0; i < sheet->table.column_count; i++) {
        const struct column *column = &sheet->table.columns[i];
        if (column->type == COLUMN_TEXT)
            continue;
        if (strcasecmp(column->name, name) == 0)
            return column;
        suggestion_offer(&suggestion, column->name);
    }
    error_set(error, "this table has no column of numbers called \"%s\"", name);
    suggestion_append(&suggestion, "--format json shows its columns", error);
    return NULL;
}

bool sheet_find_limits(struct sheet *sheet, const struct column *values, struct pivot pivot,
                       struct interval_columns *limits, struct error *error)
{
    *limits =
        pivot.intervals ? sheet_limits(sheet, values->name) : (struct interval_columns){NULL, NULL};
    return !pivot.intervals || limits->low ||
           error_set(error, "%s has no interval; leave out --intervals, or choose another --value",
                     values->name);
}

struct pivot_cell pivot_cell_of(const struct column *values, struct interval_columns limits,
                                size_t row)
{
    return (struct pivot_cell){.value = column_number(values, row),
                               .low = limits.low ? column_number(limits.low, row) : NAN,
                               .high = limits.high ? column_number(limits.high, row) : NAN};
}

/* Without a key, it is one place that bears the value's name. */
static bool open_axis(struct axis *axis, struct sheet *sheet, const struct experiment *experiment,
                      const char *text, const char **value, struct error *error)
{
    static const char *const owners[] = {"game", "agent", "opponent"};
    struct key key;
    *axis = (struct axis){.key.text = "value", .count = 1, .labels = value};
    if (!text)
        return true;
    if (!key_parse(&key, experiment, text, error))
        return false;
    *axis = axis_open(key, experiment, &sheet->table.pool);
    for (size_t row = 0; row < sheet->table.row_count; row++)
        if (sheet->subjects && axis_place(axis, sheet->subjects[row]) >= 0)
            return true;
    return sheet->table.row_count == 0 || error_set(error,
                                                    "the rows of this table have no %s, so it "
                                                    "cannot be laid out by %s; try --table matches",
                                                    owners[key.owner], text);
}

struct share {
    struct pivot_cell cell;
    double weight;
    size_t order;
};

static int compare_shares(const void *a, const void *b)
{
    const struct share *first = a;
    const struct share *second = b;
    if (first->cell.row != second->cell.row)
        return first->cell.row - second->cell.row;
    if (first->cell.column != second->cell.column)
        return first->cell.column - second->cell.column;
    return first->order < second->order ? -1 : 1;
}

/* Weighs by `trials`, unless that is NULL. Returns whether any cell holds more than one row. */
static bool average_cells(struct grid *grid, struct sheet *sheet, const struct column *values,
                          struct interval_columns limits, const struct column *trials)
{
    struct share *shares = memory_alloc(sheet->table.row_count, sizeof *shares);
    size_t count = 0;
    for (size_t row = 0; row < sheet->table.row_count; row++) {
        struct pivot_cell cell = pivot_cell_of(values, limits, row);
        cell.row = axis_place(grid->rows, sheet->subjects[row]);
        cell.column = axis_place(grid->columns, sheet->subjects[row]);
        double weight = trials && column_number(trials, row) > 0 ? column_number(trials, row) : 1;
        if (cell.row >= 0 && cell.column >= 0 && !isnan(cell.value))
            shares[count++] = (struct share){cell, weight, row};
    }
    qsort(shares, count, sizeof *shares, compare_shares);
    struct pivot_cell *cells = pool_alloc(&sheet->table.pool, count, sizeof *cells);
    struct pivot_cell *last = NULL;
    double weight = 0;
    for (const struct share *share = shares; share < shares + count; share++) {
        if (!last || last->row != share->cell.row || last->column != share->cell.column) {
            last = &cells[grid->cell_count++];
            *last = share->cell;
            weight = 0;
        } else {
            last->low = last->high = NAN;
        }
        weight += share->weight;
        last->value += (share->cell.value - last->value) * share->weight / weight;
    }
    free(shares);
    grid->cells = cells;
    return grid->cell_count < count;
}

static void list_cells(struct table *table, const struct grid *grid, const char *value)
{
    table->column_count = 0;
    table->row_count = grid->cell_count;
    const char **rows = table_add_texts(table, "row", "the row of the grid");
    const char **columns = table_add_texts(table, "column", "the column of the grid");
    double *values = table_add_reals(table, value, "the mean in that cell");
    for (int high = 0; high < 2 && grid->has_intervals; high++) {
        const char *name = pool_format(&table->pool, "%s_%s", value, high ? "high" : "low");
        double *limits = table_add_reals(table, name, "a limit of its 95% interval");
        for (size_t i = 0; i < grid->cell_count; i++)
            limits[i] = high ? grid->cells[i].high : grid->cells[i].low;
    }
    for (size_t i = 0; i < grid->cell_count; i++) {
        rows[i] = grid->rows->labels[grid->cells[i].row];
        columns[i] = grid->columns->labels[grid->cells[i].column];
        values[i] = grid->cells[i].value;
    }
}

static bool has_notes(const struct table *table)
{
    const struct column *notes = table_column(table, "note");
    for (size_t row = 0; notes && row < table->row_count; row++)
        if (*notes->texts[row])
            return true;
    return false;
}

bool sheet_pivot(struct sheet *sheet, const struct experiment *experiment, struct pivot pivot,
                 struct error *error)
{
    const struct column *values = sheet_find_value(sheet, pivot.value, error);
    struct interval_columns limits;
    if (!values || !sheet_find_limits(sheet, values, pivot, &limits, error))
        return false;
    const char *name = values->name;
    struct axis rows;
    struct axis columns;
    if (!open_axis(&rows, sheet, experiment, pivot.rows, &name, error) ||
        !open_axis(&columns, sheet, experiment, pivot.columns, &name, error))
        return false;
    struct grid grid = {.rows = &rows, .columns = &columns, .has_intervals = pivot.intervals};
    const struct column *trials =
        matches_count_alike(experiment) ? NULL : table_column(&sheet->table, "trials");
    bool averaged = average_cells(&grid, sheet, values, limits, trials);
    if (grid.cell_count == 0)
        return error_set(error,
                         "the grid would be empty, since these matches give no %s; choose "
                         "another --value, --table or --where",
                         name);
    sheet->title = pool_format(&sheet->table.pool, "%s: %s", name, values->description);
    sheet->note_count = 0;
    if (averaged)
        sheet_note(sheet, "A cell is the mean of all that falls in it%s.",
                   trials ? ", weighted by trials" : "");
    if (pivot.intervals)
        sheet_note(sheet, "In brackets are 95%% intervals.%s",
                   averaged ? " A mean of several has none: narrow it with --where." : "");
    else
        sheet_note(sheet, "The grid shows no uncertainty%s.",
                   sheet_limits(sheet, name).low ? "; --intervals adds it" : "");
    if (has_notes(&sheet->table))
        sheet_note(sheet, "It also has notes on some of these figures; read them first.");
    table_free(&sheet->view);
    sheet->shown_count = 0;
    list_cells(&sheet->table, &grid, name);
    sheet_set_grid(sheet, &grid);
    return true;
}
