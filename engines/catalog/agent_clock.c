#include "engines/catalog/agent_clock.h"

#include "engines/play/time_control.h"

#include <string.h>
#include <strings.h>

enum { CLOCK, GAME_CLOCK, MARGIN };

static const struct param params[] = {
    [CLOCK] = {"clock", PARAM_TYPE_TEXT, .text = ""},
    [GAME_CLOCK] = {"game_clock", PARAM_TYPE_TEXT, .text = ""},
    [MARGIN] = {"clock_margin", PARAM_TYPE_REAL, PARAM_LOCAL | PARAM_UNLISTED, .number = 50,
                .max = 1e7},
};

static const char *const budget_keys[] = {"playouts", "nodes", "depth", "iterations", "ms"};

bool agent_clock_is_key(const char *key)
{
    for (int i = 0; i < COUNT_OF(params); i++)
        if (strcasecmp(params[i].name, key) == 0)
            return true;
    return false;
}

/* False if the algorithm has taken the name. */
static bool is_ours(const struct param_table *table, int which)
{
    const struct param *param = param_table_find(table, params[which].name);
    return !param || param->name == params[which].name;
}

/* NULL if the algorithm has taken both names. */
static const char *clock_key(const struct spec *spec, const struct param_table *table)
{
    bool has_other = spec_get(spec, params[GAME_CLOCK].name) && is_ours(table, GAME_CLOCK);
    if (is_ours(table, CLOCK) && !has_other)
        return params[CLOCK].name;
    return is_ours(table, GAME_CLOCK) ? params[GAME_CLOCK].name : NULL;
}

static bool read_margin(const char *text, double *seconds, struct error *error)
{
    struct pool pool = {0};
    struct param_value value = {0};
    bool is_read = param_read(&params[MARGIN], text, &pool, &value, error);
    *seconds = value.number / 1000;
    pool_free(&pool);
    return is_read;
}

bool agent_clock_check(struct clock_defaults defaults, struct error *error)
{
    struct time_control control;
    return (!defaults.clock || time_control_parse(&control, defaults.clock, error)) &&
           read_margin(defaults.margin, &control.margin, error);
}

bool agent_clock_read(const struct spec *spec, const struct param_table *table,
                      struct time_control *out, struct error *error)
{
    const char *key = clock_key(spec, table);
    const char *text = key ? spec_get(spec, key) : NULL;
    const char *margin = is_ours(table, MARGIN) ? spec_get(spec, params[MARGIN].name) : NULL;
    *out = (struct time_control){0};
    return (!text || time_control_parse(out, text, error)) &&
           read_margin(margin, &out->margin, error);
}

bool agent_clock_complete(struct spec *spec, const struct param_table *table,
                          struct clock_defaults defaults, struct error *error)
{
    const char *key = clock_key(spec, table);
    if (key && !spec_get(spec, key) && defaults.clock &&
        !spec_set(spec, key, defaults.clock, error))
        return false;
    struct time_control control;
    if (!agent_clock_read(spec, table, &control, error))
        return error_prefix(error, "%s: ", spec->name);
    if (!time_control_is_set(&control))
        return true;
    if (defaults.margin && is_ours(table, MARGIN) && !spec_get(spec, params[MARGIN].name) &&
        !spec_set(spec, params[MARGIN].name, defaults.margin, error))
        return false;
    char *text = pool_alloc(spec->pool, TIME_CONTROL_TEXT_SIZE, 1);
    return spec_set(spec, key, time_control_text(&control, text), error);
}

bool agent_clock_pin(struct spec *spec, const struct param_table *table,
                     const struct algorithm *algorithm, struct error *error)
{
    struct time_control control;
    const char *key = clock_key(spec, table);
    if (!agent_clock_read(spec, table, &control, error))
        return false;
    if (key && !time_control_is_set(&control))
        spec_remove(spec, key);
    const struct param *ms = param_table_find(table, "ms");
    bool is_declared_by_file = ms && ms - table->items >= algorithm->about.param_count;
    if (!time_control_is_set(&control) || !ms || is_declared_by_file || !(ms->max > 0) ||
        (algorithm->abilities & ABLE_CLOCKS))
        return true;
    for (int i = 0; i < COUNT_OF(budget_keys); i++)
        if (spec_get(spec, budget_keys[i]))
            return true;
    return spec_set(spec, "ms", pool_format(spec->pool, "%.0f", ms->max), error);
}

void agent_clock_declare(struct param_table *table, const struct spec *spec)
{
    for (int i = 0; i < COUNT_OF(params) && table->count < COUNT_OF(table->items); i++)
        if (spec_get(spec, params[i].name) && !param_table_find(table, params[i].name))
            table->items[table->count++] = params[i];
}
