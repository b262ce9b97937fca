#include "engines/catalog/plugin_tables.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

static bool check_name(const char *name, const char *what, struct error *error)
{
    if (name && islower((unsigned char)name[0]) &&
        !name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_")])
        return true;
    return error_set(error, "the name of a %s is \"%s\"; use lower-case letters, digits and _",
                     what, name ? name : "");
}

static bool check_default(const struct param *param, struct pool *pool, struct error *error)
{
    struct param_value value;
    if (param->type >= PARAM_TYPE_CHOICE) {
        if (!param->text || (param->type == PARAM_TYPE_CHOICE && !param->choices))
            return error_set(error, "has no default, or no choices");
        return param_read(param, NULL, pool, &value, error) ||
               error_prefix(error, "has a bad default: ");
    }
    double limit = param->type == PARAM_TYPE_INT ? INT_MAX : 0x1p62;
    if (param->type != PARAM_TYPE_REAL && (param->min < -limit - 1 || param->max > limit))
        return error_set(error, "has a range that its field cannot hold");
    return (param->number >= param->min && param->number <= param->max) ||
           error_set(error, "has the default %g, outside its range from %g to %g", param->number,
                     param->min, param->max);
}

static bool check_param(const struct about *about, const struct param *param, struct pool *pool,
                        struct error *error)
{
    static const size_t sizes[] = {
        sizeof(int), sizeof(int64_t), sizeof(double),           sizeof(bool),
        sizeof(int), sizeof(char *),  sizeof(struct text_list), sizeof(void *)};
    static const char *const reserved[] = {"name", "game", "algorithm", "together", "per_game"};
    for (int i = 0; i < COUNT_OF(reserved); i++)
        if (strcmp(param->name, reserved[i]) == 0)
            return error_set(error, "has a name that configs use themselves");
    for (const struct param *earlier = about->params; earlier < param; earlier++)
        if (strcmp(earlier->name, param->name) == 0)
            return error_set(error, "is declared twice");
    if ((unsigned)param->type >= COUNT_OF(sizes))
        return error_set(error, "has an unknown type");
    if (param->offset + sizes[param->type] > about->options_size)
        return error_set(error, "lies outside the options; check its type, and use ABOUT_PARAMS");
    if (!param->help)
        return error_set(error, "has no line of help");
    return check_default(param, pool, error);
}

static bool check_declarations(const struct about *about, struct pool *pool, struct error *error)
{
    for (const struct param *param = about->params; param < about->params + about->param_count;
         param++) {
        if (!check_name(param->name, "parameter", error))
            return false;
        if (!check_param(about, param, pool, error))
            return error_prefix(error, "the parameter %s ", param->name);
    }
    for (int i = 0; i < about->measure_count; i++) {
        if (!check_name(about->measures[i].name, "measure", error))
            return false;
        for (int earlier = 0; earlier < i; earlier++)
            if (strcmp(about->measures[earlier].name, about->measures[i].name) == 0)
                return error_set(error, "the measure %s is declared twice",
                                 about->measures[i].name);
    }
    return true;
}

struct registration {
    struct registry *registry;
    struct plugin_sizes sizes;
    struct error *error;
};

/* Copies an array of shorter structs. What they lack is zero. */
static void *widen(struct pool *pool, const void *items, int count, size_t their_size,
                   size_t our_size)
{
    char *copy = pool_alloc(pool, (size_t)count, our_size);
    for (int i = 0; i < count; i++)
        memcpy(copy + i * our_size, (const char *)items + i * their_size, their_size);
    return copy;
}

static bool take_arrays(const struct registration *registration, struct about *about)
{
    struct pool *pool = &registration->registry->pool;
    if (!about->help || about->revision < 1)
        return error_set(registration->error, "it needs a line of help, and a revision from 1");
    if ((unsigned)about->param_count > (about->params ? SPEC_MAX_SETTINGS : 0))
        return error_set(registration->error, "param_count is %d; it must count params, up to %d",
                         about->param_count, SPEC_MAX_SETTINGS);
    if ((unsigned)about->measure_count > (about->measures ? MAX_OWN_MEASURES : 0))
        return error_set(registration->error,
                         "measure_count is %d; it must count measures, up to %d",
                         about->measure_count, MAX_OWN_MEASURES);
    about->params = widen(pool, about->params, about->param_count, registration->sizes.param,
                          sizeof *about->params);
    about->measures = widen(pool, about->measures, about->measure_count,
                            registration->sizes.measure, sizeof *about->measures);
    return check_declarations(about, pool, registration->error);
}

/* Copies a struct game or a struct algorithm to the zeroed one that `about` begins. */
static bool take_table(const struct registration *registration, enum engine_kind kind,
                       const void *table, struct about *about)
{
    const char *what = kind == ENGINE_GAME ? "game" : "algorithm";
    size_t size = kind == ENGINE_GAME ? registration->sizes.game : registration->sizes.algorithm;
    if (!table)
        return error_set(registration->error, "its list of %ss holds NULL", what);
    memcpy(about, table, registration->sizes.about);
    memcpy((char *)about + sizeof *about, (const char *)table + registration->sizes.about,
           size - registration->sizes.about);
    return check_name(about->name, what, registration->error) &&
           (take_arrays(registration, about) ||
            error_prefix(registration->error, "the %s %s: ", what, about->name));
}

/* A game sets its steps when a variant opens, so that is where they are checked. */
struct guarded_game {
    struct game game;
    bool (*open)(struct variant *variant, struct error *error);
};

static const char *missing_part(const struct variant *variant)
{
    const struct game_steps *steps = &variant->steps;
    const struct {
        const char *name;
        bool present;
    } parts[] = {
        {"steps.start", steps->start},
        {"steps.player", steps->player},
        {"steps.legal", steps->legal},
        {"steps.apply", steps->apply},
        {"steps.outcome", steps->outcome || variant->more},
        {"steps.hash", steps->hash},
        {"steps.print", steps->print},
        {"steps.move_text", steps->move_text},
        {"steps.measure", steps->measure || variant->game->about.measure_count == 0},
        {"state_size", variant->state_size > 0},
        {"max_moves", variant->max_moves > 0},
        {"players to a number from 1 to 8", variant->players >= 1 && variant->players <= MAX_SEATS},
    };
    for (int i = 0; i < COUNT_OF(parts); i++)
        if (!parts[i].present)
            return parts[i].name;
    return NULL;
}

static bool guarded_open(struct variant *variant, struct error *error)
{
    error_set(error, "the plugin's open failed without saying why; return error_set(...) there");
    if (!((const struct guarded_game *)variant->game)->open(variant, error))
        return false;
    const char *missing = missing_part(variant);
    if (missing && variant->game->close)
        variant->game->close(variant);
    return !missing || error_set(error, "the plugin's open must set %s", missing);
}

static const struct about *take_game(const struct registration *registration,
                                     const struct game *table)
{
    struct guarded_game *copy = pool_alloc(&registration->registry->pool, 1, sizeof *copy);
    if (!take_table(registration, ENGINE_GAME, table, &copy->game.about))
        return NULL;
    copy->open = copy->game.open;
    copy->game.open = guarded_open;
    if (copy->open)
        return &copy->game.about;
    error_set(registration->error, "the game %s has no open", copy->game.about.name);
    return NULL;
}

static const struct about *take_algorithm(const struct registration *registration,
                                          const struct algorithm *table)
{
    struct algorithm *copy = pool_alloc(&registration->registry->pool, 1, sizeof *copy);
    if (!take_table(registration, ENGINE_ALGORITHM, table, &copy->about))
        return NULL;
    if (copy->open && copy->choose && (copy->measure || copy->about.measure_count == 0))
        return &copy->about;
    const char *missing = copy->choose ? "measure" : "choose";
    error_set(registration->error, "the algorithm %s has no %s", copy->about.name,
              copy->open ? missing : "open");
    return NULL;
}

static bool check_version(const struct marathon_plugin *plugin, struct error *error)
{
    static const struct plugin_sizes ours = PLUGIN_SIZES;
    if (plugin->abi != MARATHON_PLUGIN_ABI)
        return error_set(error,
                         "it is for plugin ABI version %u, and Marathon " MARATHON_VERSION
                         " has version %d; build it again with this release's header",
                         (unsigned)plugin->abi, MARATHON_PLUGIN_ABI);
    struct plugin_sizes theirs = plugin->sizes;
    if (!plugin->release || theirs.about == 0 || theirs.game < theirs.about ||
        theirs.algorithm < theirs.about)
        return error_set(error, "its entry is incomplete; define it with MARATHON_PLUGIN(...)");
    if (theirs.entry > ours.entry || theirs.about > ours.about || theirs.param > ours.param ||
        theirs.measure > ours.measure || theirs.game - theirs.about > ours.game - ours.about ||
        theirs.algorithm - theirs.about > ours.algorithm - ours.about ||
        theirs.variant > ours.variant || theirs.agent > ours.agent || theirs.turn > ours.turn ||
        theirs.choice > ours.choice)
        return error_set(error,
                         "it was built for Marathon %s, whose tables are longer than those of "
                         "this version, " MARATHON_VERSION
                         "; upgrade, or build it again with this release's header",
                         plugin->release);
    return true;
}

static bool add_all(const struct registration *registration, const struct marathon_plugin *plugin,
                    const char *origin)
{
    if (plugin->game_count <= 0 && plugin->algorithm_count <= 0)
        return error_set(registration->error, "it lists no game and no algorithm");
    for (int i = 0; i < plugin->game_count; i++) {
        struct registry_entry entry = {take_game(registration, plugin->games[i]), origin};
        if (!entry.about ||
            !registry_add(registration->registry, ENGINE_GAME, entry, registration->error))
            return false;
    }
    for (int i = 0; i < plugin->algorithm_count; i++) {
        struct registry_entry entry = {take_algorithm(registration, plugin->algorithms[i]), origin};
        if (!entry.about ||
            !registry_add(registration->registry, ENGINE_ALGORITHM, entry, registration->error))
            return false;
    }
    return true;
}

bool plugin_register(struct registry *registry, const struct marathon_plugin *plugin,
                     const char *origin, struct error *error)
{
    if (!check_version(plugin, error))
        return false;
    int counts[2];
    memcpy(counts, registry->counts, sizeof counts);
    if (add_all(&(struct registration){registry, plugin->sizes, error}, plugin, origin))
        return true;
    memcpy(registry->counts, counts, sizeof counts);
    return false;
}
