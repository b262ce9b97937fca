/* From what the user wrote to an experiment that is ready to play. Every variant and agent has been
 * opened once, every input and plugin is in the registry, and every measure that its tallies can
 * hold is known. The experiment is opened here, and the caller closes it, even after a failure. */
#ifndef MARATHON_TOURNEY_PLAN_PLAN_H
#define MARATHON_TOURNEY_PLAN_PLAN_H

#include "tourney/model/experiment.h"

struct planner {
    struct registry *registry;
    FILE *notices; /* NULL for none */
};

/* For a config with `tune`, that is the untuned agent against its opponents. */
bool plan_from_config(struct experiment *plan, struct planner planner, const char *path,
                      struct error *error);

struct config;

/* The same for a config that is open, into an experiment that is open and empty. */
bool plan_expand(struct experiment *plan, const struct config *config, struct error *error);

/* One match, given by specs. Equal specs are one agent. */
struct single_match {
    const char *game;
    /* NULL past the last. At a larger table, two are the one against a field of the other, and one
     * plays itself. */
    const char *agents[MAX_SEATS];
    struct settings settings;
    struct clock_defaults clock;
};

bool plan_from_match(struct experiment *plan, struct planner planner,
                     const struct single_match *match, struct error *error);

#endif
