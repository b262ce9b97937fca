#include "engines/catalog/recipe.h"

#include "base/text.h"
#include "engines/play/failure_trap.h"
#include "engines/play/time_control.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A spec with the declarations that it is read against. */
struct binding {
    const struct registry_entry *entry;
    struct param_table table;
    struct spec spec;
    void *options;
};

static bool store_from(struct binding *binding, int first, const struct inputs *inputs,
                       struct error *error)
{
    struct pool *pool = binding->spec.pool;
    for (int i = first; i < binding->table.count; i++) {
        const struct param *param = &binding->table.items[i];
        struct param_value value;
        if (!param_read(param, spec_get(&binding->spec, param->name), pool, &value, error) ||
            !param_store(param, value, inputs, pool, binding->options, error))
            return error_prefix(error, "%s: ", binding->spec.name);
    }
    return true;
}

static bool find_entry(struct binding *binding, const struct registry *registry,
                       enum engine_kind kind, struct error *error)
{
    binding->entry = registry_find(registry, kind, binding->spec.name, error);
    if (!binding->entry)
        return false;
    const struct about *about = binding->entry->about;
    binding->table.count = about->param_count;
    for (int i = 0; i < about->param_count; i++)
        binding->table.items[i] = about->params[i];
    binding->options = pool_alloc(binding->spec.pool, 1, about->options_size);
    return true;
}

/* Fills the options, and completes the table with what a file declares. */
static bool store_options(struct binding *binding, const struct inputs *inputs, struct error *error)
{
    const struct about *about = binding->entry->about;
    if (!store_from(binding, 0, inputs, error))
        return false;
    return !about->declare ||
           (about->declare(binding->options, &binding->table, binding->spec.pool, error) &&
            store_from(binding, about->param_count, inputs, error));
}

static bool check_keys(const struct binding *binding, unsigned refused_flags, struct error *error)
{
    for (int i = 0; i < binding->spec.count; i++) {
        const char *key = binding->spec.settings[i].key;
        const struct param *param = param_table_find(&binding->table, key);
        if (param && !(param->flags & refused_flags))
            continue;
        struct suggestion suggestion = {.typed = key};
        const char *known = "it takes none";
        for (int p = 0, shown = 0; p < binding->table.count; p++) {
            const char *name = binding->table.items[p].name;
            if (binding->table.items[p].flags & PARAM_INTERNAL)
                continue;
            suggestion_offer(&suggestion, name);
            known = shown++ ? pool_format(binding->spec.pool, "%s, %s", known, name)
                            : pool_format(binding->spec.pool, "it takes %s", name);
        }
        error_set(error, "%s has no parameter \"%s\"", binding->spec.name, key);
        return suggestion_append(&suggestion, known, error);
    }
    return true;
}

static bool pin_files(struct binding *binding, struct recipe_source source, struct error *error)
{
    for (int i = 0; i < binding->table.count; i++) {
        const struct param *param = &binding->table.items[i];
        const char *path = spec_get(&binding->spec, param->name);
        if (param->type != PARAM_TYPE_FILE || !path || !*path)
            continue;
        const struct input *input =
            inputs_load(&source.registry->inputs, source.folder, path, error);
        if (!input ||
            !spec_set(&binding->spec, param->name,
                      pool_format(binding->spec.pool, PARAM_PIN_PREFIX "%s", input->sha256), error))
            return false;
    }
    return true;
}

static bool bind_written(struct binding *binding, struct recipe_source source, struct error *error)
{
    return find_entry(binding, source.registry, source.kind, error) &&
           pin_files(binding, source, error) &&
           store_options(binding, &source.registry->inputs, error);
}

bool recipe_params(struct recipe_source source, const struct spec *spec, struct param_table *table,
                   struct error *error)
{
    struct binding binding = {.spec = *spec};
    if (!bind_written(&binding, source, error))
        return false;
    *table = binding.table;
    return true;
}

