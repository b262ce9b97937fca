/* A table of named columns. Analysis builds them; the results file and reports show them. */
#ifndef MARATHON_RESULTS_ANALYSIS_TABLE_H
#define MARATHON_RESULTS_ANALYSIS_TABLE_H

#include "base/memory.h"

#include <stdint.h>

enum column_type { COLUMN_INTEGER, COLUMN_REAL, COLUMN_TEXT };

/* A value that does not apply is -1, NaN or "". */
struct column {
    const char *name;
    const char *description;
    enum column_type type;
    union {
        int64_t *integers;
        double *reals;
        const char **texts;
    };
};

/* Start with {.row_count = n}. */
struct table {
    size_t row_count;
    struct column *columns;
    int column_count;
    struct pool pool; /* holds the columns, and any texts that have no longer-lived home */
};

/* Each adds a column, and returns its values, none of which applies yet. */
int64_t *table_add_integers(struct table *table, const char *name, const char *description);
double *table_add_reals(struct table *table, const char *name, const char *description);
const char **table_add_texts(struct table *table, const char *name, const char *description);

/* NULL if there is none. Valid until a column is added. */
const struct column *table_column(const struct table *table, const char *name);

void table_free(struct table *table);

#endif
