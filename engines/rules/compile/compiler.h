/* Decides which fragments a game needs, and builds the tables that find them. A location is fixed
 * in a fragment only if the rules read its indices, so all pieces of a stack share their code. */
#ifndef MARATHON_ENGINES_RULES_COMPILE_COMPILER_H
#define MARATHON_ENGINES_RULES_COMPILE_COMPILER_H

#include "engines/rules/compile/draft.h"

struct compiler {
    const struct model *model;
    struct program *program;
    struct pool *pool;
    struct pool scratch;
    struct draft draft;
    int64_t effort; /* left, in nodes and instructions */
};

/* What a fragment is specialised for. */
struct request {
    const struct rule_node *node, *sequel; /* the second may be NULL */
    int player;
    int operands[MOVE_SLOTS]; /* an element and two locations */
    bool fixed[MOVE_SLOTS];   /* or else they are mere examples */
    bool is_listing;
};

/* Its code is NULL if it can only give RESULT_NO, and gives up at once if it took too much effort.
 */
struct fragment compiler_specialise(struct compiler *compiler, const struct request *request);

void compiler_add_listing(struct compiler *compiler);
void compiler_add_plays(struct compiler *compiler);

/* Whether `reads` holds a variable of one of the rule's patterns. */
bool rule_pattern_is_read(const struct model *model, const struct variable_set *reads,
                          const struct rule *rule, int role);

#endif
