#include "results/analysis/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static struct column *add_column(struct table *table, const char *name, const char *description,
                                 enum column_type type)
{
    table->columns = memory_extend(table->columns, table->column_count, sizeof *table->columns);
    struct column *column = &table->columns[table->column_count++];
    column->name = pool_text(&table->pool, name);
    column->description = pool_text(&table->pool, description);
    column->type = type;
    return column;
}

int64_t *table_add_integers(struct table *table, const char *name, const char *description)
{
    int64_t *values = pool_alloc(&table->pool, table->row_count, sizeof *values);
    for (size_t row = 0; row < table->row_count; row++)
        values[row] = -1;
    return add_column(table, name, description, COLUMN_INTEGER)->integers = values;
}

double *table_add_reals(struct table *table, const char *name, const char *description)
{
    double *values = pool_alloc(&table->pool, table->row_count, sizeof *values);
    for (size_t row = 0; row < table->row_count; row++)
        values[row] = NAN;
    return add_column(table, name, description, COLUMN_REAL)->reals = values;
}

const char **table_add_texts(struct table *table, const char *name, const char *description)
{
    const char **values = pool_alloc(&table->pool, table->row_count, sizeof *values);
    for (size_t row = 0; row < table->row_count; row++)
        values[row] = "";
    return add_column(table, name, description, COLUMN_TEXT)->texts = values;
}

const struct column *table_column(const struct table *table, const char *name)
{
    for (int i = 0; i < table->column_count; i++)
        if (strcmp(table->columns[i].name, name) == 0)
            return &table->columns[i];
    return NULL;
}

void table_free(struct table *table)
{
    free(table->columns);
    pool_free(&table->pool);
    *table = (struct table){0};
}
