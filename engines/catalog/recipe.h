/* From a spec as the user wrote it to an open variant or agent.
 *
 * A spec is resolved once, where the user's files are. That gives its pinned form, which names
 * files by content, and opens on any host that has the registry's inputs. */
#ifndef MARATHON_ENGINES_CATALOG_RECIPE_H
#define MARATHON_ENGINES_CATALOG_RECIPE_H

#include "engines/catalog/agent_clock.h"
#include "engines/catalog/registry.h"

struct recipe {
    const char *name; /* of the game or algorithm */
    int revision;
    const char *spec;     /* canonical, for people */
    const char *pinned;   /* for opening */
    const char *identity; /* for ids and random streams: what plays, and nothing of where it lies */
    const struct param_value *values; /* every parameter in effect, defaults included */
    int value_count;
};

/* Where a spec's names and paths are looked up. */
struct recipe_source {
    struct registry *registry;
    enum engine_kind kind;
    const char *folder; /* NULL for the current one */
    struct clock_defaults clock;
};

/* All the parameters that `spec` can take, including those that its file declares. */
bool recipe_params(struct recipe_source source, const struct spec *spec, struct param_table *table,
                   struct error *error);

/* Checks every value, and reads the files into the registry. The recipe lives in `pool`. */
bool recipe_resolve(struct recipe *recipe, struct pool *pool, struct recipe_source source,
                    const struct spec *spec, struct error *error);
bool recipe_resolve_text(struct recipe *recipe, struct pool *pool, struct recipe_source source,
                         const char *text, struct error *error);

/* NULL if it has no such parameter. */
const struct param_value *recipe_value(const struct recipe *recipe, const char *key);

/* These give NULL on failure. The registry outlives a variant, and a variant its agents. */
struct variant *variant_open_pinned(const struct registry *registry, const char *pinned,
                                    struct error *error);
struct agent *agent_open_pinned(const struct registry *registry, const char *pinned,
                                const struct variant *variant, struct error *error);

/* Resolve and open in one step, with paths relative to the current folder. */
struct variant *variant_open(struct registry *registry, const char *text, struct error *error);
struct agent *agent_open(struct registry *registry, const char *text, const struct variant *variant,
                         struct error *error);

/* Both accept NULL. */
void variant_close(struct variant *variant);
void agent_close(struct agent *agent);

#endif
