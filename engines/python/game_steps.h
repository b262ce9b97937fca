/* The table of a game in Python: the steps of engines/api/game.h, made of the contract's. */
#ifndef MARATHON_ENGINES_PYTHON_GAME_STEPS_H
#define MARATHON_ENGINES_PYTHON_GAME_STEPS_H

#include "engines/python/game_link.h"

/* The variant's `rules`. Its states begin with the game's own record. */
struct python_rules {
    struct game_link *link;
    size_t tail_offset;
    const char *const *ending_names, *const *move_kind_names;
};

/* Sets the variant's rules, steps and state size. */
void python_steps_fill(struct variant *variant, struct python_rules *rules, bool has_payoffs);

/* NULL for any other game. */
struct game_link *python_link_of(const struct variant *variant);

/* Drops what this thread has noted of their failures, before the rules are freed. */
void python_steps_forget(const struct python_rules *rules);

#endif
