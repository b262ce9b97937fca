/* Specialises operators, calls and loops. It mirrors evaluate.c. */
#include "engines/rules/compile/draft.h"

enum {
    DEEPEST_DRAFT = 700,
    OPEN_LOOP_TURNS = 24, /* unrolled where the end of a loop is not known */
};

static struct known value_of(struct draft *draft, const struct rule_node *node)
{
    if (node->kind == NODE_INTEGER)
        return known_fixed(VALUE_INTEGER, node->number);
    if (node->kind == NODE_VARIABLE)
        return draft_read(draft, node->number);
    struct label yes = {0};
    struct label no = {0};
    struct label done = {0};
    draft_follow(draft, node, (struct exits){&yes, &no, &done});
    /* A function that gives a number may also stop with false. That is taken to be rare. */
    struct label *booleans = done.edges ? &draft->ends[RESULT_GIVE_UP] : &done;
    draft_place(draft, &no);
    draft_jump(draft, booleans, known_fixed(VALUE_BOOLEAN, false));
    draft_place(draft, &yes);
    draft_jump(draft, booleans, known_fixed(VALUE_BOOLEAN, true));
    return draft_place(draft, &done);
}

struct known draft_operand(struct draft *draft, const struct rule_node *node, int child, int kind)
{
    struct known value = value_of(draft, node->children[child]);
    if (value.kind != kind)
        draft_give_up(draft);
    return draft->alive ? value : known_fixed(kind, 0);
}

/* Follows an expression that must give a boolean. */
static void follow_test(struct draft *draft, const struct rule_node *node, struct label *yes,
                        struct label *no)
{
    draft_follow(draft, node, (struct exits){yes, no, &draft->ends[RESULT_GIVE_UP]});
}

static struct known fill_template(struct draft *draft, const struct rule_node *node)
{
    const struct model *model = draft->model;
    const struct template *template = &model->templates[node->number];
    struct known name = known_fixed(VALUE_NAME, template->root);
    if (template->irregular)
        draft_give_up(draft);
    for (int i = 0; i < node->count; i++) {
        struct known number = draft_operand(draft, node, i, VALUE_INTEGER);
        if (known_is_fixed(name) && (known_is_fixed(number) || name.low == model->loose)) {
            name = known_fixed(VALUE_NAME, model_step(model, name.low, number.low));
            continue;
        }
        struct instruction step = {OP_STEP, .a = draft_slot(draft, name)};
        step.b = draft_slot(draft, number);
        name = draft_compute(draft, step, (struct known){VALUE_NAME, .high = model->loose});
    }
    return name;
}

static void branch_equal(struct draft *draft, struct known a, struct known b, struct exits exits)
{
    int loose = draft->model->loose;
    if (a.kind == KIND_MIXED || b.kind == KIND_MIXED) {
        draft_give_up(draft);
    } else if (a.kind != b.kind) {
        draft_go(draft, exits.no);
    } else if (a.kind == VALUE_NAME && a.high == loose && b.high == loose) {
        /* Two strings that are no symbols differ in their text alone. */
        struct label alike = {0};
        draft_branch(draft, OP_EQUAL, a, b, (struct exits){&alike, exits.no});
        draft_place(draft, &alike);
        draft_branch(draft, OP_EQUAL, a, known_fixed(VALUE_NAME, loose),
                     (struct exits){&draft->ends[RESULT_GIVE_UP], exits.yes});
    } else {
        draft_branch(draft, OP_EQUAL, a, b, exits);
    }
}

static struct exits swapped(struct exits exits)
{
    return (struct exits){exits.no, exits.yes, exits.other};
}

static void follow_equality(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    struct known a = value_of(draft, node->children[0]);
    struct known b = value_of(draft, node->children[1]);
    branch_equal(draft, a, b, node->kind == NODE_EQUAL ? exits : swapped(exits));
}

static void follow_integers(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    enum rule_node_kind kind = node->kind;
    struct known a = draft_operand(draft, node, 0, VALUE_INTEGER);
    struct known b = node->count == 2 ? draft_operand(draft, node, 1, VALUE_INTEGER) : a;
    bool flipped = kind == NODE_GREATER || kind == NODE_AT_MOST;
    if (node_is_arithmetic(kind))
        draft_deliver(draft, draft_calculate(draft, kind, a, b), exits);
    else
        draft_branch(draft, OP_LESS, flipped ? b : a, flipped ? a : b,
                     kind == NODE_LESS || kind == NODE_GREATER ? exits : swapped(exits));
}

/* Only a test against a set that is written out is compiled. */
static void follow_membership(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    const struct rule_node *set = node->children[1];
    if (set->kind != NODE_SET) {
        draft_give_up(draft);
        return;
    }
    struct known wanted = value_of(draft, node->children[0]);
    struct known *items = pool_alloc(&draft->scratch, set->count, sizeof *items);
    for (int i = 0; i < set->count; i++)
        items[i] = value_of(draft, set->children[i]);
    for (int i = 0; i < set->count; i++) {
        struct label next = {0};
        branch_equal(draft, wanted, items[i], (struct exits){exits.yes, &next});
        draft_place(draft, &next);
    }
    draft_go(draft, exits.no);
}

