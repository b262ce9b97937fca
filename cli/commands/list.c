#include "base/text.h"
#include "cli/command.h"
#include "engines/catalog/recipe.h"
#include "tourney/concepts/catalogue.h"
#include "tourney/concepts/static.h"

#include <string.h>
#include <strings.h>

static const char *const headings[] = {[ENGINE_GAME] = "games", [ENGINE_ALGORITHM] = "algorithms"};

static int widen(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

/* "width=7", or the bare name if the default is empty. */
static const char *default_setting(const struct param *param, struct pool *pool)
{
    struct param_value value;
    struct error unused;
    if (!param_read(param, NULL, pool, &value, &unused) || !*value.text)
        return param->name;
    return pool_format(pool, "%s=%s", param->name, value.text);
}

static void print_engine(const struct about *about, const struct param *params, int count)
{
    struct pool pool = {0};
    int width = 0;
    for (int i = 0; i < count; i++)
        if (!(params[i].flags & PARAM_INTERNAL))
            width = widen(width, default_setting(&params[i], &pool));
    printf("%s: %s\n", about->name, about->help);
    for (int i = 0; i < count; i++)
        if (!(params[i].flags & PARAM_INTERNAL))
            printf("  %-*s  %s (%s)\n", width, default_setting(&params[i], &pool), params[i].help,
                   param_describe(&params[i], &pool));
    for (int i = 0; i < about->measure_count; i++)
        printf("  measures %s: %s\n", about->measures[i].name, about->measures[i].help);
    pool_free(&pool);
}

static bool is_hidden_by_plugin(const struct registry *registry, enum engine_kind kind, int index)
{
    const struct registry_entry *entry = &registry->entries[kind][index];
    struct error unused;
    return registry_find(registry, kind, entry->about->name, &unused) != entry;
}

static void print_engines(const struct registry *registry, enum engine_kind kind)
{
    for (int i = 0; i < registry->counts[kind]; i++) {
        const struct about *about = registry->entries[kind][i].about;
        if (is_hidden_by_plugin(registry, kind, i))
            continue;
        if (i > 0)
            putchar('\n');
        print_engine(about, about->params, about->param_count);
    }
}

static void print_names(const struct registry *registry, enum engine_kind kind)
{
    const struct registry_entry *entries = registry->entries[kind];
    int width = 0;
    for (int i = 0; i < registry->counts[kind]; i++)
        width = widen(width, entries[i].about->name);
    for (int i = 0; i < registry->counts[kind]; i++)
        if (!is_hidden_by_plugin(registry, kind, i))
            printf("  %-*s  %s\n", width, entries[i].about->name, entries[i].about->help);
}

static void print_overview(const struct registry *registry)
{
    puts("Games:");
    print_names(registry, ENGINE_GAME);
    puts("\nAlgorithms:");
    print_names(registry, ENGINE_ALGORITHM);
    puts("\nFor parameters: marathon list games, marathon list algorithms, or marathon list NAME");
}

static void print_concepts(void)
{
    int width = 0;
    for (int i = 0; i < concept_count(); i++)
        width = widen(width, concept_at(i)->name);
    for (int i = 0; i < concept_count(); i++)
        printf("%-*s  playout  %-10s  %s\n", width, concept_at(i)->name, concept_category(i),
               concept_at(i)->help);
    for (int i = 0; i < static_concept_count(); i++) {
        const struct static_concept *concept = static_concept_at(i);
        printf("%-*s  static   %-10s  %s\n", width, concept->name, concept->category,
               concept->help);
    }
}

static bool refuse(const struct registry *registry, const char *name, struct error *error)
{
    struct suggestion suggestion = {.typed = name};
    suggestion_offer(&suggestion, "concepts");
    for (int kind = 0; kind < COUNT_OF(headings); kind++) {
        suggestion_offer(&suggestion, headings[kind]);
        for (int i = 0; i < registry->counts[kind]; i++)
            suggestion_offer(&suggestion, registry->entries[kind][i].about->name);
    }
    error_set(error, "there is nothing called \"%s\" to list", name);
    return suggestion_append(&suggestion, "try games, algorithms or concepts", error);
}

/* A spec that names a file also shows the parameters that the file declares. */
static bool print_spec(struct recipe_source source, const struct spec *spec, struct error *error)
{
    const struct about *about =
        registry_find(source.registry, source.kind, spec->name, error)->about;
    struct param_table table;
    if (spec->count == 0)
        print_engine(about, about->params, about->param_count);
    else if (recipe_params(source, spec, &table, error))
        print_engine(about, table.items, table.count);
    else
        return false;
    return true;
}

/* `python` is both a game and an algorithm, and its file holds the one or the other. */
static bool print_named(struct registry *registry, const char *text, struct error *error)
{
    struct spec spec;
    if (!spec_parse(&spec, &registry->pool, text, error))
        return false;
    const struct registry_entry *game = registry_find(registry, ENGINE_GAME, spec.name, error);
    const struct registry_entry *algorithm =
        registry_find(registry, ENGINE_ALGORITHM, spec.name, error);
    struct recipe_source as_game = {registry, ENGINE_GAME};
    struct recipe_source as_algorithm = {registry, ENGINE_ALGORITHM};
    if (!game && !algorithm)
        return refuse(registry, spec.name, error);
    if (!game || !algorithm)
        return print_spec(game ? as_game : as_algorithm, &spec, error);
    if (spec.count == 0) {
        print_spec(as_game, &spec, error);
        putchar('\n');
        return print_spec(as_algorithm, &spec, error);
    }
    return print_spec(as_algorithm, &spec, error) ||
           (strstr(error->message, "it has none") && print_spec(as_game, &spec, error));
}

static int list_run(struct call *call)
{
    const char *what = call->operand_count ? call->operands[0] : NULL;
    if (!what)
        print_overview(call->registry);
    else if (strcasecmp(what, headings[ENGINE_GAME]) == 0)
        print_engines(call->registry, ENGINE_GAME);
    else if (strcasecmp(what, headings[ENGINE_ALGORITHM]) == 0)
        print_engines(call->registry, ENGINE_ALGORITHM);
    else if (strcasecmp(what, "concepts") == 0)
        print_concepts();
    else if (!print_named(call->registry, what, &call->error))
        return call_fail(call);
    return EXIT_DONE;
}

const struct command list_command = {
    .name = "list",
    .operands = "[games|algorithms|concepts|NAME]",
    .max_operands = 1,
    .summary = "show the games, algorithms and concepts, with their parameters",
    .details =
        "Each parameter is shown with its default, what it does, and what it takes. NAME is\n"
        "one game or algorithm. Given as a spec with a rule file or a Python file, it also\n"
        "shows the parameters that the file declares.",
    .example = "marathon list games\n"
               "marathon list uct",
    .uses_engines = true,
    .run = list_run,
};
