/* The one reader of text: it turns a file, or its bytes, into numbered lines of UTF-8. A byte-order
 * mark may name UTF-16 or UTF-32 instead. Lines end in LF, CR LF or CR. */
#ifndef MARATHON_BASE_LINES_H
#define MARATHON_BASE_LINES_H

#include "base/bytes.h"

#include <stdio.h>

/* How a kind of file differs from plain UTF-8. Most use a zeroed one. */
struct text_kind {
    /* A file that has no mark of another encoding and is not UTF-8 is read in the `named` one, or
     * else in the `second`, with a notice. Both are names that iconv knows, or NULL. */
    const char *named, *second;
    const char *option; /* how the user names one, as in "--encoding NAME" */
    FILE *notices;      /* or NULL */

    bool unchecked;  /* bytes that are not UTF-8 pass, since they may stand in comments */
    bool may_be_cut; /* by a crash: it may be empty, and zeros at its end are dropped */
};

struct lines {
    struct bytes text;    /* all of it, without the mark; taking a line cuts it up */
    const char *encoding; /* that it was converted from, or NULL */
    size_t mark_size;     /* of the file's byte-order mark */
    size_t next;          /* where in the text the next line starts */
    int number;           /* of the line last taken, from 1 */
};

/* These refuse what is empty or no text, with the name and the line. Free the lines even then. */
bool lines_from_file(struct lines *lines, const char *path, struct text_kind kind,
                     struct error *error);
bool lines_from_bytes(struct lines *lines, const char *name, const void *content, size_t size,
                      struct text_kind kind, struct error *error);

/* The next line, tidied and without its end, or NULL after the last. The caller may write to it,
 * and it lasts until lines_free. */
char *lines_next(struct lines *lines);

/* The same but not tidied, for a syntax whose quoted strings must stay as they are. */
char *lines_next_exact(struct lines *lines);

/* Turns no-break spaces into spaces, in place, and passes over the byte-order mark that joining
 * files leaves at the start of a line. */
char *line_tidy(char *line);

void lines_free(struct lines *lines);

#endif
