#include "engines/check/plugin_check.h"

#include "engines/catalog/plugin_loader.h"
#include "engines/catalog/recipe.h"
#include "engines/check/conformance.h"
#include "engines/play/trial.h"

#include <string.h>

enum { CHECK_SEED = 1, CHECKED_PLIES = 100 };

static bool check_game(struct registry *registry, const char *name, FILE *out, struct error *error)
{
    struct variant *variant = variant_open(registry, name, error);
    bool passed = variant && conformance_check_variant(variant, CHECK_SEED, error);
    if (passed)
        fprintf(out, "game %s: passes the conformance checks\n", name);
    if (passed && variant_warning(variant))
        fprintf(out, "warning: game %s: %s\n", name, variant_warning(variant));
    variant_close(variant);
    return passed;
}

/* The agent moves first, against random moves. */
static bool play_game(const struct variant *variant, struct agent *agent, struct error *error)
{
    struct trial trial;
    struct budget budget = {0};
    enum trial_status status;
    trial_open(&trial, variant);
    trial_start(&trial, &(struct trial_terms){.agents = {agent}, .max_plies = CHECKED_PLIES}, 0);
    while ((status = trial_play(&trial, &budget, error)) == TRIAL_CHOOSING)
        trial_apply(&trial, trial_draw(&trial, &trial.rngs[trial.player]));
    bool played = status == TRIAL_FINISHED &&
                  (trial.end <= END_RESIGNED ||
                   error_set(error, "%s forfeits move %d of %s: %s", agent->spec, trial.plies + 1,
                             variant->spec, trial.reason ? trial.reason : "no reason"));
    error->bad_input = true;
    trial_close(&trial);
    return played;
}

/* Plays the first game that it accepts, going from the newest, so its own plugin's come first. */
static bool check_algorithm(struct registry *registry, const char *name, FILE *out,
                            struct error *error)
{
    for (int i = registry->counts[ENGINE_GAME] - 1; i >= 0; i--) {
        const char *game = registry->entries[ENGINE_GAME][i].about->name;
        struct variant *variant = variant_open(registry, game, error);
        struct agent *agent = variant ? agent_open(registry, name, variant, error) : NULL;
        bool accepted = agent != NULL;
        bool passed = accepted && play_game(variant, agent, error);
        agent_close(agent);
        variant_close(variant);
        if (passed)
            fprintf(out, "algorithm %s: plays legal moves in %s\n", name, game);
        if (accepted)
            return passed;
    }
    return error_prefix(error, "%s accepts no game: ", name);
}

bool plugin_check(struct registry *registry, const char *path, FILE *out, struct error *error)
{
    char sha256[SHA256_TEXT_SIZE];
    if (!sha256_of_file(path, sha256, error) ||
        !plugin_load(registry, (struct plugin_file){path, sha256}, error))
        return false;
    for (int kind = ENGINE_GAME; kind <= ENGINE_ALGORITHM; kind++) {
        for (int i = 0; i < registry->counts[kind]; i++) {
            struct registry_entry entry = registry->entries[kind][i];
            if (!entry.origin || strcmp(entry.origin, sha256) != 0)
                continue;
            bool passed = kind == ENGINE_GAME
                              ? check_game(registry, entry.about->name, out, error)
                              : check_algorithm(registry, entry.about->name, out, error);
            if (!passed)
                return error_prefix(error, "plugin %s: ", path);
        }
    }
    return true;
}
