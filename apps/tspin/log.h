/* The trainer's log: JSON Lines that only ever grow, with a version on each.
 * docs/reference/tspin.md gives the format. A reader skips the kinds of record and the members that
 * it does not know. */
#ifndef MARATHON_APPS_TSPIN_LOG_H
#define MARATHON_APPS_TSPIN_LOG_H

#include "apps/tspin/json_lines.h"

/* A record has the lowest version whose readers get it right. 2 is for a rating that "replaces". */
enum { LOG_FIRST_VERSION = 1, LOG_REPLACING_VERSION = 2, LOG_VERSION = 2 };

struct log {
    const char *path;
    int descriptor;
    json_t *records; /* an array: those that were there, and those added since */
};

/* Like json_lines_read, but refuses a record of a later version. */
bool log_read(const char *path, struct json_lines *out, struct error *error);

/* Creates the file if need be, locks it against other trainers, and cuts off a torn last line. */
bool log_open(struct log *log, const char *path, struct error *error);

/* Writes a record of `kind` with the members of `details`, whose reference it takes. It is on the
 * disk when this returns. */
bool log_append(struct log *log, const char *kind, const char *player, json_t *details,
                struct error *error);

/* Whether a record is of this kind and by this player. */
bool record_is(const json_t *record, const char *kind, const char *player);

void log_close(struct log *log);

#endif
