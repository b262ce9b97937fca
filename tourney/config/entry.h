/* The entries of a config's `games` and `agents`. */
#ifndef MARATHON_TOURNEY_CONFIG_ENTRY_H
#define MARATHON_TOURNEY_CONFIG_ENTRY_H

#include "tourney/config/sweep.h"

/* An item of an agent's `per_game`. */
struct override {
    const struct node *game; /* the name of a game, or of an entry of `games` */
    struct sweep values;     /* one combination */
};

struct entry {
    const struct node *node;
    struct recipe_source source;
    const struct about *about;
    const char *name;
    bool is_named;    /* the name was given */
    const char *spec; /* as written, before the sweep's values */
    struct sweep sweep;
    struct override *overrides;
    int override_count;
};

struct entry_list {
    const struct node *node;
    struct entry *entries;
    int count;
    double size; /* the combinations of all its entries */
};

/* What reports call a game that is given no name: one in Python goes by its `file`, if not NULL. */
const char *game_usual_name(const char *game, const char *file, struct pool *pool);

/* Reads a spec string or a group. The entry lives in `pool`. */
bool entry_read(struct entry *entry, struct pool *pool, const struct node *node,
                struct recipe_source source, struct error *error);

/* Refuses an empty list, and two entries that were given one name. */
bool entry_list_read(struct entry_list *list, struct pool *pool, const struct node *node,
                     struct recipe_source source, struct error *error);

/* Refuses a `per_game` that names no game. One that names a game which is not played gets a notice.
 */
bool entry_check_overrides(const struct entry *agent, const struct entry_list *games, FILE *notices,
                           struct error *error);

/* Whether `per_game` changes the agent on the variants of `game`. */
bool entry_has_override(const struct entry *agent, const struct entry *game);

/* One combination of an entry. */
struct combination {
    const struct entry *entry;
    int64_t index;
    bool is_halved; /* an agent, with half its budget */
};

/* The recipe, in `pool`, with the values for `game` unless that is NULL. NULL on failure. */
const struct recipe *combination_resolve(struct combination combination, const struct entry *game,
                                         struct pool *pool, struct error *error);

#endif
