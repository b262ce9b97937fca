/* Prints any table in any format. It knows nothing of what the table holds, and every text stays
 * text: no format reads a name as markup. */
#ifndef MARATHON_RESULTS_REPORT_PAGE_H
#define MARATHON_RESULTS_REPORT_PAGE_H

#include "results/analysis/table.h"

#include <stdio.h>

#define PAGE_FORMAT_NAMES "text|csv|json|markdown|latex|booktabs"

enum page_format {
    FORMAT_TEXT,
    FORMAT_CSV,
    FORMAT_JSON,
    FORMAT_MARKDOWN,
    FORMAT_LATEX,
    FORMAT_BOOKTABS
};

struct page {
    FILE *out;
    enum page_format format;
    int width; /* a wider text table goes on below, with its first column again; 0 for no limit */
    bool bold; /* headings may use the terminal's bold type */
};

/* Text, fitted to the terminal if `out` is one, and honouring COLUMNS and NO_COLOR. */
struct page page_open(FILE *out);

/* Takes one of PAGE_FORMAT_NAMES. NULL or any other name gives text. */
enum page_format page_format_named(const char *name);

/* Not CSV or JSON, which hold one table and no prose. */
static inline bool page_is_for_people(const struct page *page)
{
    return page->format != FORMAT_CSV && page->format != FORMAT_JSON;
}

static inline bool format_is_tex(enum page_format format)
{
    return format == FORMAT_LATEX || format == FORMAT_BOOKTABS;
}

/* JSON is an array with an object for each row. A value that does not apply (-1 or NaN) is null
 * there, empty in CSV, and a dash for people. A text column of figures is set flush right. */
void page_table(const struct page *page, const struct table *table);

/* These print nothing in CSV or JSON. */
void page_heading(const struct page *page, const char *text);
void page_paragraph(const struct page *page, const char *text);
void page_gap(const struct page *page);

/* A paragraph that LaTeX sets too, where it has other prose as comments. */
void page_body_text(const struct page *page, const char *text);

/* For people: about three significant digits, and never an exponent for a usual size. */
const char *page_number(double value, struct pool *pool);

#endif
