/* Builds a table row by row. A row is a struct, and its fields are declared as data. */
#ifndef MARATHON_RESULTS_ANALYSIS_RECORDS_H
#define MARATHON_RESULTS_ANALYSIS_RECORDS_H

#include "results/analysis/table.h"
#include "tourney/statistics/score.h"

enum field_type {
    FIELD_INTEGER,  /* int64_t */
    FIELD_REAL,     /* double */
    FIELD_TEXT,     /* const char *, which lives as long as the table */
    FIELD_ESTIMATE, /* struct estimate: the columns NAME, NAME_low and NAME_high */
};

struct record_field {
    const char *name;
    enum field_type type;
    size_t offset;
    const char *description;
};

/* The column has the member's name, and its type. */
#define FIELD_TYPE_OF(member) \
    _Generic(member, int64_t : FIELD_INTEGER, double : FIELD_REAL, const char * \
             : FIELD_TEXT, struct estimate                                      \
             : FIELD_ESTIMATE)
#define FIELD(record, member, description)                                                   \
    {                                                                                        \
#member, FIELD_TYPE_OF(((record *)0)->member), offsetof(record, member), description \
    }

struct records {
    struct table *table;
    const struct record_field *fields;
    int field_count;
    int first_column;
};

/* Adds the fields' columns to a table whose row count is set. */
struct records records_open(struct table *table, const struct record_field *fields, int count);

/* Sets each field of `record` to the value that does not apply. */
void records_blank(const struct records *records, void *record);

void records_store(const struct records *records, size_t row, const void *record);

#endif
