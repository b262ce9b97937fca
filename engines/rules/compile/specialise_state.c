/* Specialises the functions that read and change the state. It mirrors built_ins.c. */
#include "engines/rules/compile/draft.h"

static struct known integer(int32_t number)
{
    return known_fixed(VALUE_INTEGER, number);
}

static struct known any_integer(void)
{
    return (struct known){VALUE_INTEGER, .low = INT32_MIN, .high = INT32_MAX};
}

/* The element or the location that a child names, as `table` says; 0 if there is none. */
static struct known named(struct draft *draft, const struct rule_node *node, int child, int table)
{
    return draft_look_up(draft, table, VALUE_NAME, draft_operand(draft, node, child, VALUE_NAME));
}

static struct known surely_named(struct draft *draft, const struct rule_node *node, int child,
                                 int table)
{
    /* The locations of the move being made are in the frame already. */
    const struct rule_node *operand = node->children[child];
    bool is_move = operand->kind == NODE_VARIABLE && operand->number <= VARIABLE_TO;
    if (is_move && !known_is_fixed(draft->variables[operand->number]))
        return (struct known){VALUE_NAME, draft->model->cell_count + operand->number, 1,
                              table == TABLE_ELEMENT ? draft->model->element_count
                                                     : draft->model->location_count};
    struct known number = named(draft, node, child, table);
    draft_require(draft, OP_EQUAL, number, integer(0), false);
    return number;
}

static struct known bounded(struct draft *draft, struct known value, int32_t low, struct known high)
{
    draft_require(draft, OP_LESS, value, integer(low), false);
    draft_require(draft, OP_LESS, high, value, false);
    return draft->alive ? value : integer(low);
}

static struct known player_operand(struct draft *draft, const struct rule_node *node, int32_t low)
{
    return bounded(draft, draft_operand(draft, node, 0, VALUE_INTEGER), low,
                   integer(draft->model->players));
}

static struct known content_of(struct draft *draft, struct known location)
{
    int highest = location.high ? draft->model->element_count : 0;
    return draft_load(draft, CELL_CONTENTS, location, (struct known){VALUE_NAME, .high = highest});
}

static struct known location_of(struct draft *draft, struct known element)
{
    const struct model *model = draft->model;
    return draft_load(draft, model->where_cell, element,
                      (struct known){VALUE_NAME, .high = model->location_count});
}

static struct known attribute_of(struct draft *draft, const struct rule_node *node)
{
    int first = draft->model->attribute_cells[node->number];
    struct known element = node->number == ATTRIBUTE_ZINDEX
                               ? surely_named(draft, node, 0, TABLE_ELEMENT)
                               : named(draft, node, 0, TABLE_ELEMENT);
    if (!first || element.high == 0)
        return draft_look_up(draft, TABLE_ATTRIBUTES + node->number, VALUE_INTEGER, element);
    return draft_load(draft, first, element, any_integer());
}

/* The fewest states of any element, below which no check by element is needed. */
static int fewest_states(const struct model *model)
{
    int fewest = INT32_MAX;
    for (int i = 1; i <= model->element_count; i++)
        fewest = model->elements[i].states < fewest ? model->elements[i].states : fewest;
    return fewest;
}

static void set_attribute(struct draft *draft, const struct rule_node *node)
{
    const struct model *model = draft->model;
    struct known element = surely_named(draft, node, 0, TABLE_ELEMENT);
    struct known value = draft_operand(draft, node, 1, VALUE_INTEGER);
    if (node->number == ATTRIBUTE_OWNER)
        bounded(draft, value, 0, integer(model->players));
    else if (node->number == ATTRIBUTE_STATE)
        bounded(draft, value, 1,
                known_is_fixed(element) || value.high > fewest_states(model)
                    ? draft_look_up(draft, TABLE_STATES, VALUE_INTEGER, element)
                    : integer(value.high));
    draft_store(draft, model->attribute_cells[node->number], element, value);
}

