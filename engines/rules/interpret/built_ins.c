/* Evaluates the functions that read and change the state. */
#include "engines/rules/interpret/run.h"
#include "engines/rules/parse/reader.h"

#include <stdio.h>
#include <string.h>

/* Evaluates a child that must name an element or a location, as `table` says. */
static bool known_operand(struct rule_run *run, const struct rule_node *node, int child, int table,
                          int *out)
{
    struct value name;
    if (!run_operand(run, node, child, VALUE_NAME, &name))
        return false;
    *out = model_look_up(run->model, table, name.number);
    return *out || run_fail(run, node, "there is no %s \"%s\"",
                            table == TABLE_ELEMENT ? "element" : "location", run_text(run, &name));
}

static bool bounded_operand(struct rule_run *run, const struct rule_node *node, int child,
                            int32_t low, int32_t high, struct value *out)
{
    return run_operand(run, node, child, VALUE_INTEGER, out) &&
           ((out->number >= low && out->number <= high) ||
            run_fail(run, node, "%s needs a number from %d to %d, not %d", node->word, low, high,
                     out->number));
}

static bool evaluate_move(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    const struct model *model = run->model;
    int32_t *contents = run->cells + CELL_CONTENTS;
    int32_t *where = run->cells + model->where_cell;
    int element = 0;
    int from = 0;
    int to = 0;
    if (!known_operand(run, node, 0, TABLE_ELEMENT, &element) ||
        !known_operand(run, node, 1, TABLE_LOCATION, &from))
        return false;
    if (contents[from] != element)
        return run_fail(run, node, "%s cannot move from %s, since it is on %s",
                        model->symbols.texts[element],
                        model->symbols.texts[model->locations[from].name],
                        model->symbols.texts[model->locations[where[element]].name]);
    if (!known_operand(run, node, 2, TABLE_LOCATION, &to))
        return false;
    *out = value_boolean(!contents[to]);
    if (out->number) {
        /* Not `from`: the third argument may itself have moved the element. */
        contents[where[element]] = 0;
        contents[to] = element;
        where[element] = to;
    }
    return true;
}

static bool set_attribute(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    const struct model *model = run->model;
    int element = 0;
    if (!known_operand(run, node, 0, TABLE_ELEMENT, &element))
        return false;
    const int32_t lows[ATTRIBUTE_COUNT] = {1, 0, INT32_MIN};
    const int32_t highs[ATTRIBUTE_COUNT] = {model->elements[element].states, model->players,
                                            INT32_MAX};
    if (!bounded_operand(run, node, 1, lows[node->number], highs[node->number], out))
        return false;
    run->cells[model->attribute_cells[node->number] + element] = out->number;
    *out = value_boolean(true);
    return true;
}

static bool evaluate_index(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    struct value name;
    if (!run_operand(run, node, 0, VALUE_INTEGER, out) ||
        !run_operand(run, node, 1, VALUE_NAME, &name))
        return false;
    int32_t indices[MODEL_MAX_INDICES];
    if (out->number < 1 || out->number > name_indices(run_text(run, &name), indices))
        return run_fail(run, node, "\"%s\" has no index number %d", run_text(run, &name),
                        out->number);
    out->number = indices[out->number - 1];
    return true;
}

static bool evaluate_award(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    if (!bounded_operand(run, node, 0, 1, run->model->players, out))
        return false;
    int32_t *score = &run->cells[CELL_SCORES + out->number - 1];
    return run_operand(run, node, 1, VALUE_INTEGER, out) &&
           node_calculate(NODE_ADD, *score, out->number, score);
}

/* The functions of one string. */
static bool evaluate_query(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    const struct model *model = run->model;
    struct value name;
    if (!run_operand(run, node, 0, VALUE_NAME, &name))
        return false;
    int element = model_look_up(model, TABLE_ELEMENT, name.number);
    int content = run->cells[CELL_CONTENTS + model_look_up(model, TABLE_LOCATION, name.number)];
    *out = (struct value){VALUE_NAME};
    if (node->kind == NODE_LOOK_UP) {
        out->number = model_look_up(model, node->number, name.number);
    } else if (node->kind == NODE_LOCATION) {
        out->number = model->locations[run->cells[model->where_cell + element]].name;
    } else if (node->kind == NODE_CONTENT) {
        out->number = content;
    } else if (node->kind == NODE_EMPTY) {
        *out = value_boolean(!content);
    } else if (node->kind == NODE_ATTRIBUTE) {
        *out = (struct value){VALUE_INTEGER,
                              model_attribute(model, run->cells, node->number, element)};
        return element || node->number != ATTRIBUTE_ZINDEX ||
               run_fail(run, node, "there is no element \"%s\"", run_text(run, &name));
    } else if (name.number != model->loose) {
        out->number = model_look_up(model, TABLE_BASE, name.number);
    } else if (strstr(name.text, LONG_STRING)) {
        return run_fail(run, node, "this string names nothing, and is too long to take apart");
    } else {
        name.text[strcspn(name.text, "(")] = '\0';
        *out = run_string(run, name.text);
    }
    return true;
}

bool run_built_in(struct rule_run *run, const struct rule_node *node, struct value *out)
{
    int32_t *cells = run->cells;
    int players = run->model->players;
    switch (node->kind) {
    case NODE_MOVE:
        return evaluate_move(run, node, out);
    case NODE_SET_ATTRIBUTE:
        return set_attribute(run, node, out);
    case NODE_INDEX:
        return evaluate_index(run, node, out);
    case NODE_AWARD:
        return evaluate_award(run, node, out);
    case NODE_PLAYER:
        *out = (struct value){VALUE_INTEGER, cells[CELL_PLAYER]};
        return true;
    case NODE_NEXT_PLAYER:
        cells[CELL_PLAYER] = cells[CELL_PLAYER] % players + 1;
        *out = value_boolean(true);
        return true;
    case NODE_SCORE:
        if (!bounded_operand(run, node, 0, 1, players, out))
            return false;
        out->number = cells[CELL_SCORES + out->number - 1];
        return true;
    case NODE_WIN:
        if (!bounded_operand(run, node, 0, WINNER_NONE, players, out))
            return false;
        cells[CELL_WINNER] = out->number;
        *out = value_boolean(false);
        return true;
    default:
        return evaluate_query(run, node, out);
    }
}
