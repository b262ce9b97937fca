#include "tourney/config/entry.h"

#include "base/map.h"
#include "base/text.h"
#include "tourney/model/budgets.h"

#include <string.h>
#include <strings.h>

static const char *const reserved_names[][5] = {
    [ENGINE_GAME] = {"game", "name", "together", NULL},
    [ENGINE_ALGORITHM] = {"algorithm", "name", "together", "per_game", NULL},
};

static bool read_override(struct override *override, struct pool *pool, const struct node *node,
                          const struct entry *entry, struct error *error)
{
    static const char *const reserved[] = {"game", NULL};
    const char *name = NULL;
    override->game = node_member(node, "game");
    if (!override->game)
        return node_refuse(node, error,
                           "each item of per_game names its game: { game = \"hex\"; c = 0.3; }");
    if (!node_text(override->game, &name, error) ||
        !sweep_read(&override->values, pool, node,
                    (struct sweep_request){entry->about, reserved, entry->source.folder}, error))
        return false;
    return override->values.size == 1 ||
           node_refuse(node, error, "per_game cannot sweep; give each parameter one value");
}

static bool read_overrides(struct entry *entry, struct pool *pool, const struct node *node,
                           struct error *error)
{
    entry->override_count = node ? node_length(node) : 0;
    entry->overrides = pool_alloc(pool, (size_t)entry->override_count, sizeof *entry->overrides);
    for (int i = 0; i < entry->override_count; i++) {
        struct override *override = &entry->overrides[i];
        if (!read_override(override, pool, node_item(node, i), entry, error))
            return false;
        for (const struct override *earlier = entry->overrides; earlier < override; earlier++)
            if (strcmp(earlier->game->text, override->game->text) == 0)
                return node_refuse(override->game, error, "per_game names \"%s\" twice",
                                   override->game->text);
    }
    return true;
}

static bool read_group(struct entry *entry, struct pool *pool, const struct spec *spec,
                       struct error *error)
{
    const struct node *node = entry->node;
    const struct node *name = node_member(node, "name");
    struct sweep_request request = {entry->about, reserved_names[entry->source.kind],
                                    entry->source.folder};
    entry->is_named = name != NULL;
    if (!node_text(name, &entry->name, error) ||
        !sweep_read(&entry->sweep, pool, node, request, error))
        return false;
    for (int i = 0; i < entry->sweep.axis_count; i++) {
        const struct node *setting = entry->sweep.axes[i].node;
        if (spec_get(spec, setting->name))
            return node_refuse(setting, error, "%s is set twice; it is also in \"%s\"",
                               setting->name, entry->spec);
    }
    return read_overrides(entry, pool, node_member(node, "per_game"), error);
}

static bool refuse_headless(const struct node *node, const char *head, struct error *error)
{
    struct suggestion suggestion = {.typed = head};
    for (int i = 0; i < node->count; i++)
        suggestion_offer(&suggestion, node->items[i].name);
    node_refuse(node, error, "this entry of %s needs %s = \"...\"", node->name, head);
    return suggestion.best && error_append(error, ", not \"%s\"", suggestion.best);
}

const char *game_usual_name(const char *game, const char *file, struct pool *pool)
{
    if (strcmp(game, "python") != 0 || !file || !*file)
        return game;
    return pool_text(pool, strrchr(file, '/') ? strrchr(file, '/') + 1 : file);
}

/* An entry that sweeps files has none of its own. */
static const char *usual_name(const struct entry *entry, const struct spec *spec, struct pool *pool)
{
    const char *file = spec_get(spec, "file");
    const struct node *member =
        entry->node->kind == NODE_GROUP ? node_member(entry->node, "file") : NULL;
    if (!file && member && member->kind == NODE_TEXT && !strpbrk(member->text, "*?["))
        file = member->text;
    return entry->source.kind == ENGINE_GAME ? game_usual_name(entry->about->name, file, pool)
                                             : entry->about->name;
}

bool entry_read(struct entry *entry, struct pool *pool, const struct node *node,
                struct recipe_source source, struct error *error)
{
    *entry = (struct entry){.node = node, .source = source, .sweep = {.size = 1}};
    const char *head_name = reserved_names[source.kind][0];
    const struct node *head = node->kind == NODE_GROUP ? node_member(node, head_name) : node;
    if (!head)
        return refuse_headless(node, head_name, error);
    struct spec spec;
    if (!node_text(head, &entry->spec, error) || !spec_parse(&spec, pool, entry->spec, error))
        return node_locate(head, error);
    const struct registry_entry *found =
        registry_find(source.registry, source.kind, spec.name, error);
    if (!found)
        return node_locate(head, error);
    entry->about = found->about;
    entry->name = usual_name(entry, &spec, pool);
    return node->kind != NODE_GROUP || read_group(entry, pool, &spec, error);
}

