#include "tourney/config/config.h"

#include "base/file.h"
#include "engines/catalog/plugin_loader.h"
#include "tourney/config/judging.h"
#include "tourney/config/stop_rule.h"
#include "tourney/config/tune.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MOST_PLIES = 1000000 };

static bool read_name(struct config *config, const struct node *node, struct error *error)
{
    return node_text(node, &config->name, error);
}

static bool read_seed(struct config *config, const struct node *node, struct error *error)
{
    return node_integer(node, 0, INT64_MAX, &config->settings.seed, error);
}

static bool read_trials(struct config *config, const struct node *node, struct error *error)
{
    if (!node_integer(node, 1, MAX_TRIALS, &config->asked_trials, error))
        return false;
    config->settings.trials = config->asked_trials + config->asked_trials % 2;
    return true;
}

static bool read_max_plies(struct config *config, const struct node *node, struct error *error)
{
    return node_int(node, 1, MOST_PLIES, &config->settings.max_plies, error);
}

static bool read_opening_plies(struct config *config, const struct node *node, struct error *error)
{
    struct settings *settings = &config->settings;
    return node_int(node, 0, MOST_PLIES, &settings->opening_plies, error) &&
           (settings->opening_plies < settings->max_plies ||
            node_refuse(node, error, "opening_plies must be below max_plies, which is %d",
                        settings->max_plies));
}

static bool read_openings(struct config *config, const struct node *node, struct error *error)
{
    const char *path = NULL;
    if (!node_text(node, &path, error))
        return false;
    const struct input *input = inputs_load(&config->registry->inputs, config->folder, path, error);
    if (!input)
        return node_locate(node, error);
    memcpy(config->settings.openings, input->sha256, SHA256_TEXT_SIZE);
    return true;
}

static bool read_book(struct config *config, const struct node *node, struct error *error)
{
    static const char *const names[] = {"order", "plies", NULL};
    static const char *const orders[] = {"sequential", "random", NULL};
    struct settings *settings = &config->settings;
    int order = 0;
    if (!*settings->openings || node->kind == NODE_TEXT)
        return node_refuse(node, error,
                           "book is a group that says how to use a file; name that with "
                           "openings = \"FILE\";");
    if (!node_check_group(node, names, error) ||
        !node_choice(node_member(node, "order"), orders, &order, error))
        return false;
    settings->book.is_random = order == 1;
    return node_int(node_member(node, "plies"), 1, MOST_PLIES, &settings->book.plies, error);
}

static bool read_stop(struct config *config, const struct node *node, struct error *error)
{
    if (!stop_rule_read(&config->settings.stop, node, error))
        return false;
    return config_node(config, "trials") ||
           node_refuse(node, error, "stop needs trials, the most that a match may take");
}

static bool read_design(struct config *config, const struct node *node, struct error *error)
{
    if (config_node(config, "stop"))
        return node_refuse(node, error, "design and stop both end matches; keep one of them");
    if (!config_node(config, "trials"))
        node_notice(node, config->notices,
                    "a match ends after %" PRId64 " trials at most, and few are shown to be inside "
                    "so soon; set trials = 5000, say",
                    config->settings.trials);
    config->settings.measured = MEASURED_ALL;
    config->pairing.kind = PAIRING_SELF_PLAY;
    return stop_rule_read_design(&config->settings.stop, node, error);
}

static bool read_measured(struct config *config, const struct node *node, struct error *error)
{
    if (node->kind == NODE_TEXT && strcasecmp(node->text, "all") == 0) {
        config->settings.measured = MEASURED_ALL;
        return true;
    }
    return node_integer(node, 0, MAX_TRIALS, &config->settings.measured, error) ||
           node_expected(node, "a number of trials, or \"all\"", error);
}

static bool read_clock_text(struct config *config, const struct node *node, const char **out,
                            struct error *error)
{
    if (!node_is_scalar(node))
        return node_refuse(node, error, "%s takes one value here; sweep it in an agent's entry",
                           node->name);
    *out = node->text;
    return agent_clock_check(config->clock, error) || node_locate(node, error);
}

static bool read_clock(struct config *config, const struct node *node, struct error *error)
{
    return read_clock_text(config, node, &config->clock.clock, error);
}

static bool read_clock_margin(struct config *config, const struct node *node, struct error *error)
{
    return read_clock_text(config, node, &config->clock.margin, error);
}

static bool read_pin(struct config *config, const struct node *node, struct error *error)
{
    return node_bool(node, &config->settings.pins_cores, error);
}

