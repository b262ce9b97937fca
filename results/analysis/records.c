#include "results/analysis/records.h"

#include <math.h>

static void add_limit(struct table *table, const char *name, const char *suffix, const char *which)
{
    table_add_reals(table, pool_format(&table->pool, "%s_%s", name, suffix),
                    pool_format(&table->pool, "%s limit of the 95%% interval of %s", which, name));
}

struct records records_open(struct table *table, const struct record_field *fields, int count)
{
    struct records records = {table, fields, count, table->column_count};
    for (const struct record_field *field = fields; field < fields + count; field++) {
        if (field->type == FIELD_INTEGER)
            table_add_integers(table, field->name, field->description);
        else if (field->type == FIELD_TEXT)
            table_add_texts(table, field->name, field->description);
        else
            table_add_reals(table, field->name, field->description);
        if (field->type == FIELD_ESTIMATE) {
            add_limit(table, field->name, "low", "lower");
            add_limit(table, field->name, "high", "upper");
        }
    }
    return records;
}

void records_blank(const struct records *records, void *record)
{
    for (int i = 0; i < records->field_count; i++) {
        void *member = (char *)record + records->fields[i].offset;
        switch (records->fields[i].type) {
        case FIELD_INTEGER:
            *(int64_t *)member = -1;
            break;
        case FIELD_REAL:
            *(double *)member = NAN;
            break;
        case FIELD_TEXT:
            *(const char **)member = "";
            break;
        case FIELD_ESTIMATE:
            *(struct estimate *)member = (struct estimate){NAN, NAN, NAN};
            break;
        }
    }
}

/* A NaN that arithmetic made has a sign that depends on the processor. */
static double plain(double value)
{
    return isnan(value) ? NAN : value;
}

void records_store(const struct records *records, size_t row, const void *record)
{
    struct column *column = &records->table->columns[records->first_column];
    for (int i = 0; i < records->field_count; i++, column++) {
        const void *member = (const char *)record + records->fields[i].offset;
        const struct estimate *estimate = member;
        switch (records->fields[i].type) {
        case FIELD_INTEGER:
            column->integers[row] = *(const int64_t *)member;
            break;
        case FIELD_REAL:
            column->reals[row] = plain(*(const double *)member);
            break;
        case FIELD_TEXT:
            column->texts[row] = *(const char *const *)member;
            break;
        case FIELD_ESTIMATE:
            column[0].reals[row] = plain(estimate->value);
            column[1].reals[row] = plain(estimate->low);
            column[2].reals[row] = plain(estimate->high);
            column += 2;
            break;
        }
    }
}
