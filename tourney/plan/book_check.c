#include "tourney/plan/book_check.h"

#include "tourney/play/openings.h"

#include <string.h>

static bool is_named(const struct experiment *experiment, const struct recipe *variant)
{
    for (int row = 0; row < experiment->variant_count; row++)
        if (strcmp(experiment->variants[row].recipe->identity, variant->identity) == 0)
            return true;
    return false;
}

bool plan_check_whole_book(const struct experiment *plan, const struct experiment *stored,
                           const struct registry *registry, struct error *error)
{
    const struct input *file = inputs_find(&registry->inputs, plan->settings.openings);
    struct openings openings = openings_for(&plan->settings);
    bool good = true;
    for (int row = 0; file && good && row < plan->variant_count; row++) {
        const struct recipe *recipe = plan->variants[row].recipe;
        if (!plan->variants[row].concepts || is_named(stored, recipe))
            continue;
        good = openings.count || openings_read(&openings, file, error);
        if (openings.count <= OPENINGS_ALWAYS_CHECKED)
            break;
        struct variant *variant = variant_open_pinned(registry, recipe->pinned, error);
        good = variant && openings_check_rest(&openings, variant, error);
        variant_close(variant);
    }
    openings_free(&openings);
    return good;
}
