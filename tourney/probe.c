#include "tourney/probe.h"

#include <stdlib.h>

static bool has_probe(const struct registry *registry, const struct recipe *recipe)
{
    struct error unused;
    const struct registry_entry *entry =
        registry_find(registry, ENGINE_ALGORITHM, recipe->name, &unused);
    return entry && ((const struct algorithm *)entry->about)->probe;
}

static bool probe_agent(const struct registry *registry, const struct recipe *variant_recipe,
                        const struct recipe *agent_recipe, struct error *error)
{
    struct budget budget = {0};
    struct variant *variant = variant_open_pinned(registry, variant_recipe->pinned, error);
    struct agent *agent =
        variant ? agent_open_pinned(registry, agent_recipe->pinned, variant, error) : NULL;
    bool works = agent && agent->algorithm->probe(agent, &budget, error);
    agent_close(agent);
    variant_close(variant);
    return works;
}

/* The agents that have been tried, each on a game. */
struct tried {
    uint64_t *keys;
    int count;
};

static bool is_new(struct tried *tried, const struct recipe *variant, const struct recipe *agent)
{
    uint64_t key = hash_text(hash_text(0, variant->name), agent->pinned);
    for (int i = 0; i < tried->count; i++)
        if (tried->keys[i] == key)
            return false;
    tried->keys = memory_extend(tried->keys, tried->count, sizeof key);
    tried->keys[tried->count++] = key;
    return true;
}

bool experiment_probe(const struct experiment *experiment, const struct registry *registry,
                      struct error *error)
{
    struct tried tried = {0};
    bool works = true;
    for (int row = 0; works && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        const struct recipe *variant = experiment->variants[match->variant].recipe;
        if (!match->active || match->progress.outcomes.trials >= match->target)
            continue;
        for (int seat = 0; works && seat < match_players(match); seat++) {
            const struct recipe *agent = match->played[seat];
            if (has_probe(registry, agent) && is_new(&tried, variant, agent) &&
                !probe_agent(registry, variant, agent, error))
                works = error_prefix(error, "%s: ", experiment->agents[match->agents[seat]].label);
        }
    }
    free(tried.keys);
    return works;
}