static bool read_keep(struct config *config, const struct node *node, struct error *error)
{
    static const char *const choices[] = {[KEEP_SUMMARY] = "summary",
                                          [KEEP_TRIALS] = "trials",
                                          [KEEP_MOVES] = "moves",
                                          [KEEP_SEARCH] = "search",
                                          NULL};
    int keep = 0;
    if (!node_choice(node, choices, &keep, error))
        return false;
    config->settings.keep = (enum keep)keep;
    return true;
}

static bool read_plugins(struct config *config, const struct node *node, struct error *error)
{
    for (int i = 0; i < node_length(node); i++) {
        const char *name = NULL;
        if (!node_text(node_item(node, i), &name, error))
            return false;
        char *path = path_join(config->folder, name);
        bool loaded = plugin_load(config->registry, (struct plugin_file){.path = path}, error);
        free(path);
        if (!loaded)
            return node_locate(node_item(node, i), error);
    }
    return true;
}

static bool read_games(struct config *config, const struct node *node, struct error *error)
{
    struct recipe_source source = {config->registry, ENGINE_GAME, config->folder};
    return entry_list_read(&config->games, &config->pool, node, source, error);
}

static bool read_agents(struct config *config, const struct node *node, struct error *error)
{
    struct recipe_source source = {config->registry, ENGINE_ALGORITHM, config->folder,
                                   config->clock};
    if (!entry_list_read(&config->agents, &config->pool, node, source, error))
        return false;
    for (int i = 0; i < config->agents.count; i++)
        if (!entry_check_overrides(&config->agents.entries[i], &config->games, config->notices,
                                   error))
            return false;
    return true;
}

static bool read_pairing(struct config *config, const struct node *node, struct error *error)
{
    return pairing_read(&config->pairing, node, error);
}

static bool read_same(struct config *config, const struct node *node, struct error *error)
{
    return pairing_read_same(&config->pairing, node, error);
}

/* The plan finds the agent, once it has their labels. */
static bool read_anchor(struct config *config, const struct node *node, struct error *error)
{
    (void)config;
    const char *name = NULL;
    return node_text(node, &name, error);
}

/* They are read in this order, so each may rely on those above it. */
static const struct top_setting {
    const char *name;
    bool (*read)(struct config *config, const struct node *node, struct error *error);
    const char *required_like; /* an example, if it must be given */
} top_settings[] = {
    {"name", read_name},
    {"seed", read_seed},
    {"trials", read_trials},
    {"max_plies", read_max_plies},
    {"opening_plies", read_opening_plies},
    {"openings", read_openings},
    {"book", read_book},
    {"stop", read_stop},
    {"design", read_design},
    {"measured", read_measured},
    {"keep", read_keep},
    {"plugins", read_plugins},
    {"referee", judging_read_referee},
    {"adjudicate", judging_read_adjudicate},
    {"clock", read_clock},
    {"clock_margin", read_clock_margin},
    {"pin", read_pin},
    {"games", read_games, "( \"connect4\" )"},
    {"agents", read_agents, "( \"uct\", \"random\" )"},
    {"pairing", read_pairing},
    {"same", read_same},
    {"anchor", read_anchor},
    {"tune", tune_read},
};

static bool read_settings(struct config *config, struct error *error)
{
    const char *names[COUNT_OF(top_settings) + 1] = {NULL};
    for (int i = 0; i < COUNT_OF(top_settings); i++)
        names[i] = top_settings[i].name;
    if (!node_check_group(&config->document.root, names, error))
        return false;
    for (int i = 0; i < COUNT_OF(top_settings); i++) {
        const struct top_setting *setting = &top_settings[i];
        const struct node *node = config_node(config, setting->name);
        if (node && !setting->read(config, node, error))
            return false;
        if (!node && setting->required_like)
            return node_refuse(&config->document.root, error,
                               "the config has no %s; add a line like %s = %s;", setting->name,
                               setting->name, setting->required_like);
    }
    return true;
}

bool config_open(struct config *config, struct registry *registry, FILE *notices, const char *path,
                 struct error *error)
{
    *config =
        (struct config){.registry = registry, .notices = notices, .settings = settings_default()};
    char *folder = path_folder(path);
    char *stem = path_stem(path);
    config->folder = pool_text(&config->pool, folder);
    config->name = pool_span(&config->pool, stem, text_valid_prefix(stem, strlen(stem)));
    free(folder);
    free(stem);
    return document_read(&config->document, &config->pool, path, error) &&
           read_settings(config, error);
}

void config_close(struct config *config)
{
    pool_free(&config->pool);
}

bool config_has_tune(const char *path)
{
    struct config config = {0};
    struct error unused;
    bool has_tune = document_read(&config.document, &config.pool, path, &unused) &&
                    config_node(&config, "tune");
    config_close(&config);
    return has_tune;
}

const struct node *config_node(const struct config *config, const char *name)
{
    return node_member(&config->document.root, name);
}
