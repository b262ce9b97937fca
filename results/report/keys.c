#include "results/report/keys.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

static const struct word {
    const char *text;
    enum key_owner owner;
    enum key_kind kind;
} words[] = {
    {"variant", OWNER_VARIANT, KEY_LABEL},  {"game", OWNER_VARIANT, KEY_ENGINE},
    {"agent", OWNER_AGENT, KEY_LABEL},      {"name", OWNER_AGENT, KEY_NAME},
    {"algorithm", OWNER_AGENT, KEY_ENGINE}, {"opponent", OWNER_OPPONENT, KEY_LABEL},
};

const struct listing *key_listings(const struct key *key, const struct experiment *experiment,
                                   int *count)
{
    *count = key->owner == OWNER_VARIANT ? experiment->variant_count : experiment->agent_count;
    return key->owner == OWNER_VARIANT ? experiment->variants : experiment->agents;
}

static const char *take_owner(struct key *key)
{
    static const char *const prefixes[] = {"game.", "agent.", "opponent."};
    for (int owner = 0; owner < OWNER_COUNT; owner++) {
        size_t length = strlen(prefixes[owner]);
        if (strncasecmp(key->text, prefixes[owner], length) == 0) {
            key->owner = (enum key_owner)owner;
            key->owner_stated = true;
            return key->text + length;
        }
    }
    return key->text;
}

static bool find_parameter(struct key *key, const struct experiment *experiment,
                           struct suggestion *suggestion)
{
    enum { MOST_OFFERING = 1000 };
    int count = 0;
    const struct listing *listings = key_listings(key, experiment, &count);
    for (int row = 0; row < count; row++) {
        const struct recipe *recipe = listings[row].recipe;
        for (int i = 0; i < recipe->value_count; i++) {
            if (strcasecmp(recipe->values[i].key, suggestion->typed) == 0) {
                key->parameter = recipe->values[i].key;
                return true;
            }
            if (row < MOST_OFFERING)
                suggestion_offer(suggestion, recipe->values[i].key);
        }
    }
    return false;
}

bool key_parse(struct key *key, const struct experiment *experiment, const char *text,
               struct error *error)
{
    *key = (struct key){.text = text, .kind = KEY_PARAMETER};
    struct suggestion suggestion = {.typed = take_owner(key)};
    for (int i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(words[i].text, suggestion.typed) == 0) {
            key->kind = words[i].kind;
            key->owner = key->owner_stated ? key->owner : words[i].owner;
            return true;
        }
        suggestion_offer(&suggestion, words[i].text);
    }
    if (find_parameter(key, experiment, &suggestion))
        return true;
    if (!key->owner_stated) {
        key->owner = OWNER_AGENT;
        if (find_parameter(key, experiment, &suggestion))
            return true;
    }
    const char *owners = !key->owner_stated            ? "game or agent"
                         : key->owner == OWNER_VARIANT ? "game"
                                                       : "agent";
    error_set(error, "no %s in this file has a parameter \"%s\"", owners, suggestion.typed);
    return suggestion_append(
        &suggestion, "a key is a parameter, variant, game, agent, name, algorithm or opponent",
        error);
}

struct param_value key_value(const struct key *key, const struct listing *listing)
{
    const char *texts[] = {listing->label, listing->name, listing->recipe->name, NULL};
    const struct param_value *value =
        key->kind == KEY_PARAMETER ? recipe_value(listing->recipe, key->parameter) : NULL;
    return value ? *value : (struct param_value){.text = texts[key->kind], .number = NAN};
}
