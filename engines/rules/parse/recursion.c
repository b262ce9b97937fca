/* Warns where a recursive call overwrites a variable that its caller reads afterwards, since all
 * variables are global. One that the function reads before it sets it, such as a counter or the set
 * of cells seen, is shared on purpose. */
#include "engines/rules/parse/reader.h"
#include "engines/rules/parse/variable_set.h"

#include <stdlib.h>

/* The variables of one running call. */
struct locals {
    struct variable_set own;  /* it has set them */
    struct variable_set lost; /* and a recursive call may have changed them since */
};

struct walk {
    struct rule_reader *reader;
    const struct variable_set *inherits; /* by function */
    int function;
    struct variable_set warned;
    const struct rule_node *culprits[MODEL_MAX_VARIABLES]; /* of those that are lost */
};

/* The functions that a call can lead to, and the variables that they change. */
struct reach {
    bool *is_met;
    int *met, count;
    struct variable_set changes;
};

static bool binds(const struct rule_node *node)
{
    return node->kind == NODE_ASSIGN || node->kind == NODE_FORALL || node->kind == NODE_FORSOME;
}

/* The parameter that an argument sets, unless it only hands that on. */
static struct variable_set changed_by_argument(const struct model *model,
                                               const struct rule_node *call, int index)
{
    int parameter = model->functions[call->number].parameters[index];
    const struct rule_node *argument = call->children[index];
    if (argument->kind == NODE_VARIABLE && argument->number == parameter)
        return (struct variable_set){0};
    return variables_only(parameter);
}

static void meet(struct reach *reach, int function)
{
    if (!reach->is_met[function])
        reach->met[reach->count++] = function;
    reach->is_met[function] = true;
}

static void gather(const struct model *model, const struct rule_node *node, struct reach *reach)
{
    if (binds(node))
        reach->changes = variables_either(reach->changes, variables_only(node->number));
    if (node->kind == NODE_CALL)
        meet(reach, node->number);
    for (int i = 0; i < node->count; i++) {
        gather(model, node->children[i], reach);
        if (node->kind == NODE_CALL)
            reach->changes = variables_either(reach->changes, changed_by_argument(model, node, i));
    }
}

/* Whether the call can lead back to the function that is walked, and what it changes. */
static bool recurses(const struct walk *walk, const struct rule_node *call,
                     struct variable_set *changes)
{
    const struct model *model = walk->reader->model;
    size_t count = (size_t)model->function_names.count;
    struct reach reach = {memory_alloc(count, sizeof(bool)), memory_alloc(count, sizeof(int))};
    meet(&reach, call->number);
    for (int i = 0; i < reach.count; i++)
        gather(model, model->functions[reach.met[i]].body, &reach);
    bool leads_back = reach.is_met[walk->function];
    *changes = reach.changes;
    free(reach.is_met);
    free(reach.met);
    return leads_back;
}

static void lose(struct walk *walk, struct locals *locals, struct variable_set changes,
                 const struct rule_node *call)
{
    changes = variables_without(variables_both(changes, locals->own), locals->lost);
    for (int i = 0; i < walk->reader->model->variables.count; i++)
        if (variables_hold(changes, i))
            walk->culprits[i] = call;
    locals->lost = variables_either(locals->lost, changes);
}

static void check_reads(struct walk *walk, struct locals locals, struct variable_set reads,
                        struct place place)
{
    const struct dictionary *names = &walk->reader->model->variables;
    reads = variables_without(variables_both(reads, locals.lost), walk->warned);
    for (int i = 0; i < names->count; i++) {
        const struct rule_node *call = walk->culprits[i];
        if (!call || !variables_hold(reads, i))
            continue;
        reader_warn(walk->reader, place,
                    "$%s is read after the recursive call of %s at %d:%d may have overwritten it, "
                    "since all variables are global; step it back, or set it again",
                    names->texts[i], call->word, call->place.line, call->place.column);
    }
    walk->warned = variables_either(walk->warned, reads);
}

