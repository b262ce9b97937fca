/* --where */
#include "base/text.h"
#include "results/report/keys.h"

#include <string.h>
#include <strings.h>

enum topic { TOPIC_KEY, TOPIC_STATUS, TOPIC_VERDICT };

/* All the values that were given for one key. */
struct condition {
    enum topic topic;
    struct key key;
    const char **values;
    int value_count;
};

static bool is_wanted(const struct condition *condition, const char *text)
{
    for (int i = 0; i < condition->value_count; i++)
        if (strcmp(condition->values[i], text) == 0 ||
            (condition->key.kind != KEY_LABEL && strcasecmp(condition->values[i], text) == 0))
            return true;
    return false;
}

bool listing_is_called(const struct listing *listing, const char *text)
{
    return strcmp(listing->label, text) == 0 || strcmp(listing->name, text) == 0 ||
           strcmp(listing->recipe->spec, text) == 0;
}

static bool listing_passes(const struct condition *condition, const struct listing *listing)
{
    struct param_value value = key_value(&condition->key, listing);
    double number = 0;
    for (int i = 0; i < condition->value_count; i++)
        if ((text_to_real(condition->values[i], &number) && number == value.number) ||
            (condition->key.kind == KEY_LABEL && listing_is_called(listing, condition->values[i])))
            return true;
    return value.text && is_wanted(condition, value.text);
}

/* `found` is set once something has the value, rather than merely lacking another. */
static bool match_passes(const struct condition *condition, const struct experiment *experiment,
                         const struct match *match, bool *found)
{
    const struct key *key = &condition->key;
    bool passed = false;
    bool differed = false;
    if (condition->topic == TOPIC_STATUS) {
        passed = is_wanted(condition, match_status_name(match_status(experiment, match)));
    } else if (condition->topic == TOPIC_VERDICT) {
        passed = is_wanted(condition, verdict_name(match->progress.judgement.verdict));
    } else if (key->owner == OWNER_VARIANT) {
        passed = listing_passes(condition, &experiment->variants[match->variant]);
    } else {
        for (int seat = 0; seat < match->seats; seat++) {
            const struct listing *agent = &experiment->agents[match->agents[seat]];
            if (listing_passes(condition, agent))
                passed = true;
            else if (key_value(key, agent).text)
                differed = true;
        }
    }
    *found |= passed;
    /* A bare parameter of agents picks the tournament at that value: nobody has another. */
    bool for_all = key->kind == KEY_PARAMETER && key->owner == OWNER_AGENT && !key->owner_stated;
    return for_all ? !differed : passed;
}

static bool refuse_value(const struct condition *condition, const struct experiment *experiment,
                         struct error *error)
{
    enum { MOST_SHOWN = 8 };
    error_set(error, "no match has %s=%s", condition->key.text, condition->values[0]);
    const char *shown[MOST_SHOWN];
    int shown_count = 0;
    int count = 0;
    const struct listing *listings = key_listings(&condition->key, experiment, &count);
    for (int row = 0; row < count && condition->topic == TOPIC_KEY; row++) {
        const char *text = key_value(&condition->key, &listings[row]).text;
        for (int i = 0; text && i < shown_count; i++)
            text = strcmp(shown[i], text) == 0 ? NULL : text;
        if (text && shown_count == MOST_SHOWN)
            return error_append(error, " and more");
        if (text) {
            error_append(error, "%s\"%s\"", shown_count ? ", " : "; this file has ", text);
            shown[shown_count++] = text;
        }
    }
    return false;
}

/* False if no match has the value. */
static bool apply(const struct condition *condition, struct selection *selection, struct pool *pool)
{
    int *rows = pool_alloc(pool, (size_t)selection->count, sizeof *rows);
    int count = 0;
    bool found = false;
    for (int i = 0; i < selection->count; i++)
        if (match_passes(condition, selection->experiment, selection_match(selection, i), &found))
            rows[count++] = selection->rows[i];
    selection->rows = rows;
    selection->count = count;
    return found;
}

static bool add_condition(struct condition *conditions, int *count, const char *text,
                          const struct experiment *experiment, struct pool *pool,
                          struct error *error)
{
    size_t length = strcspn(text, "=");
    if (length == 0 || !text[length])
        return error_set(error, "--where takes KEY=VALUE, as in width=7, not \"%s\"", text);
    const char *name = pool_span(pool, text, length);
    struct condition *condition = conditions;
    while (condition < conditions + *count && strcasecmp(condition->key.text, name) != 0)
        condition++;
    *count += condition == conditions + *count;
    condition->values[condition->value_count++] = text + length + 1;
    condition->topic = strcasecmp(name, "status") == 0    ? TOPIC_STATUS
                       : strcasecmp(name, "verdict") == 0 ? TOPIC_VERDICT
                                                          : TOPIC_KEY;
    condition->key = (struct key){.text = name, .kind = KEY_NAME};
    return condition->topic != TOPIC_KEY || key_parse(&condition->key, experiment, name, error);
}

bool selection_filter(struct selection *selection, struct text_list conditions, struct pool *pool,
                      struct error *error)
{
    const struct experiment *experiment = selection->experiment;
    struct condition *parsed = pool_alloc(pool, (size_t)conditions.count, sizeof *parsed);
    int count = 0;
    for (int i = 0; i < conditions.count; i++) {
        parsed[i].values = pool_alloc(pool, (size_t)conditions.count, sizeof *parsed[i].values);
        if (!add_condition(parsed, &count, conditions.items[i], experiment, pool, error))
            return false;
    }
    struct selection whole = *selection;
    for (int i = 0; i < count; i++) {
        struct selection alone = whole;
        if (!apply(&parsed[i], &alone, pool))
            return refuse_value(&parsed[i], experiment, error);
        apply(&parsed[i], selection, pool);
    }
    return count == 0 || selection->count > 0 ||
           error_set(error, "no match meets all the conditions of --where; a bare parameter must "
                            "hold for both agents, and agent.KEY=VALUE for either");
}
