/* Sets, which are lists of values in the store of a run. */
#include "engines/rules/interpret/run.h"

#include <string.h>

bool run_equal(struct rule_run *run, const struct value *a, const struct value *b)
{
    if (a->kind != VALUE_SET || b->kind != VALUE_SET)
        return a->kind == b->kind && a->number == b->number && strcmp(a->text, b->text) == 0;
    /* Sets of sets can be vast, so comparing them uses fuel. The next node then fails. */
    bool equal = a->count == b->count;
    for (int i = 0; equal && i < a->count && --run->fuel >= 0; i++)
        equal = run_equal(run, &run->store.items[a->number + i], &run->store.items[b->number + i]);
    return equal;
}

static bool reserve(struct item_store *store, int count, struct value *out)
{
    if (store->count + count > store->capacity)
        return false;
    *out = (struct value){VALUE_SET, store->count};
    out->count = count;
    store->count += count;
    return true;
}

bool value_move_items(struct value *value, const struct value *items, struct item_store *store)
{
    int first = value->number;
    if (value->kind != VALUE_SET)
        return true;
    if (!reserve(store, value->count, value))
        return false;
    for (int i = 0; i < value->count; i++) {
        store->items[value->number + i] = items[first + i];
        if (!value_move_items(&store->items[value->number + i], items, store))
            return false;
    }
    return true;
}

static bool new_set(struct rule_run *run, const struct rule_node *node, int count,
                    struct value *out)
{
    return reserve(&run->store, count, out) ||
           run_fail(run, node, "the sets of one move or condition hold more than %d items in all",
                    RUN_ITEMS);
}

static bool contains(struct rule_run *run, const struct value *set, const struct value *item)
{
    run->fuel -= run->fuel > 0 ? set->count : 0;
    for (int i = 0; i < set->count; i++)
        if (run_equal(run, item, &run->store.items[set->number + i]))
            return true;
    return false;
}

static bool evaluate_literal(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (!new_set(run, node, node->count, out))
        return false;
    for (int i = 0; i < node->count; i++)
        if (!run_evaluate(run, node->children[i], &run->store.items[out->number + i]))
            return false;
    return true;
}

static bool combine(struct rule_run *run, const struct rule_node *node, const struct value sets[2],
                    struct value *out)
{
    struct value *items = run->store.items;
    int count = node->kind == NODE_UNION ? sets[1].count : 0;
    if (!new_set(run, node, count + sets[0].count, out))
        return false;
    memcpy(items + out->number, items + sets[1].number, count * sizeof *items);
    for (int i = 0; i < sets[0].count; i++)
        if (contains(run, &sets[1], &items[sets[0].number + i]) == (node->kind == NODE_INTERSECT))
            items[out->number + count++] = items[sets[0].number + i];
    out->count = count;
    run->store.count = out->number + count;
    return true;
}

/* Whether evaluating a node may leave a new set in a variable. */
static bool may_keep_sets(const struct rule_node *node)
{
    bool may = node->kind == NODE_ASSIGN || node->kind == NODE_CALL;
    for (int i = 0; i < node->count && !may; i++)
        may = may_keep_sets(node->children[i]);
    return may;
}

bool run_set_operator(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (node->kind == NODE_SET)
        return evaluate_literal(run, node, out);
    struct value operands[2];
    int mark = run->store.count;
    if (node->kind == NODE_IN ? !run_evaluate(run, node->children[0], &operands[0])
                              : !run_operand(run, node, 0, VALUE_SET, &operands[0]))
        return false;
    if (!run_operand(run, node, 1, VALUE_SET, &operands[1]))
        return false;
    if (node->kind != NODE_IN && node->kind != NODE_SUBSET)
        return combine(run, node, operands, out);
    *out = value_boolean(node->kind == NODE_SUBSET || contains(run, &operands[1], &operands[0]));
    for (int i = 0; node->kind == NODE_SUBSET && out->number && i < operands[0].count; i++)
        out->number = contains(run, &operands[1], &run->store.items[operands[0].number + i]);
    /* A test in a loop must not fill the store. */
    if (!may_keep_sets(node))
        run->store.count = mark;
    return true;
}
