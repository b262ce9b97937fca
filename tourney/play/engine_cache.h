/* Keeps the variants and agents of the latest batches open, since the next often needs them again.
 */
#ifndef MARATHON_TOURNEY_PLAY_ENGINE_CACHE_H
#define MARATHON_TOURNEY_PLAY_ENGINE_CACHE_H

#include "engines/play/trial.h"
#include "tourney/concepts/referee_agent.h"
#include "tourney/concepts/trace.h"
#include "tourney/model/batch.h"

/* Few agents are kept, because each keeps the search memory that it has touched: those of a table,
 * and so many more. */
enum {
    ENGINE_CACHE_VARIANTS = 8,
    SPARE_AGENTS = 4,
    ENGINE_CACHE_AGENTS = MAX_SEATS + SPARE_AGENTS
};

/* An open variant, with room to play and measure its trials. */
struct open_variant {
    char *pinned;
    uint64_t used_at;
    struct variant *variant;
    struct trial trials[TRIAL_LANES];
    struct trace trace; /* zeroed until it is needed, like the next */
    struct referee_agent referee;
};

struct open_agent {
    char *pinned;
    uint64_t used_at;
    struct agent *agent;
    const struct variant *variant;
};

/* Start with {.registry = registry}. */
struct engine_cache {
    const struct registry *registry;
    struct open_variant variants[ENGINE_CACHE_VARIANTS];
    struct open_agent agents[ENGINE_CACHE_AGENTS];
    uint64_t clock;
};

/* What a batch plays with; valid until the cache's next call. */
struct lineup {
    struct open_variant *open;
    struct agent
        *agents[MAX_SEATS]; /* by side, and never the same instance; NULL where none is needed */
};

/* First closes the agents that hold a process and that the batch does not need. A batch with stored
 * rows needs no agent. */
bool engine_cache_line_up(struct engine_cache *cache, const struct batch *batch,
                          struct lineup *lineup, struct error *error);

/* Closes the agents that hold a process. */
void engine_cache_rest(struct engine_cache *cache);
void engine_cache_close(struct engine_cache *cache);

#endif
