/* The keys of --rows, --columns and --where: a parameter, or one of the words variant, game, agent,
 * name, algorithm and opponent. "game.", "agent." or "opponent." before it says whose it is. */
#ifndef MARATHON_RESULTS_REPORT_KEYS_H
#define MARATHON_RESULTS_REPORT_KEYS_H

#include "results/analysis/duels.h"

enum key_owner { OWNER_VARIANT, OWNER_AGENT, OWNER_OPPONENT, OWNER_COUNT };

enum key_kind { KEY_LABEL, KEY_NAME, KEY_ENGINE, KEY_PARAMETER };

struct key {
    const char *text; /* as it was given */
    enum key_owner owner;
    bool owner_stated;
    enum key_kind kind;
    const char *parameter;
};

/* A bare parameter that both games and agents have is the game's. */
bool key_parse(struct key *key, const struct experiment *experiment, const char *text,
               struct error *error);

/* The variants or the agents. */
const struct listing *key_listings(const struct key *key, const struct experiment *experiment,
                                   int *count);

/* Its text is NULL if the listing has no such parameter. */
struct param_value key_value(const struct key *key, const struct listing *listing);

/* Whether that is its label, name or spec. */
bool listing_is_called(const struct listing *listing, const char *text);

/* Narrows a selection by conditions of the form KEY=VALUE, where KEY may also be status or verdict.
 * Values for one key are alternatives, and all keys must hold. Fails if no match is left. */
bool selection_filter(struct selection *selection, struct text_list conditions, struct pool *pool,
                      struct error *error);

#endif
