/* Traces where the global variables flow. One that may be read before the same step sets it must
 * be kept in the state; all others are scratch. */
#include "engines/rules/model/value.h"
#include "engines/rules/parse/reader.h"
#include "engines/rules/parse/variable_set.h"

#include <string.h>

/* What evaluating an expression does to the variables. */
struct flow {
    struct variable_set inherits; /* may be read before they are set */
    struct variable_set reads, writes;
    struct variable_set if_true, if_false; /* surely set by then; other values count as true */
};

struct tracer {
    const struct model *model;
    struct flow *functions;
};

/* What has no way to happen sets everything. */
static struct variable_set never(void)
{
    return variables_opposite((struct variable_set){0});
}

static struct variable_set surely(const struct flow *flow)
{
    return variables_both(flow->if_true, flow->if_false);
}

/* Makes `next` follow at a point where `set` are surely set, and take over the outcomes. */
static void append(struct flow *flow, struct variable_set set, struct flow next)
{
    flow->inherits = variables_either(flow->inherits, variables_without(next.inherits, set));
    flow->reads = variables_either(flow->reads, next.reads);
    flow->writes = variables_either(flow->writes, next.writes);
    flow->if_true = variables_either(set, next.if_true);
    flow->if_false = variables_either(set, next.if_false);
}

static void append_write(struct flow *flow, int variable)
{
    append(flow, surely(flow),
           (struct flow){.writes = variables_only(variable),
                         .if_true = variables_only(variable),
                         .if_false = never()});
}

static struct flow negated(struct flow flow)
{
    struct variable_set if_true = flow.if_true;
    flow.if_true = flow.if_false;
    flow.if_false = if_true;
    return flow;
}

static struct flow trace(const struct tracer *tracer, const struct rule_node *node);

/* Children that are evaluated until one is false or, for OR, true. */
static struct flow trace_chain(const struct tracer *tracer, const struct rule_node *node)
{
    struct flow flow = {.if_false = never()};
    for (int i = 0; i < node->count; i++) {
        struct variable_set stopped = flow.if_false;
        struct flow next = trace(tracer, node->children[i]);
        append(&flow, flow.if_true, node->kind == NODE_OR ? negated(next) : next);
        flow.if_false = variables_both(flow.if_false, stopped);
    }
    return node->kind == NODE_OR ? negated(flow) : flow;
}

static struct flow trace_if(const struct tracer *tracer, const struct rule_node *node)
{
    struct flow flow = trace(tracer, node->children[0]);
    struct variable_set otherwise = flow.if_false;
    append(&flow, flow.if_true, trace(tracer, node->children[1]));
    struct flow first = flow;
    append(&flow, otherwise, trace(tracer, node->children[2]));
    flow.if_true = variables_both(flow.if_true, first.if_true);
    flow.if_false = variables_both(flow.if_false, first.if_false);
    return flow;
}

/* Evaluates every child, in order. */
static struct flow trace_strict(const struct tracer *tracer, const struct rule_node *node)
{
    const struct model *model = tracer->model;
    bool loops = node->kind == NODE_FORALL || node->kind == NODE_FORSOME;
    struct flow flow = {0};
    for (int i = 0; i < node->count; i++) {
        if (loops && i == 2)
            append_write(&flow, node->number);
        append(&flow, surely(&flow), trace(tracer, node->children[i]));
        if (node->kind == NODE_CALL)
            append_write(&flow, model->functions[node->number].parameters[i]);
    }
    if (node->kind == NODE_CALL)
        append(&flow, surely(&flow), tracer->functions[node->number]);
    else if (node->kind == NODE_ASSIGN)
        append_write(&flow, node->number);
    else if (node->kind == NODE_HOLDS)
        flow.if_false = surely(&flow);
    else if (!loops)
        flow.if_true = flow.if_false = surely(&flow);
    return flow;
}

