/* Loads shared libraries that add games and algorithms. */
#ifndef MARATHON_ENGINES_CATALOG_PLUGIN_LOADER_H
#define MARATHON_ENGINES_CATALOG_PLUGIN_LOADER_H

#include "base/bytes.h"
#include "engines/catalog/registry.h"

/* Adds the library's games and algorithms, and lists it in the registry's `plugins`. Does nothing
 * for content that is loaded already. If `file.sha256` is not NULL, other content is refused.
 * What is loaded is a copy, so the file may be replaced afterwards. */
bool plugin_load(struct registry *registry, struct plugin_file file, struct error *error);

/* Reads the content, from its copy or else its path. Refuses other content likewise. */
bool plugin_read(struct plugin_file file, struct bytes *content, struct error *error);

#endif
