/* What a command may write over. An output replaces only an empty file or one of its own kind, so
 * that a slip of the name costs nobody a config or their results. */
#ifndef MARATHON_BASE_OUTPUT_H
#define MARATHON_BASE_OUTPUT_H

#include "base/error.h"

/* How the files of a kind are told from all others. */
struct output_kind {
    const char *name;  /* "report page" */
    const char *start; /* they begin with this, after any byte-order mark and white space */
    const char *mark;  /* and hold this in their first 4 kB; "" for anything */
};

#define OUTPUT_REPORT_PAGE \
    ((struct output_kind){"report page", "<!doctype html>", "<title>Marathon report"})

/* Fails for a folder, a device or a read-only file, none of which an output may replace. */
bool output_check_writable(const char *path, struct error *error);

/* Fails for those too and, unless --fresh was given, for a file of another kind. Call it before the
 * work is done. */
bool output_check(const char *path, struct output_kind kind, bool fresh, struct error *error);

/* Whether all that was printed has reached standard output. A pipe whose reader has left, as `head`
 * does, is no failure. */
bool output_flush(struct error *error);

#endif
