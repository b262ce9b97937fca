/* One table of a report: its figures, and how people are shown them. */
#ifndef MARATHON_RESULTS_REPORT_SHEET_H
#define MARATHON_RESULTS_REPORT_SHEET_H

#include "results/report/keys.h"
#include "results/report/page.h"

/* What a row is about: rows of /variants and /agents, by enum key_owner, or -1. */
struct subject {
    int rows[OWNER_COUNT];
};

/* A zeroed one is empty. The pool of `table` holds its texts, unless the experiment does. */
struct sheet {
    const char *title;
    struct table table;        /* every figure with all its digits, for JSON and CSV */
    struct table grid;         /* of a pivot, which CSV gets instead */
    struct table view;         /* for people; without columns, they get `table` */
    const struct shown *shown; /* what made the view, or NULL */
    int shown_count;
    struct subject *subjects;
    const char **notes;
    int note_count;
    const char *why_empty; /* or NULL: what people are told if it has no rows */
    struct sheet *next; /* or NULL: a sheet that people get below this one, and is freed with it */
};

void sheet_free(struct sheet *sheet);
void sheet_print(const struct sheet *sheet, const struct page *page);
void sheet_note(struct sheet *sheet, const char *format, ...) PRINTF_LIKE(2);

/* Turns the columns variant, agent, agent_a and agent_b from rows into labels, and sets the
 * subjects from them. */
void sheet_label_listings(struct sheet *sheet, const struct experiment *experiment);

/* Makes a note for each distinct text in the column "note", with the names of its rows. */
void sheet_gather_notes(struct sheet *sheet, size_t row_count, const char *const *row_names);

enum style {
    STYLE_PLAIN,
    STYLE_PERCENT, /* of a share from 0 to 1 */
    STYLE_ELO,
    STYLE_MILLISECONDS,
    STYLE_P_VALUE,
    STYLE_MARK, /* a star for 1 */
};

/* A dash for NaN. */
const char *style_number(enum style style, double value, struct pool *pool);

/* "45.2 to 55.1" */
const char *style_interval(enum style style, struct estimate estimate, struct pool *pool);

enum shown_flag {
    SHOWN_INTERVAL = 1,  /* NAME_low to NAME_high, instead of the value */
    SHOWN_IF_VARIED = 2, /* left out if all rows are alike */
    SHOWN_UNLESS_ZERO = 4,
    SHOWN_ALWAYS = 8, /* even if it applies to no row */
};

/* A column of the view. It is left out if it applies to no row. */
struct shown {
    const char *column;
    const char *heading;
    enum style style;
    unsigned flags;
};

/* Makes the view of the first `most_rows` rows, or of all if that is 0. */
void sheet_show(struct sheet *sheet, const struct shown *shown, int count, size_t most_rows);

/* Keeps only the named columns, which commas part, and with `intervals` their limits too. */
bool sheet_select(struct sheet *sheet, const char *names, bool intervals, struct error *error);

/* The columns NAME_low and NAME_high. Both are NULL if the figure has no interval. */
struct interval_columns {
    const struct column *low, *high;
};

struct interval_columns sheet_limits(struct sheet *sheet, const char *name);

/* A number of either type; NaN if it does not apply, or is text. */
double column_number(const struct column *column, size_t row);

/* Puts row `order[i]` in place i. */
void table_reorder(struct table *table, const size_t *order);

/* Moves the last column to the front. */
void table_lead_with_last(struct table *table);

/* "1 match", "1,200 matches" */
const char *counted(int64_t count, const char *one, const char *many, struct pool *pool);

#endif
