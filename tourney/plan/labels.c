#include "tourney/plan/labels.h"

#include "base/map.h"

#include <string.h>

struct labeller {
    /* By name and parameter: the first row that has it, plus one, or VARIES. */
    struct map firsts;
    struct map uses; /* by label */
};

enum { VARIES = -1 };

static int *first_with(struct labeller *labeller, const struct listing *listing, const char *key)
{
    return map_at(&labeller->firsts, hash_text(hash_text(0, listing->name), key));
}

static void note_values(struct labeller *labeller, const struct listing *listings, int row)
{
    const struct recipe *recipe = listings[row].recipe;
    for (int i = 0; i < recipe->value_count; i++) {
        const struct param_value *value = &recipe->values[i];
        int *first = first_with(labeller, &listings[row], value->key);
        if (*first == 0)
            *first = row + 1;
        else if (*first != VARIES &&
                 strcmp(recipe_value(listings[*first - 1].recipe, value->key)->text, value->text) !=
                     0)
            *first = VARIES;
    }
}

static const char *make_label(struct labeller *labeller, const struct listing *listing,
                              struct pool *pool)
{
    struct bytes text = {0};
    bytes_printf(&text, "%s", listing->name);
    for (int i = 0; i < listing->recipe->value_count; i++) {
        const struct param_value *value = &listing->recipe->values[i];
        if (*value->text && *first_with(labeller, listing, value->key) == VARIES)
            bytes_printf(&text, " %s=%s", value->key, value->text);
    }
    for (int use; (use = ++*map_at(&labeller->uses, hash_text(0, bytes_text(&text)))) > 1;)
        bytes_printf(&text, " #%d", use);
    const char *label = pool_text(pool, bytes_text(&text));
    bytes_free(&text);
    return label;
}

void listings_label(struct listing *listings, int count, struct pool *pool)
{
    struct labeller labeller = {0};
    for (int row = 0; row < count; row++)
        note_values(&labeller, listings, row);
    /* An agent without a clock has no value for it, nor has `pig` for its usual two players. */
    static const char *const optional[] = {"clock", "players"};
    for (int row = 0; row < count; row++)
        for (int i = 0; i < COUNT_OF(optional); i++)
            if (!recipe_value(listings[row].recipe, optional[i]))
                *first_with(&labeller, &listings[row], optional[i]) = VARIES;
    for (int row = 0; row < count; row++)
        listings[row].label = make_label(&labeller, &listings[row], pool);
    map_free(&labeller.firsts);
    map_free(&labeller.uses);
}
