/* The steps of a game from a rule file. Each tries the compiled rules, and then the interpreter. */
#ifndef MARATHON_ENGINES_RULES_STEPS_H
#define MARATHON_ENGINES_RULES_STEPS_H

#include "engines/rules/compile/program.h"
#include "engines/rules/model/display.h"

struct rule_game {
    const struct model *model;
    const struct program *program;
    struct display display;
    const int32_t *start;
    int max_moves;
};

/* Compiles the model, and fills in the variant. */
bool rule_game_open(struct variant *variant, const struct model *model, struct error *error);

/* The rule file of a variant of `rules`; NULL for any other game. */
const struct input *rules_file_of(const struct variant *variant);

#endif
