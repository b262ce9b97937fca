#include "tests/support/playing.h"

#include "tests/support/scripted.h"

void playing_open(struct playing *playing)
{
    *playing = (struct playing){.settings = settings_default()};
    playing->settings.referee.playouts = 8;
    scripted_registry_open(&playing->registry);
}

void playing_close(struct playing *playing)
{
    player_close(playing->player);
    harvest_free_list(&playing->harvests);
    registry_close(&playing->registry);
}

static const char *pin(struct registry *registry, enum engine_kind kind, const char *spec)
{
    struct recipe recipe;
    struct error error;
    struct recipe_source source = {.registry = registry, .kind = kind};
    require_ok(recipe_resolve_text(&recipe, &registry->pool, source, spec, &error), error);
    return recipe.pinned;
}

struct task playing_task(struct playing *playing, const char *game, const char *first,
                         const char *second, int64_t count)
{
    struct registry *registry = &playing->registry;
    return (struct task){.variant = pin(registry, ENGINE_GAME, game),
                         .agents = {pin(registry, ENGINE_ALGORITHM, first),
                                    second ? pin(registry, ENGINE_ALGORITHM, second) : ""},
                         .stream = 1,
                         .chance_stream = 2,
                         .count = count,
                         .measured = true,
                         .keep = KEEP_MOVES};
}

struct harvest *playing_play(struct playing *playing, struct task task)
{
    if (!playing->player)
        playing->player = player_open(&playing->registry, &playing->settings);
    struct harvest *harvest = memory_alloc(1, sizeof *harvest);
    player_play(playing->player, &task, playing->shift, harvest);
    harvest->next = playing->harvests;
    playing->harvests = harvest;
    return harvest;
}

struct trial_row playing_row(const struct harvest *harvest, int index)
{
    struct reader rows = reader_over(&harvest->rows);
    struct trial_row row = {0};
    for (int i = 0; i <= index; i++)
        trial_row_take(&rows, &row);
    require(!rows.failed, "there is no row %d: %s", index,
            harvest->failure ? harvest->failure : "and no failure");
    return row;
}
