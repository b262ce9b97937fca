/* A fragment in the making: evaluates expressions as far as their operands are known, and writes
 * instructions for the rest. Each register is written once on any path. Shared by draft.c,
 * specialise.c, specialise_state.c and polish.c, for the compiler. */
#ifndef MARATHON_ENGINES_RULES_COMPILE_DRAFT_H
#define MARATHON_ENGINES_RULES_COMPILE_DRAFT_H

#include "engines/rules/compile/program.h"
#include "engines/rules/model/value.h"

/* Besides the kinds of value: a variable as an earlier move left it, and a value whose kind depends
 * on the path. */
enum { KIND_EARLIER = VALUE_UNSET, KIND_MIXED = VALUE_SET + 1 };

/* What is known of a value. If the bounds are equal it is fixed, and has no slot. */
struct known {
    int kind;
    int slot;
    int32_t low, high;
};

/* A place that jumps lead to. A zeroed one has none yet. */
struct label {
    struct edge *edges;
    bool ends; /* the fragment, with `result`; such a label is never placed */
    enum result result;
};

/* Where to go on after an expression, by its value. */
struct exits {
    struct label *yes, *no, *other;
};

struct draft {
    const struct model *model;
    bool is_listing;          /* so nothing may change */
    bool is_listed;           /* the move is known to match a rule */
    int examples[MOVE_SLOTS]; /* symbols that match the same patterns as the move's own */

    bool alive; /* some path leads to the next instruction */
    struct known *variables;
    bool shares_variables; /* with an edge, so they are copied before a change */
    int depth;
    int64_t effort; /* left; the draft is void once this is negative */
    struct label ends[RESULT_COUNT];

    struct instruction *code; /* jumps hold a position, or -1 - result */
    int length, capacity;
    int slot_count;
    struct pool scratch;
};

struct fragment {
    const struct instruction *code;
    int length, slot_count;
    bool may_hold, may_give_up, reads_element;
};

static inline struct known known_fixed(int kind, int32_t number)
{
    return (struct known){kind, SLOT_NONE, number, number};
}

static inline bool known_is_fixed(struct known known)
{
    return known.low == known.high;
}

/* Begins a fragment. `draft` starts zeroed but for its model, and can be used again and again. */
void draft_start(struct draft *draft, int player, int64_t effort);
void draft_free(struct draft *draft);

/* Removes dead code, fuses instructions, and gives the result in `pool`. */
struct fragment draft_polish(struct draft *draft, struct pool *pool);

/* Specialises an expression. Every path leaves through an exit. */
void draft_follow(struct draft *draft, const struct rule_node *node, struct exits exits);

/* Specialises a child that must be of one kind. */
struct known draft_operand(struct draft *draft, const struct rule_node *node, int child, int kind);

/* Specialises a function that reads or changes the state. */
void draft_follow_built_in(struct draft *draft, const struct rule_node *node, struct exits exits);

/* All below writes nothing while the draft is not alive. */

void draft_emit(struct draft *draft, struct instruction instruction);

/* Gives the instruction a new register, unless the bounds of `result` make it needless. */
struct known draft_compute(struct draft *draft, struct instruction instruction,
                           struct known result);

/* A slot that holds the value. */
int draft_slot(struct draft *draft, struct known value);

struct known draft_calculate(struct draft *draft, enum rule_node_kind kind, struct known a,
                             struct known b);
struct known draft_look_up(struct draft *draft, int table, int kind, struct known index);

/* Read and write cell `base + index`. `result` gives the kind and bounds of what is read. */
struct known draft_load(struct draft *draft, int base, struct known index, struct known result);
void draft_store(struct draft *draft, int base, struct known index, struct known value);

struct known draft_read(struct draft *draft, int variable);
void draft_assign(struct draft *draft, int variable, struct known value);

/* Ends the path with a jump that carries a value. */
void draft_jump(struct draft *draft, struct label *label, struct known value);
void draft_go(struct draft *draft, struct label *label);
void draft_give_up(struct draft *draft);

/* Ends the path at the exit for this value. */
void draft_deliver(struct draft *draft, struct known value, struct exits exits);

/* Ends the path with a branch on OP_EQUAL or OP_LESS. */
void draft_branch(struct draft *draft, enum op op, struct known a, struct known b,
                  struct exits exits);

/* Gives up unless the test has this result. */
void draft_require(struct draft *draft, enum op op, struct known a, struct known b, bool result);

/* Goes on where the jumps to `label` meet, and returns the value that they carry. */
struct known draft_place(struct draft *draft, struct label *label);

#endif
