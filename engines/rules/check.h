/* What `marathon check` does with a rule file. */
#ifndef MARATHON_ENGINES_RULES_CHECK_H
#define MARATHON_ENGINES_RULES_CHECK_H

#include "base/error.h"

#include <stddef.h>
#include <stdio.h>

/* Whether the text is a rule file rather than a config: a line of it opens a known section. */
bool rules_recognise(const char *text, size_t size);

/* Reads the file with its default parameters, and plays it through the conformance checks. Errors
 * and warnings start with FILE:LINE:COLUMN: where they have a place. */
bool rules_check(const char *path, FILE *warnings, struct error *error);

#endif
