/* Tells the author of a plugin what is wrong with it. */
#ifndef MARATHON_ENGINES_CHECK_PLUGIN_CHECK_H
#define MARATHON_ENGINES_CHECK_PLUGIN_CHECK_H

#include "engines/catalog/registry.h"

/* Loads the library, runs the conformance checks on each of its games, and has each algorithm play
 * a game. All take their default parameters. Writes a line to `out` for each one that passes, and
 * stops at the first that does not. */
bool plugin_check(struct registry *registry, const char *path, FILE *out, struct error *error);

#endif