static struct variable_set parameters_of(const struct function *function)
{
    struct variable_set set = {0};
    for (int i = 0; i < function->parameter_count; i++)
        set = variables_either(set, variables_only(function->parameters[i]));
    return set;
}

/* What a function takes from its caller other than by its arguments. */
static struct variable_set shared_by(const struct walk *walk, int function)
{
    return variables_without(walk->inherits[function],
                             parameters_of(&walk->reader->model->functions[function]));
}

static void assign(const struct walk *walk, struct locals *locals, int variable)
{
    if (!variables_hold(shared_by(walk, walk->function), variable))
        locals->own = variables_either(locals->own, variables_only(variable));
    locals->lost = variables_without(locals->lost, variables_only(variable));
}

static void visit(struct walk *walk, const struct rule_node *node, struct locals *locals);

static void visit_call(struct walk *walk, const struct rule_node *call, struct locals *locals)
{
    struct variable_set changes;
    bool is_recursive = recurses(walk, call, &changes);
    for (int i = 0; i < call->count; i++) {
        visit(walk, call->children[i], locals);
        if (is_recursive)
            lose(walk, locals, changed_by_argument(walk->reader->model, call, i), call);
    }
    check_reads(walk, *locals, shared_by(walk, call->number), call->place);
    if (is_recursive)
        lose(walk, locals, changes, call);
}

static void visit_if(struct walk *walk, const struct rule_node *node, struct locals *locals)
{
    visit(walk, node->children[0], locals);
    struct locals otherwise = *locals;
    visit(walk, node->children[1], locals);
    visit(walk, node->children[2], &otherwise);
    locals->own = variables_either(locals->own, otherwise.own);
    locals->lost = variables_either(locals->lost, otherwise.lost);
}

/* A turn of the loop may read what the one before has lost. */
static void visit_loop(struct walk *walk, const struct rule_node *node, struct locals *locals)
{
    visit(walk, node->children[0], locals);
    visit(walk, node->children[1], locals);
    assign(walk, locals, node->number);
    struct variable_set lost_before = locals->lost;
    visit(walk, node->children[2], locals);
    if (variables_are_none(variables_without(locals->lost, lost_before)))
        return;
    assign(walk, locals, node->number);
    visit(walk, node->children[2], locals);
}

/* As in "$X = $X - 1", which is how a caller gets its own value back. */
static bool steps_back(const struct rule_node *node)
{
    if (node->kind != NODE_ASSIGN)
        return false;
    const struct rule_node *value = node->children[0];
    return (value->kind == NODE_ADD || value->kind == NODE_SUBTRACT) &&
           value->children[0]->kind == NODE_VARIABLE &&
           value->children[0]->number == node->number && value->children[1]->kind == NODE_INTEGER;
}

static void visit(struct walk *walk, const struct rule_node *node, struct locals *locals)
{
    switch (node->kind) {
    case NODE_VARIABLE:
        check_reads(walk, *locals, variables_only(node->number), node->place);
        break;
    case NODE_CALL:
        visit_call(walk, node, locals);
        break;
    case NODE_IF:
        visit_if(walk, node, locals);
        break;
    case NODE_FORALL:
    case NODE_FORSOME:
        visit_loop(walk, node, locals);
        break;
    default:
        for (int i = 0; !steps_back(node) && i < node->count; i++)
            visit(walk, node->children[i], locals);
        if (node->kind == NODE_ASSIGN)
            assign(walk, locals, node->number);
    }
}

void reader_check_recursion(struct rule_reader *reader, const struct variable_set *inherits)
{
    const struct model *model = reader->model;
    for (int i = 0; reader->warnings && i < model->function_names.count; i++) {
        struct walk walk = {reader, inherits, i};
        struct locals locals = {parameters_of(&model->functions[i])};
        if (model->functions[i].body)
            visit(&walk, model->functions[i].body, &locals);
    }
}
