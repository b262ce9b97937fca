/* Adds matches to an experiment, once it has seen that their agents can play their variant. It
 * keeps one variant open, so add the matches of each variant together. */
#ifndef MARATHON_TOURNEY_PLAN_BUILDER_H
#define MARATHON_TOURNEY_PLAN_BUILDER_H

#include "base/map.h"
#include "tourney/config/node.h"
#include "tourney/model/experiment.h"
#include "tourney/play/openings.h"

struct plan_builder {
    struct experiment *experiment;
    const struct registry *registry;
    FILE *notices;    /* NULL, unless the caller sets it */
    int failed_agent; /* after a failure, the row of the agent at fault, or AGENT_NONE */

    const struct recipe *recipe; /* of the open variant */
    struct variant *variant;
    bool is_checked; /* its measures are declared, and the openings fit it */
    struct openings openings;
    struct map opened; /* by pinned spec: the agent's place in `traits`, plus one */
    struct agent_traits *traits;
    int trait_count;
    unsigned rounded_sizes; /* a bit for each size of table whose rounding was noticed */
    struct map legends;     /* by hash: the first variant that has it, plus one */
    struct map copies;      /* by what a match plays: how many do so besides the first */
    struct map declared;    /* games and algorithms whose measures are known, and their names */
};

/* Declares the core's measures and the concepts, and reads the openings of the experiment's
 * settings. Close the builder even after a failure. */
bool plan_builder_open(struct plan_builder *builder, struct experiment *experiment,
                       const struct registry *registry, struct error *error);
void plan_builder_close(struct plan_builder *builder);

/* Opens a variant, unless it is the open one. Valid until the next call. NULL on failure. */
const struct variant *plan_builder_variant(struct plan_builder *builder,
                                           const struct recipe *recipe, struct error *error);

/* The trials of a match for which the user asked for so many: whole rotations, and whole pairs for
 * one seat. Says once for each size of table that they were rounded, at `node`, which may be NULL.
 */
int64_t plan_builder_round_trials(struct plan_builder *builder, int64_t trials, int seats,
                                  const struct node *node);

/* Adds an active match as the experiment's last row. The caller sets `variant`, `seats` and
 * `agents`. Where `played` and `target` are zero, they are the agents' own recipes and the
 * experiment's trials. A match that plays what an earlier one does gets a stream of its own. */
bool plan_builder_add(struct plan_builder *builder, struct match match, struct error *error);

#endif
