/* The interpreter: the whole language, step for step. It plays what the compiler leaves to it, and
 * explains every failure. */
#ifndef MARATHON_ENGINES_RULES_INTERPRET_RUN_H
#define MARATHON_ENGINES_RULES_INTERPRET_RUN_H

#include "engines/rules/model/model.h"
#include "engines/rules/model/value.h"

/* Makes a move, without looking whether any is left. On failure, `cells` are half changed. */
bool interpret_move(const struct model *model, int32_t *cells, uint32_t move, struct error *error);

/* Whether this rule, tried on its own, allows the move. */
bool interpret_allows(const struct model *model, const int32_t *cells, const struct rule *rule,
                      uint32_t move);

/* The number of distinct moves, or -1 on failure. All that conditions change is forgotten. */
int interpret_listing(const struct model *model, const int32_t *cells, uint32_t *moves,
                      struct error *error);

/* All below is shared by interpret.c, evaluate.c, built_ins.c and sets.c. */

enum { RUN_ITEMS = 1024 };

struct item_store {
    struct value *items;
    int count, capacity;
};

/* One move, or one listing of moves. */
struct rule_run {
    const struct model *model;
    int32_t *cells;
    struct value *variables;
    struct item_store store;
    int fuel, depth;
    struct error *error;
};

/* These return false once the run has failed. */
bool run_fail(struct rule_run *run, const struct rule_node *node, const char *format, ...)
    PRINTF_LIKE(3);
bool run_evaluate(struct rule_run *run, const struct rule_node *node, struct value *out);
bool run_built_in(struct rule_run *run, const struct rule_node *node, struct value *out);
bool run_set_operator(struct rule_run *run, const struct rule_node *node, struct value *out);

/* Evaluates a child that must be of one kind. */
bool run_operand(struct rule_run *run, const struct rule_node *node, int child,
                 enum value_kind kind, struct value *out);

/* The string with this text. One that is no symbol, and too long for a value, is kept as
 * LONG_STRING and a hash, which is enough to compare it. */
#define LONG_STRING "a long string "
struct value run_string(const struct rule_run *run, const char *text);

/* The text of a string. */
const char *run_text(const struct rule_run *run, const struct value *value);

bool run_equal(struct rule_run *run, const struct value *a, const struct value *b);

/* If `value` is a set, copies its items to `store`. False if they do not fit. */
bool value_move_items(struct value *value, const struct value *items, struct item_store *store);

static inline struct value value_boolean(bool truth)
{
    return (struct value){VALUE_BOOLEAN, truth};
}

static inline bool value_is(const struct value *value, bool truth)
{
    return value->kind == VALUE_BOOLEAN && value->number == truth;
}

#endif