/* The canonical text of a checked spec, without parameters that have one of `dropped_flags`. */
static const char *canonical_text(const struct param_table *table, struct spec spec,
                                  unsigned dropped_flags)
{
    struct error unused;
    for (int i = 0; i < table->count; i++) {
        const struct param *param = &table->items[i];
        if (!spec_get(&spec, param->name))
            continue;
        struct param_value usual;
        struct param_value value;
        param_read(param, NULL, spec.pool, &usual, &unused);
        param_read(param, spec_get(&spec, param->name), spec.pool, &value, &unused);
        if ((param->flags & dropped_flags) || strcmp(value.text, usual.text) == 0)
            spec_remove(&spec, param->name);
        else
            spec_set(&spec, param->name, value.text, &unused);
    }
    return spec_text(&spec);
}

static void list_values(struct recipe *recipe, struct pool *pool, const struct param_table *table,
                        const struct spec *spec)
{
    struct param_value *values = pool_alloc(pool, (size_t)table->count, sizeof *values);
    struct error unused;
    recipe->values = values;
    for (int i = 0; i < table->count; i++) {
        const struct param *param = &table->items[i];
        if (param->flags & (PARAM_INTERNAL | PARAM_UNLISTED))
            continue;
        struct param_value *value = &values[recipe->value_count++];
        param_read(param, spec_get(spec, param->name), spec->pool, value, &unused);
        if (param->flags & PARAM_ADDED && (param->text ? strcmp(value->text, param->text) == 0
                                                       : value->number == param->number)) {
            recipe->value_count--;
            continue;
        }
        value->key = pool_text(pool, value->key);
        value->text = pool_text(pool, value->text);
    }
}

/* Completes the clock of an agent as written, and gives the binding what plays. */
static bool bind_clock(struct binding *binding, struct spec *written,
                       struct clock_defaults defaults, struct error *error)
{
    if (!agent_clock_complete(written, &binding->table, defaults, error) ||
        !agent_clock_complete(&binding->spec, &binding->table, defaults, error))
        return false;
    agent_clock_declare(&binding->table, written);
    return agent_clock_pin(&binding->spec, &binding->table,
                           (const struct algorithm *)binding->entry->about, error);
}

static bool resolve(struct recipe *recipe, struct pool *pool, struct recipe_source source,
                    struct spec *written, struct error *error)
{
    struct binding binding = {.spec = *written};
    if (!bind_written(&binding, source, error) ||
        (source.kind == ENGINE_ALGORITHM && !bind_clock(&binding, written, source.clock, error)) ||
        !check_keys(&binding, PARAM_INTERNAL, error))
        return false;
    const struct about *about = binding.entry->about;
    if (about->prepare &&
        !about->prepare(&binding.spec, &source.registry->inputs, source.folder, error))
        return false;
    const char *origin = binding.entry->origin;
    *recipe = (struct recipe){
        .name = pool_text(pool, about->name),
        .revision = about->revision,
        .spec = pool_text(pool, canonical_text(&binding.table, *written, 0)),
        .pinned = pool_text(pool, canonical_text(&binding.table, binding.spec, 0)),
        .identity =
            pool_format(pool, "%s%s%s", canonical_text(&binding.table, binding.spec, PARAM_LOCAL),
                        origin ? "@" : "", origin ? origin : ""),
    };
    list_values(recipe, pool, &binding.table, written);
    return true;
}

bool recipe_resolve(struct recipe *recipe, struct pool *pool, struct recipe_source source,
                    const struct spec *spec, struct error *error)
{
    struct pool scratch = {0};
    struct spec written = *spec;
    written.pool = &scratch;
    bool done = resolve(recipe, pool, source, &written, error);
    pool_free(&scratch);
    return done;
}

bool recipe_resolve_text(struct recipe *recipe, struct pool *pool, struct recipe_source source,
                         const char *text, struct error *error)
{
    struct spec spec;
    return spec_parse(&spec, pool, text, error) &&
           recipe_resolve(recipe, pool, source, &spec, error);
}

const struct param_value *recipe_value(const struct recipe *recipe, const char *key)
{
    for (int i = 0; i < recipe->value_count; i++)
        if (strcasecmp(recipe->values[i].key, key) == 0)
            return &recipe->values[i];
    return NULL;
}

static bool bind_pinned(struct binding *binding, struct pool *pool, const struct registry *registry,
                        enum engine_kind kind, const char *pinned, struct error *error)
{
    if (!spec_parse(&binding->spec, pool, pinned, error) ||
        !find_entry(binding, registry, kind, error) ||
        !store_options(binding, &registry->inputs, error))
        return false;
    if (kind == ENGINE_ALGORITHM)
        agent_clock_declare(&binding->table, &binding->spec);
    return check_keys(binding, 0, error);
}

