/* --select */
#include "base/text.h"
#include "results/report/sheet.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const struct column *find_column(const struct table *table, const char *name,
                                        struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    for (int i = 0; i < table->column_count; i++) {
        if (strcasecmp(table->columns[i].name, name) == 0)
            return &table->columns[i];
        suggestion_offer(&suggestion, table->columns[i].name);
    }
    error_set(error, "this table has no column \"%s\"", name);
    suggestion_append(&suggestion, "--format json shows its columns", error);
    return NULL;
}

/* As the table's own view has it, if it does. */
static struct shown shown_as_usual(const struct sheet *sheet, const char *name)
{
    for (const struct shown *shown = sheet->shown; shown < sheet->shown + sheet->shown_count;
         shown++)
        if (strcmp(shown->column, name) == 0 && !(shown->flags & SHOWN_INTERVAL))
            return (struct shown){name, shown->heading, shown->style, SHOWN_ALWAYS};
    return (struct shown){name, name, STYLE_PLAIN, SHOWN_ALWAYS};
}

static void keep_column(struct table *kept, const struct column *column)
{
    if (table_column(kept, column->name))
        return;
    kept->columns = memory_extend(kept->columns, kept->column_count, sizeof *column);
    kept->columns[kept->column_count++] = *column;
}

bool sheet_select(struct sheet *sheet, const char *names, bool intervals, struct error *error)
{
    struct table *table = &sheet->table;
    struct table kept = {0};
    struct shown *shown = pool_alloc(&table->pool, 2 * strlen(names), sizeof *shown);
    int count = 0;
    char *rest = NULL;
    for (char *name = strtok_r(pool_text(&table->pool, names), ", ", &rest); name;
         name = strtok_r(NULL, ", ", &rest)) {
        const struct column *column = find_column(table, name, error);
        if (!column) {
            table_free(&kept);
            return false;
        }
        keep_column(&kept, column);
        struct shown value = shown[count++] = shown_as_usual(sheet, column->name);
        struct interval_columns limits = sheet_limits(sheet, column->name);
        if (!intervals || !limits.low)
            continue;
        keep_column(&kept, limits.low);
        keep_column(&kept, limits.high);
        shown[count++] = (struct shown){column->name, "95% interval", value.style,
                                        SHOWN_ALWAYS | SHOWN_INTERVAL};
    }
    if (count == 0)
        return error_set(error, "--select takes the names of columns, as in agent,elo");
    sheet_show(sheet, shown, count, 0);
    free(table->columns);
    table->columns = kept.columns;
    table->column_count = kept.column_count;
    table_free(&sheet->grid);
    sheet_free(sheet->next);
    sheet->next = NULL;
    return true;
}
