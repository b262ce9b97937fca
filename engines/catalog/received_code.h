/* A results file is data, and may come from anyone. This is the one rule for running code that such
 * a file names, when the user has not asked for that code. */
#ifndef MARATHON_ENGINES_CATALOG_RECEIVED_CODE_H
#define MARATHON_ENGINES_CATALOG_RECEIVED_CODE_H

#include "base/input.h"

#include <stdio.h>

struct received_code {
    const char *path, *sha256; /* as the results file records them */
    const char *kind;          /* "plugin" */
    const char *flag;          /* with which the user asks for such a file: "--plugin" */
};

/* Ask only about code that is needed. It may run if this user owns a file with that hash at that
 * very absolute path, reached through no link; `notices` is then told that it is loaded. Otherwise
 * the error names the file, the cause and the flag. */
bool received_code_allow(struct received_code code, FILE *notices, struct error *error);

/* The same for the Python file of a pinned spec, if it has one that has not been asked for. It is
 * then among `inputs` as one that may run. The command may start again, under Python. */
bool received_python_allow(const char *pinned, struct inputs *inputs, FILE *notices,
                           struct error *error);

#endif