static void follow_move(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    struct known element = surely_named(draft, node, 0, TABLE_ELEMENT);
    struct known from = surely_named(draft, node, 1, TABLE_LOCATION);
    draft_require(draft, OP_EQUAL, content_of(draft, from), element, true);
    struct known to = surely_named(draft, node, 2, TABLE_LOCATION);
    struct label vacant = {0};
    draft_branch(draft, OP_EQUAL, content_of(draft, to), integer(0),
                 (struct exits){&vacant, exits.no});
    draft_place(draft, &vacant);
    if (node->children[2]->kind > NODE_VARIABLE)
        from = location_of(draft, element);
    draft_store(draft, CELL_CONTENTS, from, integer(0));
    draft_store(draft, CELL_CONTENTS, to, element);
    draft_store(draft, draft->model->where_cell, element, to);
    draft_go(draft, exits.yes);
}

static struct known index_of(struct draft *draft, const struct rule_node *node)
{
    struct known position = draft_operand(draft, node, 0, VALUE_INTEGER);
    struct known name = draft_operand(draft, node, 1, VALUE_NAME);
    if (!known_is_fixed(position) || position.low < 1 || position.low > MODEL_MAX_INDICES) {
        draft_give_up(draft);
        return position;
    }
    struct known index =
        draft_look_up(draft, TABLE_INDICES + position.low - 1, VALUE_INTEGER, name);
    draft_require(draft, OP_EQUAL, index, integer(NO_INDEX), false);
    return index;
}

static struct known base_of(struct draft *draft, const struct rule_node *node)
{
    struct known name = draft_operand(draft, node, 0, VALUE_NAME);
    draft_require(draft, OP_EQUAL, name, integer(draft->model->loose), false);
    return draft_look_up(draft, TABLE_BASE, VALUE_NAME, name);
}

static void award(struct draft *draft, const struct rule_node *node)
{
    struct known player = player_operand(draft, node, 1);
    struct known points = draft_operand(draft, node, 1, VALUE_INTEGER);
    if (known_is_fixed(points) && points.low == 0)
        return;
    struct known score = draft_load(draft, CELL_SCORES - 1, player, any_integer());
    draft_store(draft, CELL_SCORES - 1, player, draft_calculate(draft, NODE_ADD, score, points));
}

static void next_player(struct draft *draft)
{
    struct known player = draft_calculate(draft, NODE_SUBTRACT, integer(draft->model->players + 1),
                                          draft->variables[VARIABLE_PLAYER]);
    draft_store(draft, CELL_PLAYER, integer(0), player);
    draft_assign(draft, VARIABLE_PLAYER, player);
}

/* The functions that never branch. */
static struct known result_of(struct draft *draft, const struct rule_node *node)
{
    switch (node->kind) {
    case NODE_LOOK_UP:
        return named(draft, node, 0, node->number);
    case NODE_ATTRIBUTE:
        return attribute_of(draft, node);
    case NODE_LOCATION:
        return draft_look_up(draft, TABLE_LOCATION_NAME, VALUE_NAME,
                             location_of(draft, named(draft, node, 0, TABLE_ELEMENT)));
    case NODE_CONTENT:
        return content_of(draft, named(draft, node, 0, TABLE_LOCATION));
    case NODE_INDEX:
        return index_of(draft, node);
    case NODE_UNINDEX:
        return base_of(draft, node);
    case NODE_PLAYER:
        return draft->variables[VARIABLE_PLAYER];
    case NODE_SCORE:
        return draft_load(draft, CELL_SCORES - 1, player_operand(draft, node, 1), any_integer());
    case NODE_WIN:
        draft_store(draft, CELL_WINNER, integer(0), player_operand(draft, node, WINNER_NONE));
        return known_fixed(VALUE_BOOLEAN, false);
    case NODE_SET_ATTRIBUTE:
        set_attribute(draft, node);
        break;
    case NODE_AWARD:
        award(draft, node);
        break;
    case NODE_NEXT_PLAYER:
        next_player(draft);
        break;
    default: /* errors and sets */
        draft_give_up(draft);
    }
    return known_fixed(VALUE_BOOLEAN, true);
}

void draft_follow_built_in(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    if (node->kind == NODE_MOVE)
        follow_move(draft, node, exits);
    else if (node->kind == NODE_EMPTY)
        draft_branch(draft, OP_EQUAL, content_of(draft, named(draft, node, 0, TABLE_LOCATION)),
                     integer(0), exits);
    else
        draft_deliver(draft, result_of(draft, node), exits);
}
