#include "tourney/config/judging.h"

#include "base/rng.h"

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

bool judging_read_adjudicate(struct config *config, const struct node *node, struct error *error)
{
    static const char *const names[] = {"resign", "draw", NULL};
    struct adjudication *rules = &config->settings.adjudication;
    return node_check_group(node, names, error) &&
           read_resign(rules, node_member(node, "resign"), error) &&
           read_draw(rules, node_member(node, "draw"), error);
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
