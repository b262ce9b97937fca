/* What `marathon check` does with a rule file. */
#ifndef MARATHON_ENGINES_CHECK_RULE_CHECK_H
#define MARATHON_ENGINES_CHECK_RULE_CHECK_H

#include "base/input.h"

#include <stddef.h>
#include <stdio.h>

/* Whether the text is a rule file rather than a config: a line of it opens a known section. */
bool rules_recognise(const char *text, size_t size);

/* Reads the file with its default parameters, and plays it through the conformance checks. Errors
 * and warnings start with FILE:LINE:COLUMN: where they have a place. */
bool rules_check(const char *path, FILE *warnings, struct error *error);

/* Gives the first warning of each rule file among the inputs, and says where the rest are. The
 * language passes over many slips, such as a misspelt key, and a run would play other rules than
 * were meant. Does nothing if `notices` is NULL. */
void rules_notice(const struct inputs *inputs, FILE *notices);

#endif
