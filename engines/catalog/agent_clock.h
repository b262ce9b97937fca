/* Every agent takes the parameters `clock` and `clock_margin`, though no algorithm declares them.
 * One that has a `clock` of its own keeps that, and takes its time control as `game_clock`. */
#ifndef MARATHON_ENGINES_CATALOG_AGENT_CLOCK_H
#define MARATHON_ENGINES_CATALOG_AGENT_CLOCK_H

#include "engines/api/agent.h"

/* For the agents that set none, as written; NULL for no default. */
struct clock_defaults {
    const char *clock, *margin;
};

bool agent_clock_is_key(const char *key);

/* Checks the defaults. */
bool agent_clock_check(struct clock_defaults defaults, struct error *error);

/* Gives a spec the defaults that it lacks, and writes its clock in the one canonical way. `table`
 * holds the algorithm's own parameters. */
bool agent_clock_complete(struct spec *spec, const struct param_table *table,
                          struct clock_defaults defaults, struct error *error);

/* Turns a complete spec into what plays: "none" goes, and an agent that can search by time, and was
 * given no budget, is left to search until its share of the clock is used. */
bool agent_clock_pin(struct spec *spec, const struct param_table *table,
                     const struct algorithm *algorithm, struct error *error);

/* Adds to the algorithm's own parameters those that the spec sets. */
void agent_clock_declare(struct param_table *table, const struct spec *spec);

/* The clock of a pinned spec, or a zeroed one. */
bool agent_clock_read(const struct spec *spec, const struct param_table *table,
                      struct time_control *out, struct error *error);

#endif
