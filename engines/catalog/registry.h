/* The games and algorithms that can be named, and all else that opening them needs. */
#ifndef MARATHON_ENGINES_CATALOG_REGISTRY_H
#define MARATHON_ENGINES_CATALOG_REGISTRY_H

#include "engines/api/agent.h"

enum engine_kind { ENGINE_GAME, ENGINE_ALGORITHM };

struct registry_entry {
    const struct about *about; /* the first member of a struct game or a struct algorithm */
    const char *origin;        /* the hash of its plugin, or NULL if it is built in */
};

struct plugin_file {
    const char *path; /* absolute, in a registry */
    const char *sha256;
    int copy; /* a descriptor with its content, or 0 */
};

struct registry {
    struct registry_entry *entries[2]; /* by kind: the built-in ones, then those of plugins */
    int counts[2];
    struct inputs inputs;
    struct plugin_file *plugins; /* grown by memory_extend */
    int plugin_count;
    unsigned cpu; /* CPU_ flags */
    struct pool pool;
};

/* Holds all that is built in. */
void registry_open(struct registry *registry);
void registry_close(struct registry *registry);

/* It hides a built-in entry of that name. Fails if another plugin has the name. */
bool registry_add(struct registry *registry, enum engine_kind kind, struct registry_entry entry,
                  struct error *error);

/* NULL, with a suggestion, for an unknown name. */
const struct registry_entry *registry_find(const struct registry *registry, enum engine_kind kind,
                                           const char *name, struct error *error);

#endif