/* Entries may share a name that they have by default, and one of them may spell it out. */
static bool check_name(const struct entry_list *list, int index, struct map *holders,
                       struct error *error)
{
    const struct entry *entry = &list->entries[index];
    int *holder = map_at(holders, hash_text(0, entry->name));
    const struct entry *other = *holder ? &list->entries[*holder - 1] : NULL;
    if (other && ((other->is_named && entry->is_named) || other->about != entry->about))
        return node_refuse(entry->node, error,
                           "the name \"%s\" is taken by the entry on line %d; give each its own",
                           entry->name, other->node->line);
    if (!other || entry->is_named)
        *holder = index + 1;
    return true;
}

bool entry_list_read(struct entry_list *list, struct pool *pool, const struct node *node,
                     struct recipe_source source, struct error *error)
{
    int count = node_length(node);
    *list =
        (struct entry_list){node, pool_alloc(pool, (size_t)count, sizeof *list->entries), count};
    if (count == 0)
        return node_refuse(node, error, "%s is empty; give it at least one entry", node->name);
    struct map holders = {0};
    bool done = true;
    for (int i = 0; done && i < count; i++) {
        done = entry_read(&list->entries[i], pool, node_item(node, i), source, error) &&
               check_name(list, i, &holders, error);
        list->size += list->entries[i].sweep.size;
    }
    map_free(&holders);
    return done;
}

static bool names_game(const struct override *override, const struct entry *game)
{
    return strcasecmp(override->game->text, game->about->name) == 0;
}

static bool names_entry(const struct override *override, const struct entry *game)
{
    return strcmp(override->game->text, game->name) == 0;
}

static bool check_override(const struct override *override, const struct entry_list *games,
                           FILE *notices, struct error *error)
{
    const char *name = override->game->text;
    struct suggestion suggestion = {.typed = name};
    for (const struct entry *game = games->entries; game < games->entries + games->count; game++)
        if (names_game(override, game) || names_entry(override, game))
            return true;
    if (registry_find(games->entries[0].source.registry, ENGINE_GAME, name, error)) {
        node_notice(override->game, notices, "per_game names %s, which is not among the games",
                    name);
        return true;
    }
    for (const struct entry *game = games->entries; game < games->entries + games->count; game++) {
        suggestion_offer(&suggestion, game->name);
        suggestion_offer(&suggestion, game->about->name);
    }
    node_refuse(override->game, error, "per_game names \"%s\", which is not among the games", name);
    return suggestion_append(&suggestion, "use a game, or the name of an entry of games", error);
}

bool entry_check_overrides(const struct entry *agent, const struct entry_list *games, FILE *notices,
                           struct error *error)
{
    for (int i = 0; i < agent->override_count; i++)
        if (!check_override(&agent->overrides[i], games, notices, error))
            return false;
    return true;
}

bool entry_has_override(const struct entry *agent, const struct entry *game)
{
    for (int i = 0; i < agent->override_count; i++)
        if (names_game(&agent->overrides[i], game) || names_entry(&agent->overrides[i], game))
            return true;
    return false;
}

static bool apply_overrides(const struct entry *agent, const struct entry *game,
                            bool (*applies)(const struct override *, const struct entry *),
                            struct spec *spec, struct error *error)
{
    for (int i = 0; game && i < agent->override_count; i++)
        if (applies(&agent->overrides[i], game) &&
            !sweep_apply(&agent->overrides[i].values, 0, spec, error))
            return false;
    return true;
}

static bool halve_budget(struct recipe *recipe, struct spec *spec, const struct entry *entry,
                         struct pool *pool, struct error *error)
{
    const struct param_value *budget = recipe_budget(recipe);
    char half[NUMBER_TEXT_SIZE];
    return !budget ||
           (spec_set(spec, budget->key, text_from_real(budget->number / 2, half), error) &&
            recipe_resolve(recipe, pool, entry->source, spec, error)) ||
           error_prefix(error, "a band on depth halves %s=%s, so make that even: ", budget->key,
                        budget->text);
}

const struct recipe *combination_resolve(struct combination combination, const struct entry *game,
                                         struct pool *pool, struct error *error)
{
    const struct entry *entry = combination.entry;
    struct recipe *recipe = pool_alloc(pool, 1, sizeof *recipe);
    struct pool scratch = {0};
    struct spec spec;
    /* The values for one entry come last, so that they win over those for its whole game. */
    bool done = spec_parse(&spec, &scratch, entry->spec, error) &&
                sweep_apply(&entry->sweep, combination.index, &spec, error) &&
                apply_overrides(entry, game, names_game, &spec, error) &&
                apply_overrides(entry, game, names_entry, &spec, error) &&
                recipe_resolve(recipe, pool, entry->source, &spec, error) &&
                (!combination.is_halved || halve_budget(recipe, &spec, entry, pool, error));
    pool_free(&scratch);
    if (!done)
        node_locate(entry->node, error);
    return done ? recipe : NULL;
}