/* The spec for messages, with each file under the name that the user gave it. */
static const char *shown_text(const struct binding *binding)
{
    struct spec spec = binding->spec;
    struct error unused;
    for (int i = 0; i < binding->table.count; i++) {
        const struct param *param = &binding->table.items[i];
        if (param->type != PARAM_TYPE_FILE)
            continue;
        const struct input *const *input = (void *)((char *)binding->options + param->offset);
        if (*input)
            spec_set(&spec, param->name, (*input)->name, &unused);
    }
    return canonical_text(&binding->table, spec, PARAM_INTERNAL);
}

/* Only a game with a `failure` step gets a trap, and any plugin's may fail. */
static void fail_without_reason(const void *rules, const void *state, struct error *error)
{
    (void)rules;
    (void)state;
    (void)error;
}

/* Of a game that has `payoffs` instead. */
static int no_outcome(const void *rules, const void *state)
{
    (void)rules;
    (void)state;
    return 0;
}

static bool check_names(const char *const *names, const char *step, struct error *error)
{
    if (!names)
        return error_set(error, "`%s` must return a list that ends with NULL", step);
    for (int i = 0; names[i]; i++) {
        if (i == MAX_GAME_NAMES)
            return error_set(error, "`%s` may list at most %d names", step, MAX_GAME_NAMES);
        for (int k = 0; k < i; k++)
            if (*names[i] && strcmp(names[i], names[k]) == 0)
                return error_set(error, "`%s` lists \"%s\" twice", step, names[i]);
    }
    return true;
}

static bool check_own_names(const struct variant *variant, struct error *error)
{
    const struct more_steps *more = variant->more;
    if (!more->ending_names != !more->named_ending)
        return error_set(error, "set both `ending_names` and `named_ending`, or neither");
    if (!more->move_kind_names != !more->move_kinds)
        return error_set(error, "set both `move_kind_names` and `move_kinds`, or neither");
    return (!more->ending_names ||
            check_names(more->ending_names(variant->rules), "ending_names", error)) &&
           (!more->move_kind_names ||
            check_names(more->move_kind_names(variant->rules), "move_kind_names", error));
}

static bool check_further_steps(const struct variant *variant, struct error *error)
{
    const struct more_steps *more = variant->more;
    if (!more->payoffs && !variant->steps.outcome)
        return error_set(error, "the plugin's open must set steps.outcome, or `payoffs`");
    const struct about *about = &variant->game->about;
    for (int i = 0; i < about->measure_count; i++)
        if (about->measures[i].per_seat && variant->players > 2)
            return error_set(error,
                             "the measure %s is per seat, which needs at most two seats; "
                             "declare one for each seat",
                             about->measures[i].name);
    if (!more->observe != !more->resample || (!more->observe && (more->key || more->sees)))
        return error_set(error, "a game with hidden information needs `observe` and `resample`");
    return !more->observe || !variant->steps.view ||
           error_set(error, "`observe` and `resample` take the place of `view`; leave that out");
}

/* A plugin's table of further steps may be shorter than this release's. */
static bool complete_steps(struct variant *variant, struct error *error)
{
    const struct more_steps *own = variant->more;
    struct more_steps *more = pool_alloc(&variant->pool, 1, sizeof *more);
    if (own && own->size < sizeof own->size)
        return error_set(error, "begin the table of further steps with MORE_STEPS");
    if (own && own->size > sizeof *more)
        return error_set(error, "it has steps of a later Marathon; upgrade, or build it again "
                                "with this release's header");
    if (own)
        memcpy(more, own, own->size);
    more->size = sizeof *more;
    variant->more = more;
    if (more->payoffs && !variant->steps.outcome)
        variant->steps.outcome = no_outcome;
    return check_further_steps(variant, error) && check_own_names(variant, error);
}

static bool check_payoffs(struct variant *variant, struct error *error)
{
    struct payoff_range range = variant->payoff_range;
    if (!variant->more->payoffs) {
        variant->payoff_range = (struct payoff_range){-1, 1, 0};
        variant->has_stakes = false;
        return variant->players <= 2 || error_set(error, "more than two seats need a payoffs step");
    }
    variant->has_stakes |= variant->players <= 2;
    return (range.least < range.most && range.least <= range.even && range.even <= range.most &&
            isfinite(range.most - range.least)) ||
           error_set(error, "its payoff_range must be finite, with least < most and even between");
}

