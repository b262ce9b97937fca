/* Evaluates operators, calls and loops. */
#include "engines/rules/interpret/run.h"

#include "base/rng.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { DEEPEST_RUN = 3000, MESSAGE_SIZE = 256 };

bool run_fail(struct rule_run *run, const struct rule_node *node, const char *format, ...)
{
    char cause[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_fail(run->error, "%s:%d:%d: %s", run->model->file, node->place.line, node->place.column,
               cause);
    run->error->located = true;
    return false;
}

bool run_operand(struct rule_run *run, const struct rule_node *node, int child,
                 enum value_kind kind, struct value *out)
{
    static const char *const names[] = {"nothing", "an integer", "a boolean", "a string", "a set"};
    if (!run_evaluate(run, node->children[child], out))
        return false;
    return out->kind == (int32_t)kind ||
           run_fail(run, node, "%s needs %s, not %s", node->word, names[kind], names[out->kind]);
}

const char *run_text(const struct rule_run *run, const struct value *value)
{
    const struct model *model = run->model;
    return value->number == model->loose ? value->text : model->symbols.texts[value->number];
}

struct value run_string(const struct rule_run *run, const char *text)
{
    struct value string = {VALUE_NAME, dictionary_find(&run->model->symbols, text)};
    if (string.number >= 0)
        return string;
    string.number = run->model->loose;
    if (strlen(text) < sizeof string.text)
        memcpy(string.text, text, strlen(text));
    else
        snprintf(string.text, sizeof string.text, LONG_STRING "%" PRIx64, hash_text(0, text));
    return string;
}

/* Not inlined, so that its buffer is no part of every level of a recursion. */
__attribute__((noinline)) static void spell_text(const struct rule_run *run, const char *shape,
                                                 const int32_t *numbers, struct value *out)
{
    char text[MESSAGE_SIZE];
    char *end = text;
    for (; *shape && end < text + sizeof text - sizeof "-2147483648"; shape++) {
        if (*shape == TEMPLATE_MARK)
            end += sprintf(end, "%d", *numbers++);
        else
            *end++ = *shape;
    }
    *end = '\0';
    *out = run_string(run, text);
}

static bool evaluate_text(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    int32_t numbers[MODEL_MAX_INDICES] = {0};
    int symbol = run->model->templates[node->number].root;
    for (int i = 0; i < node->count; i++) {
        if (!run_operand(run, node, i, VALUE_INTEGER, out))
            return false;
        numbers[i] = out->number;
        symbol = model_step(run->model, symbol, numbers[i]);
    }
    *out = (struct value){VALUE_NAME, symbol};
    if (symbol == run->model->loose)
        spell_text(run, run->model->templates[node->number].shape, numbers, out);
    return true;
}

static bool evaluate_integers(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (!run_operand(run, node, 0, VALUE_INTEGER, out))
        return false;
    int32_t left = out->number;
    if (node->count == 2 && !run_operand(run, node, 1, VALUE_INTEGER, out))
        return false;
    int32_t right = out->number;
    if (node_is_arithmetic(node->kind))
        return node_calculate(node->kind, left, right, &out->number) ||
               run_fail(run, node, "division by zero");
    if (left == right)
        *out = value_boolean(node->kind == NODE_AT_MOST || node->kind == NODE_AT_LEAST);
    else
        *out = value_boolean((left < right) ==
                             (node->kind == NODE_LESS || node->kind == NODE_AT_MOST));
    return true;
}

static bool evaluate_equality(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    struct value right;
    if (!run_evaluate(run, node->children[0], out) || !run_evaluate(run, node->children[1], &right))
        return false;
    *out = value_boolean(run_equal(run, out, &right) == (node->kind == NODE_EQUAL));
    return true;
}

static bool evaluate_loop(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (!run_operand(run, node, 0, VALUE_INTEGER, out))
        return false;
    int32_t counter = out->number;
    if (!run_operand(run, node, 1, VALUE_INTEGER, out))
        return false;
    for (int32_t last = out->number;; counter += counter < last ? 1 : -1) {
        run->variables[node->number] = (struct value){VALUE_INTEGER, counter};
        if (!run_operand(run, node, 2, VALUE_BOOLEAN, out))
            return false;
        if (out->number == (node->kind == NODE_FORSOME) || counter == last)
            return true;
    }
}

static bool evaluate_call(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    const struct function *function = &run->model->functions[node->number];
    for (int i = 0; i < node->count; i++) {
        if (!run_evaluate(run, node->children[i], out))
            return false;
        run->variables[function->parameters[i]] = *out;
    }
    return run_evaluate(run, function->body, out);
}

static bool evaluate_lines(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    *out = value_boolean(true);
    for (int i = 0; i < node->count && !value_is(out, false); i++) {
        if (!run_evaluate(run, node->children[i], out))
            return false;
        if (node->kind == NODE_STEPS)
            *out = value_boolean(true);
    }
    return true;
}

static bool evaluate_match(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    const struct pattern *pattern = &run->model->patterns[node->number];
    int symbol = run->variables[node->children[0]->number].number;
    *out = value_boolean(pattern->matches[symbol]);
    for (int i = 0; out->number && i < pattern->text->count; i++)
        run->variables[pattern->text->children[i]->number] =
            (struct value){VALUE_INTEGER, model_look_up(run->model, TABLE_RUNS + i, symbol)};
    return true;
}

/* The nodes whose result is a boolean made from one child. */
static bool evaluate_unary(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (node->kind == NODE_NOT ? !run_operand(run, node, 0, VALUE_BOOLEAN, out)
                               : !run_evaluate(run, node->children[0], out))
        return false;
    if (node->kind == NODE_ASSIGN)
        run->variables[node->number] = *out;
    *out = value_boolean(node->kind == NODE_ASSIGN || value_is(out, node->kind == NODE_HOLDS));
    return true;
}

static bool evaluate_by_kind(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    switch (node->kind) {
    case NODE_INTEGER:
        *out = (struct value){VALUE_INTEGER, node->number};
        return true;
    case NODE_BOOLEAN:
        *out = value_boolean(node->number);
        return true;
    case NODE_NAME:
        *out = (struct value){VALUE_NAME, node->number};
        return true;
    case NODE_TEXT:
        return evaluate_text(run, node, out);
    case NODE_VARIABLE:
        *out = run->variables[node->number];
        return out->kind != VALUE_UNSET || run_fail(run, node, "$%s is not set", node->word);
    case NODE_ASSIGN:
    case NODE_NOT:
    case NODE_HOLDS:
        return evaluate_unary(run, node, out);
    case NODE_CALL:
        return evaluate_call(run, node, out);
    case NODE_ERROR:
        return run_fail(run, node, "%s", node->word);
    case NODE_NO_RULE:
        return run_fail(run, node,
                        "no rule allows this move any more; a condition must give the "
                        "same answer when the move is made as when it was listed");
    case NODE_AND:
    case NODE_OR:
        return run_operand(run, node, 0, VALUE_BOOLEAN, out) &&
               (out->number == (node->kind == NODE_OR) ||
                run_operand(run, node, 1, VALUE_BOOLEAN, out));
    case NODE_EQUAL:
    case NODE_UNEQUAL:
        return evaluate_equality(run, node, out);
    case NODE_IF:
        return run_operand(run, node, 0, VALUE_BOOLEAN, out) &&
               run_evaluate(run, node->children[out->number ? 1 : 2], out);
    case NODE_FORALL:
    case NODE_FORSOME:
        return evaluate_loop(run, node, out);
    case NODE_BODY:
    case NODE_STEPS:
        return evaluate_lines(run, node, out);
    case NODE_MATCH:
        return evaluate_match(run, node, out);
    default:
        if (node->kind >= NODE_LESS && node->kind <= NODE_ABS)
            return evaluate_integers(run, node, out);
        return node->kind <= NODE_INTERSECT ? run_set_operator(run, node, out)
                                            : run_built_in(run, node, out);
    }
}

bool run_evaluate(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    *out = (struct value){VALUE_UNSET};
    if (--run->fuel < 0)
        return run_fail(run, node, "this goes on too long; is a loop endless?");
    if (node->kind == NODE_CALL && run->depth >= DEEPEST_RUN)
        return run_fail(run, node, "%s is nested too deeply; does a recursion never end?",
                        node->word);
    run->depth++;
    bool done = evaluate_by_kind(run, node, out);
    run->depth--;
    return done;
}
