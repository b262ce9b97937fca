#include "tourney/plan_labels.h"

#include "tourney/key_map.h"

#include <string.h>

struct labeller {
    /* By name and parameter: the first row that has it, plus one, or VARIES. */
    struct key_map firsts;
    struct key_map uses; /* by label */
};

enum { VARIES = -1 };

static int *first_with(struct labeller *labeller, const struct entrant *entrant, const char *key)
{
    return key_map_at(&labeller->firsts, hash_text(hash_text(0, entrant->name), key));
}

static void note_values(struct labeller *labeller, const struct entrant *entrants, int row)
{
    const struct recipe *recipe = entrants[row].recipe;
    for (int i = 0; i < recipe->value_count; i++) {
        const struct param_value *value = &recipe->values[i];
        int *first = first_with(labeller, &entrants[row], value->key);
        if (*first == 0)
            *first = row + 1;
        else if (*first != VARIES &&
                 strcmp(recipe_value(entrants[*first - 1].recipe, value->key)->text, value->text) !=
                     0)
            *first = VARIES;
    }
}

static const char *make_label(struct labeller *labeller, const struct entrant *entrant,
                              struct pool *pool)
{
    struct bytes text = {0};
    bytes_printf(&text, "%s", entrant->name);
    for (int i = 0; i < entrant->recipe->value_count; i++) {
        const struct param_value *value = &entrant->recipe->values[i];
        if (*value->text && *first_with(labeller, entrant, value->key) == VARIES)
            bytes_printf(&text, " %s=%s", value->key, value->text);
    }
    for (int use; (use = ++*key_map_at(&labeller->uses, hash_text(0, bytes_text(&text)))) > 1;)
        bytes_printf(&text, " #%d", use);
    const char *label = pool_text(pool, bytes_text(&text));
    bytes_free(&text);
    return label;
}

void entrants_label(struct entrant *entrants, int count, struct pool *pool)
{
    struct labeller labeller = {0};
    for (int row = 0; row < count; row++)
        note_values(&labeller, entrants, row);
    for (int row = 0; row < count; row++)
        entrants[row].label = make_label(&labeller, &entrants[row], pool);
    key_map_free(&labeller.firsts);
    key_map_free(&labeller.uses);
}
