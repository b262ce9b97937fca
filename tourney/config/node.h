/* A config as a tree of values that know their lines, and checked ways to read them. */
#ifndef MARATHON_TOURNEY_CONFIG_NODE_H
#define MARATHON_TOURNEY_CONFIG_NODE_H

#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>

/* Arrays and lists are both NODE_LIST. */
enum node_kind { NODE_NUMBER, NODE_BOOL, NODE_TEXT, NODE_LIST, NODE_GROUP };

struct node {
    enum node_kind kind;
    const char
        *name; /* as written, and compared without case; an item of a list has the list's name */
    const char *text; /* of a number (in decimal, with all its digits), a bool or a text */
    const struct node *items;
    int count;
    const char *file;
    int line;
    bool tight; /* a whole number that follows another, with a comma and no space between them */
};

static inline bool node_is_scalar(const struct node *node)
{
    return node->kind < NODE_LIST;
}

/* Where a list is expected, a lone value is a list of one. */
static inline int node_length(const struct node *node)
{
    return node->kind == NODE_LIST ? node->count : 1;
}

static inline const struct node *node_item(const struct node *node, int index)
{
    return node->kind == NODE_LIST ? &node->items[index] : node;
}

/* NULL if the group has no such setting. */
const struct node *node_member(const struct node *group, const char *name);

/* These return false. Without a node, the error gets no place. */
bool node_locate(const struct node *node, struct error *error);
bool node_refuse(const struct node *node, struct error *error, const char *format, ...)
    PRINTF_LIKE(3);

/* "NAME must be `expected`, not ...". Returns false. */
bool node_expected(const struct node *node, const char *expected, struct error *error);

/* Writes a line to `notices`, unless that is NULL. The node may be NULL. */
void node_notice(const struct node *node, FILE *notices, const char *format, ...) PRINTF_LIKE(3);

/* Refuses all but a group whose settings are among `names`, which end with NULL. */
bool node_check_group(const struct node *node, const char *const *names, struct error *error);

/* Each of these leaves `*out` alone if the node is NULL. */
bool node_integer(const struct node *node, int64_t min, int64_t max, int64_t *out,
                  struct error *error);
bool node_int(const struct node *node, int min, int max, int *out, struct error *error);
bool node_real(const struct node *node, double min, double max, double *out, struct error *error);
bool node_bool(const struct node *node, bool *out, struct error *error);

/* Text that is not blank. */
bool node_text(const struct node *node, const char **out, struct error *error);

/* The position among `choices`, which end with NULL. Ignores letter case. */
bool node_choice(const struct node *node, const char *const *choices, int *out,
                 struct error *error);

#endif