struct variant *variant_open_pinned(const struct registry *registry, const char *pinned,
                                    struct error *error)
{
    struct variant *variant = memory_alloc(1, sizeof *variant);
    *variant = (struct variant){.cpu = registry->cpu,
                                .players = 2,
                                .score_scale = 1,
                                .piece_types = 2,
                                .payoff_range = {-1, 1, 0}};
    struct binding binding;
    if (bind_pinned(&binding, &variant->pool, registry, ENGINE_GAME, pinned, error)) {
        variant->game = (const struct game *)binding.entry->about;
        variant->options = binding.options;
        variant->spec = shown_text(&binding);
        bool opened = variant->game->open(variant, error);
        if (binding.entry->origin && !variant->steps.failure)
            variant->steps.failure = fail_without_reason;
        if (opened && complete_steps(variant, error) && check_payoffs(variant, error))
            return variant;
        if (opened && variant->game->close)
            variant->game->close(variant);
        error_prefix(error, "%s: ", variant->spec);
    }
    pool_free(&variant->pool);
    free(variant);
    return NULL;
}

static bool check_abilities(const struct agent *agent, struct error *error)
{
    unsigned abilities = agent->algorithm->abilities;
    if (agent->variant->players > 2 && !(abilities & ABLE_MANY_SEATS))
        return error_set(error,
                         "it cannot play more than two seats; greedy, mc, uct and ismcts can");
    if (agent->variant->more->payoffs && !(abilities & ABLE_STAKES))
        return error_set(error, "it plays only to win, and this game is played for payoffs; "
                                "greedy, mc, uct and ismcts seek those");
    return true;
}

struct agent *agent_open_pinned(const struct registry *registry, const char *pinned,
                                const struct variant *variant, struct error *error)
{
    struct agent *agent = memory_alloc(1, sizeof *agent);
    *agent = (struct agent){.cores = 1};
    agent->own_variant = failure_trap_copy(variant, &agent->pool);
    agent->variant = agent->own_variant ? agent->own_variant : variant;
    struct binding binding;
    if (bind_pinned(&binding, &agent->pool, registry, ENGINE_ALGORITHM, pinned, error)) {
        agent->algorithm = (const struct algorithm *)binding.entry->about;
        agent->options = binding.options;
        /* Without `reset`, what a built-in agent kept would leak into its next trial. */
        agent->stateless = !binding.entry->origin && !agent->algorithm->reset;
        agent->spec = shown_text(&binding);
        if (agent_clock_read(&binding.spec, &binding.table, &agent->clock, error) &&
            check_abilities(agent, error) && agent->algorithm->open(agent, error)) {
            agent->unrepeatable |= time_control_is_set(&agent->clock);
            agent->keeps_searches |= time_control_is_set(&agent->clock);
            return agent;
        }
        error_prefix(error, "%s on %s: ", agent->spec, variant->spec);
    }
    pool_free(&agent->pool);
    free(agent);
    return NULL;
}

struct variant *variant_open(struct registry *registry, const char *text, struct error *error)
{
    struct recipe recipe;
    struct recipe_source source = {.registry = registry, .kind = ENGINE_GAME};
    if (!recipe_resolve_text(&recipe, &registry->pool, source, text, error))
        return NULL;
    return variant_open_pinned(registry, recipe.pinned, error);
}

struct agent *agent_open(struct registry *registry, const char *text, const struct variant *variant,
                         struct error *error)
{
    struct recipe recipe;
    struct recipe_source source = {.registry = registry, .kind = ENGINE_ALGORITHM};
    if (!recipe_resolve_text(&recipe, &registry->pool, source, text, error))
        return NULL;
    return agent_open_pinned(registry, recipe.pinned, variant, error);
}

void variant_close(struct variant *variant)
{
    if (!variant)
        return;
    if (variant->game->close)
        variant->game->close(variant);
    pool_free(&variant->pool);
    free(variant);
}

void agent_close(struct agent *agent)
{
    if (!agent)
        return;
    if (agent->algorithm->close)
        agent->algorithm->close(agent);
    pool_free(&agent->pool);
    free(agent);
}
