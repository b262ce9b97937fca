/* Takes in the tables of a plugin, which may be shorter than this release's, and may be wrong. */
#ifndef MARATHON_ENGINES_CATALOG_PLUGIN_TABLES_H
#define MARATHON_ENGINES_CATALOG_PLUGIN_TABLES_H

#include "engines/api/plugin.h"
#include "engines/catalog/registry.h"

/* Adds checked copies of all its games and algorithms, or of none. `origin` must last as long as
 * the registry. A variant that lacks a required step will fail to open. */
bool plugin_register(struct registry *registry, const struct marathon_plugin *plugin,
                     const char *origin, struct error *error);

#endif