static struct flow trace(const struct tracer *tracer, const struct rule_node *node)
{
    struct flow flow = {0};
    switch (node->kind) {
    case NODE_VARIABLE:
        if (node->number >= HIDDEN_VARIABLES)
            flow.inherits = flow.reads = variables_only(node->number);
        return flow;
    case NODE_BOOLEAN:
        flow.if_false = never();
        return node->number ? flow : negated(flow);
    case NODE_ERROR:
    case NODE_NO_RULE:
        return (struct flow){.if_true = never(), .if_false = never()};
    case NODE_NOT:
        return negated(trace(tracer, node->children[0]));
    case NODE_AND:
    case NODE_OR:
    case NODE_BODY:
        return trace_chain(tracer, node);
    case NODE_IF:
        return trace_if(tracer, node);
    case NODE_MATCH: {
        const struct rule_node *text = tracer->model->patterns[node->number].text;
        for (int i = 0; i < text->count; i++)
            flow.writes = flow.if_true =
                variables_either(flow.writes, variables_only(text->children[i]->number));
        return flow;
    }
    default:
        return trace_strict(tracer, node);
    }
}

/* Starts from functions that never return, and goes on until recursion adds nothing. */
static void trace_functions(const struct tracer *tracer)
{
    const struct model *model = tracer->model;
    int count = model->function_names.count;
    for (int i = 0; i < count; i++)
        tracer->functions[i] = (struct flow){.if_true = never(), .if_false = never()};
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = count - 1; i >= 0; i--) {
            if (!model->functions[i].body)
                continue;
            struct flow flow = trace(tracer, model->functions[i].body);
            changed = changed || memcmp(&flow, &tracer->functions[i], sizeof flow) != 0;
            tracer->functions[i] = flow;
        }
    }
}

/* The listing of moves, as a whole. */
static struct flow trace_rules(const struct tracer *tracer, struct model *model)
{
    struct flow listing = {0};
    model->orderless = true;
    for (int i = 0; i < model->rule_count; i++) {
        struct rule *rule = &model->rules[i];
        struct flow target = trace(tracer, rule->target);
        rule->condition_reads = target.reads;
        model->orderless &= variables_are_none(variables_both(target.inherits, target.writes));
        append(&listing, (struct variable_set){0}, trace(tracer, rule->attempt));
    }
    model->orderless &= variables_are_none(variables_both(listing.inherits, listing.writes));
    return listing;
}

static void lay_out_cells(struct model *model, struct variable_set kept)
{
    model->where_cell = CELL_CONTENTS + model->location_count + 1;
    int next = model->where_cell + model->element_count + 1;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
        model->attribute_cells[i] = model->changes[i] ? next : 0;
        next += model->changes[i] ? model->element_count + 1 : 0;
    }
    model->kept_cell = next;
    for (int i = 0; i < model->variables.count; i++) {
        if (variables_hold(kept, i)) {
            model->variable_cells[i] = next;
            next += VALUE_CELLS;
        }
    }
    model->items_cell = next;
    model->cell_count =
        next + (model->has_sets && !variables_are_none(kept) ? KEPT_ITEMS * VALUE_CELLS : 0);
}

static void warn_of_unset(struct rule_reader *reader, struct variable_set unset)
{
    for (int i = 0; i < reader->variable_uses->count; i++) {
        const struct rule_node *use = reader->variable_uses->children[i];
        if (!variables_hold(unset, use->number))
            continue;
        reader_warn(reader, use->place, "nothing sets $%s", use->word);
        unset = variables_without(unset, variables_only(use->number));
    }
}

void reader_trace_variables(struct rule_reader *reader)
{
    struct model *model = reader->model;
    struct tracer tracer = {
        model, pool_alloc(reader->pool, model->function_names.count, sizeof(struct flow))};
    trace_functions(&tracer);
    struct variable_set *inherits =
        pool_alloc(reader->pool, model->function_names.count, sizeof *inherits);
    for (int i = 0; i < model->function_names.count; i++)
        inherits[i] = tracer.functions[i].inherits;
    reader_check_recursion(reader, inherits);
    struct flow whole = trace(&tracer, model->play);
    struct flow verdict = trace(&tracer, model->verdict);
    append(&whole, surely(&whole), verdict);
    append(&whole, (struct variable_set){0}, trace_rules(&tracer, model));
    model->reads = whole.reads;
    model->verdict_stands_alone = variables_are_none(verdict.inherits);
    lay_out_cells(model, whole.inherits);
    warn_of_unset(reader, variables_without(whole.reads, whole.writes));
}
