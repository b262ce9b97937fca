/* The expressions of a rule file, as trees. */
#ifndef MARATHON_ENGINES_RULES_MODEL_NODE_H
#define MARATHON_ENGINES_RULES_MODEL_NODE_H

#include "base/memory.h"

#include <stdint.h>

/* Both count from 1. */
struct place {
    int line, column;
};

enum rule_node_kind {
    NODE_INTEGER,  /* `number` is the value, */
    NODE_BOOLEAN,  /* 0 or 1, */
    NODE_NAME,     /* a symbol, */
    NODE_TEXT,     /* a template, whose placeholders are the children, */
    NODE_VARIABLE, /* a variable, */
    NODE_ASSIGN,   /* likewise, */
    NODE_CALL,     /* or a function. */
    NODE_SET,
    NODE_ERROR, /* fails when evaluated; `word` says why */

    NODE_NOT,
    NODE_AND,
    NODE_OR,
    NODE_EQUAL,
    NODE_UNEQUAL,
    NODE_LESS,
    NODE_AT_MOST,
    NODE_GREATER,
    NODE_AT_LEAST,
    NODE_ADD,
    NODE_SUBTRACT,
    NODE_MULTIPLY,
    NODE_DIVIDE,
    NODE_REMAINDER,
    NODE_NEGATE,
    NODE_ABS,
    NODE_IN,
    NODE_SUBSET,
    NODE_SETMINUS,
    NODE_UNION,
    NODE_INTERSECT,

    NODE_IF,
    NODE_FORALL, /* these two have their variable in `number`, then from, to and body */
    NODE_FORSOME,
    NODE_LOOK_UP,       /* `number` is a table by symbol */
    NODE_ATTRIBUTE,     /* `number` is an attribute, */
    NODE_SET_ATTRIBUTE, /* likewise */
    NODE_LOCATION,
    NODE_CONTENT,
    NODE_EMPTY,
    NODE_INDEX, /* position, name */
    NODE_UNINDEX,
    NODE_PLAYER,
    NODE_SCORE,
    NODE_MOVE,
    NODE_NEXT_PLAYER,

    /* No file can write these. They spell out function bodies, and what a move does. */
    NODE_BODY,  /* stops at the first false child */
    NODE_STEPS, /* evaluates every child, and is true */
    NODE_HOLDS, /* whether its child is the boolean true */
    NODE_MATCH, /* `number` is a pattern */
    NODE_AWARD, /* player, points */
    NODE_WIN,   /* sets the winner, and is false */
    NODE_NO_RULE,
};

struct rule_node {
    enum rule_node_kind kind;
    int32_t number;
    int count;
    struct rule_node **children;
    const char *word; /* as written, for messages */
    struct place place;
    bool bracketed;
};

/* Takes the kind, number, word and place of `head`, and copies the list of children. */
struct rule_node *node_new(struct pool *pool, struct rule_node head, int count,
                           struct rule_node *const *children);

void node_append(struct rule_node *node, struct pool *pool, struct rule_node *child);

static inline bool node_is_arithmetic(enum rule_node_kind kind)
{
    return kind >= NODE_ADD && kind <= NODE_ABS;
}

/* Wraps at 32 bits. False for a division by zero. The prefix operators ignore `right`. */
bool node_calculate(enum rule_node_kind kind, int32_t left, int32_t right, int32_t *out);

#endif
