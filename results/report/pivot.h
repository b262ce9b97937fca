/* Lays figures out in a grid, whose rows and columns are the values of two keys. */
#ifndef MARATHON_RESULTS_REPORT_PIVOT_H
#define MARATHON_RESULTS_REPORT_PIVOT_H

#include "results/report/sheet.h"

/* The distinct values of a key: numbers in rising order, others in the config's. */
struct axis {
    struct key key;
    int count;
    const char **labels;
    int *place_of_listing;
};

struct axis axis_open(struct key key, const struct experiment *experiment, struct pool *pool);

/* -1 if the subject has nothing that the key is about. */
int axis_place(const struct axis *axis, struct subject subject);

struct pivot_cell {
    int row, column;
    double value;
    bool marked;
    double low, high; /* for a grid with intervals */
};

struct grid {
    const struct axis *rows, *columns;
    const struct pivot_cell *cells;
    size_t cell_count;
    enum style style;
    bool has_marks, has_intervals;
    bool square; /* its rows and columns are the same, so wide headings may give way to numbers */
};

/* Sets the sheet's grid and view, without the rows and columns that are empty. False, with nothing
 * set, if the grid would be too large to hold. */
bool sheet_set_grid(struct sheet *sheet, const struct grid *grid);

struct pivot {
    const char *rows, *columns; /* keys; one may be NULL */
    const char *value;          /* a column of the table */
    const char *of;             /* the agent whose side alone a win table shows, or NULL */
    bool intervals;
};

/* Replaces a sheet, whose listings are labelled, by a grid of one of its columns. Rows that share a
 * cell are averaged, weighted by their trials unless a rule stops matches early. */
bool sheet_pivot(struct sheet *sheet, const struct experiment *experiment, struct pivot pivot,
                 struct error *error);

/* The limits of that column if the pivot wants intervals, and otherwise none. */
bool sheet_find_limits(struct sheet *sheet, const struct column *values, struct pivot pivot,
                       struct interval_columns *limits, struct error *error);

/* The cell of a row of the table, in row and column 0. */
struct pivot_cell pivot_cell_of(const struct column *values, struct interval_columns limits,
                                size_t row);

/* Finds a column of numbers, for --value. */
const struct column *sheet_find_value(const struct sheet *sheet, const char *name,
                                      struct error *error);

#endif
