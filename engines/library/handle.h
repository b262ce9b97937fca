/* What the files of the library share. */
#ifndef MARATHON_ENGINES_LIBRARY_HANDLE_H
#define MARATHON_ENGINES_LIBRARY_HANDLE_H

#include "engines/catalog/recipe.h"
#include "engines/library/library.h"
#include "engines/play/encoding.h"
#include "engines/play/trial.h"

struct marathon_game {
    const struct variant *variant; /* NULL once it is closed */
    struct variant *owned;
    struct registry registry;
    struct trial trial; /* for its agents, its trap and its scratch memory */
    struct encoding encoding;
    struct rng rng;
    struct agent **agents;
    int agent_count;
    bool is_asking;
    char *text;
};

/* That of the last failure. */
struct error *library_error(void);

/* Notes a misuse. Returns -1. */
int library_refuse(const char *message);

bool library_is_open(const struct marathon_game *game);
bool library_is_interrupted(void);

/* Opened at first need. */
struct encoding *library_encoding(struct marathon_game *game);

/* The text of marathon_state_pieces, for a state of the core. */
const char *library_pieces(struct marathon_game *game, const void *state);

#endif
