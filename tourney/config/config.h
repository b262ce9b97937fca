/* What a config says, checked, with its sweeps not yet expanded. */
#ifndef MARATHON_TOURNEY_CONFIG_CONFIG_H
#define MARATHON_TOURNEY_CONFIG_CONFIG_H

#include "tourney/config/document.h"
#include "tourney/config/entry.h"
#include "tourney/config/goal.h"
#include "tourney/config/pairing.h"
#include "tourney/model/settings.h"

struct config {
    struct registry *registry;
    FILE *notices;
    struct pool pool; /* holds all below */
    struct document document;
    const char *folder;

    const char *name;
    struct settings settings;
    int64_t asked_trials; /* before they were rounded up to pairs; 0 if they were not given */
    struct clock_defaults clock;
    struct entry_list games, agents;
    struct pairing pairing;
    struct goal goal; /* without knobs unless the config has `tune` */
};

/* Loads the config's plugins and openings into the registry. The caller closes the config, even
 * after a failure. */
bool config_open(struct config *config, struct registry *registry, FILE *notices, const char *path,
                 struct error *error);
void config_close(struct config *config);

/* Whether the file can be parsed, and has `tune`. */
bool config_has_tune(const char *path);

/* A top-level setting, or NULL. */
const struct node *config_node(const struct config *config, const char *name);

#endif
