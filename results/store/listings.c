#include "results/store/groups.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* /variants or /agents. */
struct listing_group {
    const char *path, *kind, *engine;
};

static const struct listing_group variants_group = {"/variants", "variant", "game"};
static const struct listing_group agents_group = {"/agents", "agent", "algorithm"};

static const char *every_value_text(const struct recipe *recipe, struct pool *pool)
{
    struct pool scratch = {0};
    struct error unused;
    struct spec spec = {.pool = &scratch, .name = recipe->name};
    for (int i = 0; i < recipe->value_count; i++)
        spec_set(&spec, recipe->values[i].key, recipe->values[i].text, &unused);
    const char *text = pool_text(pool, spec_text(&spec));
    pool_free(&scratch);
    return text;
}

static const char *param_column_name(const char *key, struct pool *pool)
{
    struct spec lowered = {.pool = pool};
    struct error unused;
    spec_set(&lowered, key, "", &unused);
    return pool_format(pool, "param_%s", lowered.settings[0].key);
}

static void add_param_column(struct table *table, const struct listing *listings, const char *key)
{
    const char *name = param_column_name(key, &table->pool);
    if (table_column(table, name))
        return;
    bool is_number = true;
    for (size_t row = 0; row < table->row_count; row++) {
        const struct param_value *value = recipe_value(listings[row].recipe, key);
        is_number &= !value || !isnan(value->number);
    }
    const char *description = pool_format(&table->pool, "the value of %s in effect", name + 6);
    double *numbers = is_number ? table_add_reals(table, name, description) : NULL;
    const char **texts = is_number ? NULL : table_add_texts(table, name, description);
    for (size_t row = 0; row < table->row_count; row++) {
        const struct param_value *value = recipe_value(listings[row].recipe, key);
        if (value && numbers)
            numbers[row] = value->number;
        else if (value && texts)
            texts[row] = value->text;
    }
}

static bool has_same_keys(const struct recipe *one, const struct recipe *other)
{
    for (int i = 0; i < one->value_count; i++)
        if (i >= other->value_count || strcmp(one->values[i].key, other->values[i].key) != 0)
            return false;
    return true;
}

static void write_group(struct hdf *hdf, struct listing_group group, const struct listing *listings,
                        int count)
{
    struct table table = {.row_count = (size_t)count};
    const char **spec =
        table_add_texts(&table, "spec", "canonical spec: what is not at its default");
    const char **label = table_add_texts(&table, "label", "unique name, as tables show it");
    const char **name = table_add_texts(&table, "name", "name of its entry in the config");
    const char **engine = table_add_texts(
        &table, group.engine, pool_format(&table.pool, "the %s's %s", group.kind, group.engine));
    int64_t *revision = table_add_integers(&table, "revision", "raised when its play changes");
    const char **full = table_add_texts(&table, "full_spec", "spec with every value in effect");
    const char **pinned = table_add_texts(&table, "pinned", "spec with files named by their hash");
    const char **identity = table_add_texts(&table, "identity", "what ids and streams derive from");
    for (int row = 0; row < count; row++) {
        const struct recipe *recipe = listings[row].recipe;
        spec[row] = recipe->spec;
        label[row] = listings[row].label;
        name[row] = listings[row].name;
        engine[row] = recipe->name;
        revision[row] = recipe->revision;
        full[row] = every_value_text(recipe, &table.pool);
        pinned[row] = recipe->pinned;
        identity[row] = recipe->identity;
        if (row > 0 && has_same_keys(recipe, listings[row - 1].recipe))
            continue;
        for (int i = 0; i < recipe->value_count; i++)
            add_param_column(&table, listings, recipe->values[i].key);
    }
    hdf_write_table(hdf, group.path, &table);
    table_free(&table);
}

void listings_write(struct hdf *hdf, const struct experiment *experiment)
{
    write_group(hdf, variants_group, experiment->variants, experiment->variant_count);
    write_group(hdf, agents_group, experiment->agents, experiment->agent_count);
}

static double stored_number(const struct table *table, const char *key, size_t row)
{
    for (int i = 0; i < table->column_count; i++) {
        const struct column *column = &table->columns[i];
        if (column->type == COLUMN_REAL && strncmp(column->name, "param_", 6) == 0 &&
            strcmp(column->name + 6, key) == 0)
            return column->reals[row];
    }
    return NAN;
}

static bool read_values(struct recipe *recipe, const char *full_spec, struct table *table,
                        size_t row)
{
    struct spec spec;
    struct error unused;
    if (!spec_parse(&spec, &table->pool, full_spec, &unused))
        return false;
    struct param_value *values = pool_alloc(&table->pool, spec.count, sizeof *values);
    for (int i = 0; i < spec.count; i++)
        values[i] = (struct param_value){spec.settings[i].key, spec.settings[i].value,
                                         stored_number(table, spec.settings[i].key, row)};
    recipe->values = values;
    recipe->value_count = spec.count;
    return true;
}

static void read_group(struct hdf *hdf, struct listing_group group, struct experiment *experiment,
                       int (*add)(struct experiment *, struct listing))
{
    struct table table = hdf_read_table(hdf, group.path, NULL);
    const char *const *spec = hdf_texts(hdf, &table, "spec");
    const char *const *label = hdf_texts(hdf, &table, "label");
    const char *const *name = hdf_texts(hdf, &table, "name");
    const char *const *engine = hdf_texts(hdf, &table, group.engine);
    const int64_t *revision = hdf_integers(hdf, &table, "revision");
    const char *const *full = hdf_texts(hdf, &table, "full_spec");
    const char *const *pinned = hdf_texts(hdf, &table, "pinned");
    const char *const *identity = hdf_texts(hdf, &table, "identity");
    for (size_t row = 0; row < table.row_count && !hdf->failed; row++) {
        struct recipe *recipe = pool_alloc(&table.pool, 1, sizeof *recipe);
        *recipe =
            (struct recipe){engine[row], (int)revision[row], spec[row], pinned[row], identity[row]};
        if (!read_values(recipe, full[row], &table, row))
            hdf_reject(hdf, "full_spec");
        add(experiment, (struct listing){name[row], label[row], recipe});
    }
    pool_absorb(&experiment->pool, &table.pool);
    table_free(&table);
}

void listings_read(struct hdf *hdf, struct experiment *experiment)
{
    read_group(hdf, variants_group, experiment, experiment_add_variant);
    read_group(hdf, agents_group, experiment, experiment_add_agent);
}