/* `exits.no` is for a body that stops the loop, and `exits.yes` for reaching its end. */
static void unroll(struct draft *draft, const struct rule_node *node, const struct known bounds[2],
                   int step, struct exits exits)
{
    struct known counter = bounds[0];
    bool open = !known_is_fixed(bounds[0]) || !known_is_fixed(bounds[1]);
    for (int turn = 0; draft->alive; turn++) {
        struct label passed = {0};
        struct label again = {0};
        if (turn == (open ? OPEN_LOOP_TURNS : MODEL_MAX_LOCATIONS))
            draft_give_up(draft);
        draft_assign(draft, node->number, counter);
        if (node->kind == NODE_FORALL)
            follow_test(draft, node->children[2], &passed, exits.no);
        else
            follow_test(draft, node->children[2], exits.no, &passed);
        draft_place(draft, &passed);
        draft_branch(draft, OP_LESS, step > 0 ? counter : bounds[1], step > 0 ? bounds[1] : counter,
                     (struct exits){&again, exits.yes});
        draft_place(draft, &again);
        counter = draft_calculate(draft, NODE_ADD, counter, known_fixed(VALUE_INTEGER, step));
    }
}

static void follow_loop(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    struct known bounds[2];
    for (int i = 0; i < 2; i++)
        bounds[i] = draft_operand(draft, node, i, VALUE_INTEGER);
    struct label up = {0};
    struct label down = {0};
    if (node->kind == NODE_FORSOME)
        exits = swapped(exits);
    draft_branch(draft, OP_LESS, bounds[1], bounds[0], (struct exits){&down, &up});
    draft_place(draft, &up);
    unroll(draft, node, bounds, 1, exits);
    draft_place(draft, &down);
    unroll(draft, node, bounds, -1, exits);
}

static void follow_choice(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    struct label yes = {0};
    struct label no = {0};
    follow_test(draft, node->children[0], node->kind == NODE_OR ? exits.yes : &yes,
                node->kind == NODE_AND ? exits.no : &no);
    if (node->kind != NODE_IF) {
        draft_place(draft, node->kind == NODE_AND ? &yes : &no);
        follow_test(draft, node->children[1], exits.yes, exits.no);
        return;
    }
    draft_place(draft, &yes);
    draft_follow(draft, node->children[1], exits);
    draft_place(draft, &no);
    draft_follow(draft, node->children[2], exits);
}

static void follow_lines(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    bool is_body = node->kind == NODE_BODY;
    for (int i = 0; i < node->count && draft->alive; i++) {
        struct label next = {0};
        struct exits onward = {&next, is_body ? exits.no : &next, &next};
        draft_follow(draft, node->children[i], is_body && i == node->count - 1 ? exits : onward);
        draft_place(draft, &next);
    }
    draft_go(draft, exits.yes);
}

static void follow_call(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    const struct function *function = &draft->model->functions[node->number];
    for (int i = 0; i < node->count; i++)
        draft_assign(draft, function->parameters[i], value_of(draft, node->children[i]));
    draft_follow(draft, function->body, exits);
}

static void follow_match(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    const struct pattern *pattern = &draft->model->patterns[node->number];
    int role = node->children[0]->number;
    bool matches = pattern->matches[draft->examples[role]];
    for (int i = 0; matches && i < pattern->text->count; i++)
        draft_assign(draft, pattern->text->children[i]->number,
                     draft_look_up(draft, TABLE_RUNS + i, VALUE_INTEGER, draft->variables[role]));
    draft_go(draft, matches ? exits.yes : exits.no);
}

static void follow_by_kind(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    switch (node->kind) {
    case NODE_INTEGER:
    case NODE_VARIABLE:
        draft_deliver(draft, value_of(draft, node), exits);
        break;
    case NODE_BOOLEAN:
        draft_go(draft, node->number ? exits.yes : exits.no);
        break;
    case NODE_NAME:
        draft_deliver(draft, known_fixed(VALUE_NAME, node->number), exits);
        break;
    case NODE_TEXT:
        draft_deliver(draft, fill_template(draft, node), exits);
        break;
    case NODE_ASSIGN:
        draft_assign(draft, node->number, value_of(draft, node->children[0]));
        draft_go(draft, exits.yes);
        break;
    case NODE_CALL:
        follow_call(draft, node, exits);
        break;
    case NODE_NOT:
        follow_test(draft, node->children[0], exits.no, exits.yes);
        break;
    case NODE_HOLDS:
        draft_follow(draft, node->children[0], (struct exits){exits.yes, exits.no, exits.no});
        break;
    case NODE_AND:
    case NODE_OR:
    case NODE_IF:
        follow_choice(draft, node, exits);
        break;
    case NODE_EQUAL:
    case NODE_UNEQUAL:
        follow_equality(draft, node, exits);
        break;
    case NODE_IN:
        follow_membership(draft, node, exits);
        break;
    case NODE_FORALL:
    case NODE_FORSOME:
        follow_loop(draft, node, exits);
        break;
    case NODE_BODY:
    case NODE_STEPS:
        follow_lines(draft, node, exits);
        break;
    case NODE_MATCH:
        follow_match(draft, node, exits);
        break;
    case NODE_NO_RULE:
        draft_go(draft, &draft->ends[draft->is_listed ? RESULT_UNREACHABLE : RESULT_GIVE_UP]);
        break;
    default:
        if (node->kind >= NODE_LESS && node->kind <= NODE_ABS)
            follow_integers(draft, node, exits);
        else
            draft_follow_built_in(draft, node, exits);
    }
}

void draft_follow(struct draft *draft, const struct rule_node *node, struct exits exits)
{
    if (--draft->effort < 0 || draft->depth == DEEPEST_DRAFT)
        draft_give_up(draft);
    if (!draft->alive)
        return;
    draft->depth++;
    follow_by_kind(draft, node, exits);
    draft->depth--;
}
