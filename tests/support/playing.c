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
    batch_runner_close(playing->runner);
    batch_result_free_list(&playing->results);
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

struct batch playing_batch(struct playing *playing, const char *game, const char *first,
                           const char *second, int64_t count)
{
    struct registry *registry = &playing->registry;
    return (struct batch){.variant = pin(registry, ENGINE_GAME, game),
                          .seats = second ? 2 : 1,
                          .agents = {pin(registry, ENGINE_ALGORITHM, first),
                                     second ? pin(registry, ENGINE_ALGORITHM, second) : ""},
                          .stream = 1,
                          .chance_stream = 2,
                          .count = count,
                          .measured = true,
                          .keep = KEEP_MOVES};
}

struct batch_result *playing_play(struct playing *playing, struct batch batch)
{
    if (!playing->runner)
        playing->runner = batch_runner_open(&playing->registry, &playing->settings);
    struct batch_result *result = memory_alloc(1, sizeof *result);
    batch_runner_play(playing->runner, &batch, playing->shift, result);
    result->next = playing->results;
    playing->results = result;
    return result;
}

struct trial_row playing_row(const struct batch_result *result, int index)
{
    struct reader rows = reader_over(&result->rows);
    struct trial_row row = {0};
    for (int i = 0; i <= index; i++)
        trial_row_take(&rows, &row);
    require(!rows.failed, "there is no row %d: %s", index,
            result->failure ? result->failure : "and no failure");
    return row;
}
