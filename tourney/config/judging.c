#include "tourney/config/judging.h"

#include "base/file.h"
#include "base/rng.h"
#include "base/text.h"
#include "engines/games/chess/tablebases.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_MOVES = 10000, LARGEST_SCORE = 1000000, MOST_REFEREE_PLAYOUTS = 1000000 };

static bool read_rule(const struct node *rule, const char *const *names, int *moves, int *score,
                      struct error *error)
{
    if (!node_check_group(rule, names, error))
        return false;
    if (!node_member(rule, "moves") || !node_member(rule, "score"))
        return node_refuse(rule, error, "%s needs both moves and score", rule->name);
    return node_int(node_member(rule, "moves"), 1, MOST_MOVES, moves, error) &&
           node_int(node_member(rule, "score"), 0, LARGEST_SCORE, score, error);
}

static bool read_resign(struct adjudication *rules, const struct node *node, struct error *error)
{
    static const char *const names[] = {"moves", "score", "twosided", NULL};
    return !node || (read_rule(node, names, &rules->resign.moves, &rules->resign.score, error) &&
                     node_bool(node_member(node, "twosided"), &rules->resign.two_sided, error));
}

static bool read_draw(struct adjudication *rules, const struct node *node, struct error *error)
{
    static const char *const names[] = {"after", "moves", "score", NULL};
    return !node ||
           (read_rule(node, names, &rules->draw.moves, &rules->draw.score, error) &&
            node_int(node_member(node, "after"), 0, MOST_MOVES, &rules->draw.after, error));
}

/* Appends each folder of a text that has colons between them. */
static void add_folders(struct config *config, const char *text, struct bytes *folders)
{
    char *rest = pool_text(&config->pool, text);
    for (const char *name; (name = strsep(&rest, ":"));) {
        char *joined = path_join(config->folder, name), *absolute = path_absolute(joined);
        if (*name)
            bytes_printf(folders, "%s%s", folders->size ? ":" : "", absolute);
        free(joined);
        free(absolute);
    }
}

static bool read_tablebases(struct config *config, const struct node *group, struct error *error)
{
    enum { MOST_PIECES = 7 };
    const struct node *node = node_member(group, "tablebases");
    const struct node *pieces = node_member(group, "pieces");
    struct settings *settings = &config->settings;
    const char *text = NULL;
    if (!node)
        return !pieces || node_refuse(pieces, error, "pieces needs tablebases = \"FOLDER\";");
    settings->tablebases.pieces = MOST_PIECES;
    if (!node_text(node, &text, error) ||
        !node_int(pieces, 3, MOST_PIECES, &settings->tablebases.pieces, error))
        return false;
    struct bytes joined = {0};
    add_folders(config, text, &joined);
    char *folders = settings->tablebases.folders;
    size_t size = joined.size;
    snprintf(folders, sizeof settings->tablebases.folders, "%s", bytes_text(&joined));
    bytes_free(&joined);
    if (text_valid_prefix(folders, strlen(folders)) < size)
        return node_refuse(node, error,
                           "the paths of tablebases must be UTF-8, and under %zu bytes",
                           sizeof settings->tablebases.folders);
    return tablebases_identify(folders, settings->tablebases.pieces, &settings->tablebases.identity,
                               error) ||
           node_locate(node, error);
}

bool judging_read_adjudicate(struct config *config, const struct node *node, struct error *error)
{
    static const char *const names[] = {"resign", "draw", "tablebases", "pieces", NULL};
    struct adjudication *rules = &config->settings.adjudication;
    return node_check_group(node, names, error) &&
           read_resign(rules, node_member(node, "resign"), error) &&
           read_draw(rules, node_member(node, "draw"), error) &&
           read_tablebases(config, node, error);
}

static bool read_referee_agent(struct config *config, const struct node *node, struct error *error)
{
    struct referee *referee = &config->settings.referee;
    struct recipe_source source = {config->registry, ENGINE_ALGORITHM, config->folder};
    struct entry entry;
    if (!entry_read(&entry, &config->pool, node, source, error))
        return false;
    if (entry.sweep.size > 1 || entry.override_count)
        return node_refuse(node, error, "the referee is one agent; give each parameter one value");
    const struct recipe *recipe =
        combination_resolve((struct combination){&entry, 0}, NULL, &config->pool, error);
    if (!recipe)
        return false;
    if (strlen(recipe->pinned) >= sizeof referee->agent)
        return node_refuse(node, error, "the referee's settings and paths take over %zu bytes",
                           sizeof referee->agent - 1);
    memcpy(referee->agent, recipe->pinned, strlen(recipe->pinned) + 1);
    referee->agent_key = (int64_t)(hash_text((uint64_t)recipe->revision, recipe->identity) >> 11);
    return true;
}

bool judging_read_referee(struct config *config, const struct node *node, struct error *error)
{
    static const char *const names[] = {"playouts", "margin", "clarity", "agent", NULL};
    struct referee *referee = &config->settings.referee;
    if (!node_check_group(node, names, error))
        return false;
    const struct node *agent = node_member(node, "agent");
    return node_int(node_member(node, "playouts"), 1, MOST_REFEREE_PLAYOUTS, &referee->playouts,
                    error) &&
           node_real(node_member(node, "margin"), 0, 1, &referee->margin, error) &&
           node_bool(node_member(node, "clarity"), &referee->clarity, error) &&
           (!agent || read_referee_agent(config, agent, error));
}
