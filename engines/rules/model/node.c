#include "engines/rules/model/node.h"

#include "engines/rules/model/dictionary.h"

struct rule_node *node_new(struct pool *pool, struct rule_node head, int count,
                           struct rule_node *const *children)
{
    struct rule_node *node = pool_alloc(pool, 1, sizeof *node);
    *node = (struct rule_node){head.kind, head.number, .word = head.word, .place = head.place};
    for (int i = 0; i < count; i++)
        node_append(node, pool, children[i]);
    return node;
}

void node_append(struct rule_node *node, struct pool *pool, struct rule_node *child)
{
    node->children = pool_extend(pool, node->children, node->count, sizeof child);
    node->children[node->count++] = child;
}

bool node_calculate(enum rule_node_kind kind, int32_t left, int32_t right, int32_t *out)
{
    int64_t wide = left;
    if ((kind == NODE_DIVIDE || kind == NODE_REMAINDER) && right == 0)
        return false;
    if (kind == NODE_ADD)
        wide += right;
    else if (kind == NODE_SUBTRACT)
        wide -= right;
    else if (kind == NODE_MULTIPLY)
        wide *= right;
    else if (kind == NODE_DIVIDE)
        wide /= right;
    else if (kind == NODE_REMAINDER)
        wide %= right;
    else if (kind == NODE_NEGATE || wide < 0)
        wide = -wide;
    *out = (int32_t)(uint32_t)wide;
    return true;
}
