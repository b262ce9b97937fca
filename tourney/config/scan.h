/* Goes over a config before libconfig does. That library wraps large integers, drops all that
 * follows an unclosed comment, joins strings that lack a comma, and says only "syntax error" of the
 * rest, and its versions differ. So it gets a text that none of them can misread: no comments,
 * lists in place of arrays, and 0 in place of each number. */
#ifndef MARATHON_TOURNEY_CONFIG_SCAN_H
#define MARATHON_TOURNEY_CONFIG_SCAN_H

#include "base/bytes.h"
#include "tourney/config/node.h"

struct scan {
    struct bytes plain; /* for libconfig, with the same lines */

    /* One for each value, in the order in which they begin: its line and, of a number, its text. */
    struct node *values;
    int value_count;
};

/* `text` is UTF-8 whose lines end in LF. The caller frees the scan, even after a failure. */
bool scan_config(struct scan *scan, struct pool *pool, const char *file, const char *text,
                 struct error *error);
void scan_free(struct scan *scan);

#endif
