/* Every built-in game, at its defaults and at the ends of each parameter's range. */
#include "base/text.h"
#include "engines/check/conformance.h"
#include "tests/support/oracles.h"

#include <math.h>
#include <string.h>

/* A range that goes further than this has no end that anyone would play. */
enum { LARGEST_END = 1000000 };

typedef void variant_check(struct registry *registry, const struct variant *variant);

/* Not every setting fits the defaults of the others, so a spec that does not open is left out. */
static bool check_spec(struct registry *registry, const char *spec, variant_check *check)
{
    struct error error;
    struct variant *variant = variant_open(registry, spec, &error);
    if (!variant) {
        require(error.bad_input, "%s", error.message);
        return false;
    }
    check(registry, variant);
    variant_close(variant);
    return true;
}

static void check_setting(struct registry *registry, const struct about *game,
                          const struct param *param, const char *value, variant_check *check)
{
    check_spec(registry, pool_format(&registry->pool, "%s:%s=%s", game->name, param->name, value),
               check);
}

static void check_ends(struct registry *registry, const struct about *game,
                       const struct param *param, variant_check *check)
{
    char digits[NUMBER_TEXT_SIZE];
    if (param->flags & ~PARAM_ADDED)
        return;
    if (param->type == PARAM_TYPE_BOOL) {
        check_setting(registry, game, param, param->number != 0 ? "false" : "true", check);
    } else if (param->type == PARAM_TYPE_CHOICE) {
        char *rest = pool_text(&registry->pool, param->choices);
        for (const char *word; (word = strsep(&rest, " "));)
            if (strcmp(word, param->text) != 0)
                check_setting(registry, game, param, word, check);
    } else if (param->type <= PARAM_TYPE_REAL) {
        const double ends[] = {param->min, param->max};
        for (int i = 0; i < COUNT_OF(ends); i++)
            if (ends[i] != param->number && fabs(ends[i]) <= LARGEST_END)
                check_setting(registry, game, param, text_from_real(ends[i], digits), check);
    }
}

static bool takes_file(const struct about *game)
{
    for (int i = 0; i < game->param_count; i++)
        if (game->params[i].type == PARAM_TYPE_FILE)
            return true;
    return false;
}

static void check_every_game(variant_check *check)
{
    struct registry registry;
    registry_open(&registry);
    for (int i = 0; i < registry.counts[ENGINE_GAME]; i++) {
        const struct about *game = registry.entries[ENGINE_GAME][i].about;
        bool opens = check_spec(&registry, game->name, check);
        require(opens || takes_file(game), "%s does not open with its defaults", game->name);
        for (int j = 0; opens && j < game->param_count; j++)
            check_ends(&registry, game, &game->params[j], check);
    }
    registry_close(&registry);
}

static void conforms(struct registry *registry, const struct variant *variant)
{
    (void)registry;
    struct error error;
    require_ok(conformance_check_variant(variant, 1, &error), error);
}

static void plays_alike(struct registry *registry, const struct variant *variant)
{
    oracle_check_cpu_levels(registry, variant->spec);
}

TEST(every_game_conforms)
{
    check_every_game(conforms);
}

TEST(every_game_plays_the_same_on_every_processor)
{
    check_every_game(plays_alike);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_game_conforms),
        cmocka_unit_test(every_game_plays_the_same_on_every_processor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
