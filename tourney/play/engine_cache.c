#include "tourney/play/engine_cache.h"

#include <stdlib.h>
#include <string.h>

static void close_agent(struct open_agent *open)
{
    agent_close(open->agent);
    free(open->pinned);
    *open = (struct open_agent){0};
}

static void close_variant(struct engine_cache *cache, struct open_variant *open)
{
    for (struct open_agent *agent = cache->agents; agent < cache->agents + ENGINE_CACHE_AGENTS;
         agent++)
        if (agent->agent && agent->variant == open->variant)
            close_agent(agent);
    for (int lane = 0; lane < TRIAL_LANES; lane++)
        trial_close(&open->trials[lane]);
    trace_close(&open->trace);
    referee_agent_close(&open->referee);
    variant_close(open->variant);
    free(open->pinned);
    *open = (struct open_variant){0};
}

/* Closes the outside agents that were last used before `time`. */
static void close_outside(struct engine_cache *cache, uint64_t time)
{
    for (struct open_agent *open = cache->agents; open < cache->agents + ENGINE_CACHE_AGENTS;
         open++)
        if (open->agent && open->agent->outside && open->used_at < time)
            close_agent(open);
    for (struct open_variant *open = cache->variants;
         open < cache->variants + ENGINE_CACHE_VARIANTS; open++)
        if (open->referee.agent && open->referee.agent->outside && open->used_at < time)
            referee_agent_close(&open->referee);
}

void engine_cache_rest(struct engine_cache *cache)
{
    close_outside(cache, UINT64_MAX);
}

void engine_cache_close(struct engine_cache *cache)
{
    for (int i = 0; i < ENGINE_CACHE_VARIANTS; i++)
        close_variant(cache, &cache->variants[i]);
}

static struct open_variant *take_variant(struct engine_cache *cache, const char *pinned,
                                         struct error *error)
{
    struct open_variant *oldest = cache->variants;
    for (struct open_variant *open = oldest; open < cache->variants + ENGINE_CACHE_VARIANTS;
         open++) {
        if (open->pinned && strcmp(open->pinned, pinned) == 0)
            return open;
        oldest = open->used_at < oldest->used_at ? open : oldest;
    }
    close_variant(cache, oldest);
    oldest->variant = variant_open_pinned(cache->registry, pinned, error);
    if (!oldest->variant)
        return NULL;
    oldest->pinned = memory_text(pinned);
    for (int lane = 0; lane < TRIAL_LANES; lane++)
        trial_open(&oldest->trials[lane], oldest->variant);
    return oldest;
}

/* An instance that this batch has not taken yet, or NULL. */
static struct agent *find_agent(struct engine_cache *cache, const struct variant *variant,
                                const char *pinned)
{
    for (struct open_agent *open = cache->agents; open < cache->agents + ENGINE_CACHE_AGENTS;
         open++) {
        if (open->agent && open->variant == variant && open->used_at < cache->clock &&
            strcmp(open->pinned, pinned) == 0) {
            open->used_at = cache->clock;
            return open->agent;
        }
    }
    return NULL;
}

static struct agent *add_agent(struct engine_cache *cache, const struct variant *variant,
                               const char *pinned, struct error *error)
{
    struct open_agent *oldest = cache->agents;
    int room = (variant->players > 2 ? variant->players : 2) + SPARE_AGENTS;
    for (struct open_agent *open = oldest; open < cache->agents + room; open++)
        oldest = open->used_at < oldest->used_at ? open : oldest;
    close_agent(oldest);
    struct agent *agent = agent_open_pinned(cache->registry, pinned, variant, error);
    if (agent)
        *oldest = (struct open_agent){memory_text(pinned), cache->clock, agent, variant};
    return agent;
}

bool engine_cache_line_up(struct engine_cache *cache, const struct batch *batch,
                          struct lineup *lineup, struct error *error)
{
    cache->clock++;
    *lineup = (struct lineup){.open = take_variant(cache, batch->variant, error)};
    if (!lineup->open)
        return false;
    lineup->open->used_at = cache->clock;
    const struct variant *variant = lineup->open->variant;
    int sides = batch->stored_rows.left ? 0 : variant->players;
    for (int side = 0; side < sides; side++)
        lineup->agents[side] = find_agent(cache, variant, batch->agents[side]);
    close_outside(cache, cache->clock);
    for (int side = 0; side < sides; side++) {
        if (!lineup->agents[side])
            lineup->agents[side] = add_agent(cache, variant, batch->agents[side], error);
        if (!lineup->agents[side])
            return false;
    }
    return true;
}
