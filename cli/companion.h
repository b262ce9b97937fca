/* Commands that need a heavy library live in a program of their own beside `marathon`, so that the
 * core builds and starts without that library. */
#ifndef MARATHON_CLI_COMPANION_H
#define MARATHON_CLI_COMPANION_H

#include "base/error.h"

struct companion {
    const char *program;  /* "marathon-tspin" */
    const char *packages; /* Debian's, which it is built with: "libcivetweb-dev" */
};

/* Replaces this process by the companion, with `words` as its arguments. Returns only on failure,
 * with false; the error for a missing companion names its packages. */
bool companion_exec(struct companion companion, int count, char *const *words, struct error *error);

#endif
