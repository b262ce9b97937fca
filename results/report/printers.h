/* What the formats behind page.h share. */
#ifndef MARATHON_RESULTS_REPORT_PRINTERS_H
#define MARATHON_RESULTS_REPORT_PRINTERS_H

#include "results/report/page.h"

void print_csv(FILE *out, const struct table *table);
void print_json(FILE *out, const struct table *table);

/* A column for people, with its texts already escaped. Row 0 is its heading. */
struct typeset_column {
    const char **cells;
    int width;
    int shown_width; /* without the escapes */
    bool flush_right;
};

struct typeset {
    struct typeset_column *columns;
    int column_count;
    size_t row_count;
};

void print_text(const struct page *page, const struct typeset *table);
void print_markdown(FILE *out, const struct typeset *table);
void print_latex(FILE *out, const struct typeset *table);
void print_booktabs(FILE *out, const struct typeset *table);

/* Text that the format shows as it is, on one line. */
const char *escape_for(enum page_format format, const char *text, struct pool *pool);

#endif
