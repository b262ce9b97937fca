/* Finds operators whose grouping to the right differs from what precedence would give. */
#include "engines/rules/parse/reader.h"

/* As in C and arithmetic: a higher rank binds tighter. */
enum rank {
    RANK_ASSIGN,
    RANK_OR,
    RANK_AND,
    RANK_NOT,
    RANK_COMPARISON,
    RANK_SUM,
    RANK_PRODUCT,
    RANK_SIGN,
    RANK_OPERAND,
};

static enum rank rank_of(enum rule_node_kind kind)
{
    switch (kind) {
    case NODE_ASSIGN:
        return RANK_ASSIGN;
    case NODE_OR:
        return RANK_OR;
    case NODE_AND:
        return RANK_AND;
    case NODE_NOT:
        return RANK_NOT;
    case NODE_EQUAL:
    case NODE_UNEQUAL:
    case NODE_LESS:
    case NODE_AT_MOST:
    case NODE_GREATER:
    case NODE_AT_LEAST:
    case NODE_IN:
    case NODE_SUBSET:
        return RANK_COMPARISON;
    case NODE_ADD:
    case NODE_SUBTRACT:
    case NODE_UNION:
    case NODE_SETMINUS:
        return RANK_SUM;
    case NODE_MULTIPLY:
    case NODE_DIVIDE:
    case NODE_REMAINDER:
    case NODE_INTERSECT:
        return RANK_PRODUCT;
    case NODE_NEGATE:
    case NODE_ABS:
        return RANK_SIGN;
    default:
        return RANK_OPERAND;
    }
}

static bool surprises(const struct rule_node *outer, const struct rule_node *inner)
{
    enum rank rank = rank_of(inner->kind);
    if (inner->bracketed || inner->count < 2 || rank == RANK_OPERAND)
        return false;
    /* In "$N = 1 AND Next", the assignment reads like a step of its own. */
    if (outer->kind == NODE_ASSIGN)
        return rank <= RANK_AND && inner->children[0]->kind == NODE_INTEGER;
    if (outer->kind == NODE_NEGATE && rank == RANK_PRODUCT)
        return false;
    if (rank != rank_of(outer->kind))
        return rank < rank_of(outer->kind);
    if (outer->kind == NODE_ADD || rank <= RANK_AND)
        return false;
    return outer->kind != inner->kind ||
           (outer->kind != NODE_MULTIPLY && outer->kind != NODE_UNION &&
            outer->kind != NODE_INTERSECT);
}

void reader_check_grouping(struct rule_reader *reader, const struct rule_node *node)
{
    const struct rule_node *inner = node->children[node->count - 1];
    if (!surprises(node, inner))
        return;
    const char *left = node->count == 2 ? "a " : "";
    reader_warn(reader, inner->place,
                "\"%s%s b %s c\" means \"%s%s (b %s c)\", since everything groups to the right; "
                "add brackets",
                left, node->word, inner->word, left, node->word, inner->word);
}
