#include "tests/support/sitting.h"

#include "tests/support/thicket.h"

enum { SPEC_SIZE = 256 };

void sitting_open(struct sitting *sitting, const char *format, ...)
{
    char spec[SPEC_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    *sitting = (struct sitting){.rng = rng_seeded(hash_text(1, spec))};
    thicket_registry_open(&sitting->registry);
    sitting->variant = testing_variant(&sitting->registry, spec);
    trial_open(&sitting->trial, sitting->variant);
}

void sitting_close(struct sitting *sitting)
{
    trial_close(&sitting->trial);
    variant_close(sitting->variant);
    registry_close(&sitting->registry);
}

void sitting_play(struct sitting *sitting, const char *moves)
{
    const struct variant *variant = sitting->variant;
    struct error error;
    require_ok(variant_apply_text(variant, sitting->trial.state, moves, &error), error);
    sitting->trial.player = variant->steps.player(variant->rules, sitting->trial.state);
}

struct choice sitting_ask_agent(struct sitting *sitting, struct agent *agent)
{
    struct trial *trial = &sitting->trial;
    require(trial->player >= 0, "no player is to move");
    if (agent->algorithm->reset)
        agent->algorithm->reset(agent, trial->player);
    trial->terms.agents[trial->player] = agent;
    struct choice choice = trial_ask(trial, &sitting->rng, &sitting->budget);
    trial->terms.agents[trial->player] = NULL;
    require(choice.end == END_RULES, "%s on %s: %s", agent->spec, sitting->variant->spec,
            choice.reason);
    return choice;
}

struct choice sitting_ask(struct sitting *sitting, const char *format, ...)
{
    char spec[SPEC_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(spec, sizeof spec, format, arguments);
    va_end(arguments);
    struct agent *agent = testing_agent(&sitting->registry, spec, sitting->variant);
    struct choice choice = sitting_ask_agent(sitting, agent);
    agent_close(agent);
    return choice;
}
