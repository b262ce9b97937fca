#include "tourney/plan/probe.h"

#include "base/map.h"

static bool has_probe(const struct registry *registry, const struct recipe *recipe)
{
    struct error unused;
    const struct registry_entry *entry =
        registry_find(registry, ENGINE_ALGORITHM, recipe->name, &unused);
    return entry && ((const struct algorithm *)entry->about)->probe;
}

static bool probe_agent(struct experiment *experiment, const struct registry *registry,
                        const struct recipe *variant_recipe, const struct recipe *recipe,
                        struct budget *budget, struct error *error)
{
    struct variant *variant = variant_open_pinned(registry, variant_recipe->pinned, error);
    struct agent *agent =
        variant ? agent_open_pinned(registry, recipe->pinned, variant, error) : NULL;
    bool works =
        agent && (!agent->algorithm->probe || agent->algorithm->probe(agent, budget, error));
    if (works && agent->engine_name)
        experiment_name_engine(experiment,
                               (struct engine_name){recipe->identity, agent->engine_name});
    agent_close(agent);
    variant_close(variant);
    return works || budget->stopped;
}

static bool is_new(struct map *tried, const struct recipe *variant, const char *pinned)
{
    return (*map_at(tried, hash_text(hash_text(0, variant->pinned), pinned)))++ == 0;
}

bool experiment_probe(struct experiment *experiment, const struct registry *registry,
                      struct budget *budget, struct error *error)
{
    struct map tried = {0};
    bool works = true;
    for (int row = 0; works && !budget->stopped && row < experiment->match_count; row++) {
        const struct match *match = &experiment->matches[row];
        const struct recipe *variant = experiment->variants[match->variant].recipe;
        if (!match->active || match->progress.outcomes.trials >= match->target)
            continue;
        for (int seat = 0; works && seat < match->seats; seat++) {
            const struct recipe *agent = match->played[seat];
            if (has_probe(registry, agent) && is_new(&tried, variant, agent->pinned) &&
                !probe_agent(experiment, registry, variant, agent, budget, error))
                works = error_prefix(error, "%s: ", match_label(experiment, match, seat));
        }
        const char *referee = experiment->settings.referee.agent;
        if (works && *referee && match->seats == 2 && experiment->settings.measured &&
            is_new(&tried, variant, referee) &&
            !probe_agent(experiment, registry, variant,
                         &(struct recipe){.pinned = referee, .identity = referee}, budget, error))
            works = error_prefix(error, "the referee: ");
    }
    map_free(&tried);
    return works;
}
