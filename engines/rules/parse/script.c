/* Spells out, as expressions, how a rule is tried and what a move does. The interpreter, the
 * compiler and the tracing of variables then need to know expressions only. */
#include "engines/rules/parse/reader.h"

struct writer {
    struct rule_reader *reader;
    struct place place;
};

/* The children end at the first NULL. */
static struct rule_node *make(const struct writer *writer, enum rule_node_kind kind, int number,
                              struct rule_node *const children[4])
{
    int count = 0;
    while (count < 4 && children[count])
        count++;
    struct rule_node head = {kind, number, .word = "an award", .place = writer->place};
    return node_new(writer->reader->pool, head, count, children);
}

static struct rule_node *leaf(const struct writer *writer, enum rule_node_kind kind, int number)
{
    return make(writer, kind, number, (struct rule_node *[4]){NULL});
}

static struct rule_node *variable(const struct writer *writer, int number)
{
    return leaf(writer, NODE_VARIABLE, number);
}

static struct rule_node *assign(const struct writer *writer, int number, struct rule_node *value)
{
    return make(writer, NODE_ASSIGN, number, (struct rule_node *[4]){value});
}

static struct rule_node *equal(const struct writer *writer, struct rule_node *left,
                               struct rule_node *right)
{
    return make(writer, NODE_EQUAL, 0, (struct rule_node *[4]){left, right});
}

static struct rule_node *match(const struct writer *writer, const struct rule *rule, int role)
{
    return make(writer, NODE_MATCH, rule->patterns[role],
                (struct rule_node *[4]){variable(writer, role)});
}

/* A rule's `state` or `player`, which is matched and not evaluated. */
static struct rule_node *match_number(const struct writer *writer, struct rule_node *pattern,
                                      struct rule_node *value)
{
    if (!pattern)
        return leaf(writer, NODE_BOOLEAN, true);
    if (pattern->kind == NODE_VARIABLE)
        return assign(writer, pattern->number, value);
    if (pattern->kind == NODE_INTEGER)
        return equal(writer, pattern, value);
    reader_warn(writer->reader, pattern->place,
                "this never matches; write a number or a variable, and test it in the condition");
    return leaf(writer, NODE_BOOLEAN, false);
}

static void write_tests(const struct writer *writer, struct rule *rule)
{
    struct rule_node *state = make(writer, NODE_ATTRIBUTE, ATTRIBUTE_STATE,
                                   (struct rule_node *[4]){variable(writer, VARIABLE_ELEMENT)});
    struct rule_node *source[4] = {
        match(writer, rule, VARIABLE_ELEMENT),
        match_number(writer, rule->state, state),
        match_number(writer, rule->player, leaf(writer, NODE_PLAYER, 0)),
        match(writer, rule, VARIABLE_FROM),
    };
    struct rule_node *target[4] = {match(writer, rule, VARIABLE_TO)};
    if (rule->condition)
        target[1] = make(writer, NODE_HOLDS, 0, (struct rule_node *[4]){rule->condition});
    rule->source = make(writer, NODE_BODY, 0, source);
    rule->target = make(writer, NODE_BODY, 0, target);
    rule->attempt = make(writer, NODE_BODY, 0, (struct rule_node *[4]){rule->source, rule->target});
}

/* Chooses rule `number` if one of its awards to the mover is the greatest so far. */
static struct rule_node *write_bid(const struct writer *writer, const struct rule *rule, int number)
{
    struct rule_node *bid = leaf(writer, NODE_STEPS, 0);
    struct rule_node *award = variable(writer, VARIABLE_AWARD);
    struct rule_node *better[4] = {
        make(writer, NODE_NOT, 0, (struct rule_node *[4]){variable(writer, VARIABLE_AWARDED)}),
        make(writer, NODE_GREATER, 0,
             (struct rule_node *[4]){award, variable(writer, VARIABLE_BEST)}),
    };
    struct rule_node *choose[4] = {
        assign(writer, VARIABLE_BEST, award),
        assign(writer, VARIABLE_AWARDED, leaf(writer, NODE_BOOLEAN, true)),
        assign(writer, VARIABLE_CHOSEN, leaf(writer, NODE_INTEGER, number)),
    };
    for (int i = 0; i < rule->awards->count; i++) {
        struct rule_node *const *pair = rule->awards->children[i]->children;
        struct rule_node *lines[4] = {
            equal(writer, pair[0], leaf(writer, NODE_PLAYER, 0)),
            assign(writer, VARIABLE_AWARD, pair[1]),
            make(writer, NODE_OR, 0, better),
            make(writer, NODE_STEPS, 0, choose),
        };
        node_append(bid, writer->reader->pool, make(writer, NODE_BODY, 0, lines));
    }
    return bid;
}

static struct rule_node *write_effect(const struct writer *writer, const struct rule *rule)
{
    struct rule_node *move[4] = {variable(writer, VARIABLE_ELEMENT),
                                 variable(writer, VARIABLE_FROM), variable(writer, VARIABLE_TO)};
    struct rule_node *steps[4] = {rule->awards, make(writer, NODE_MOVE, 0, move), rule->followup};
    return make(writer, NODE_STEPS, 0, steps);
}

/* What follows when rule `first` is the first to match. The later rules are still tried, for their
 * awards and for the variables that they leave. */
static struct rule_node *write_sequel(const struct writer *writer, int first,
                                      struct rule_node *const *bids,
                                      struct rule_node *const *effects)
{
    const struct model *model = writer->reader->model;
    struct pool *pool = writer->reader->pool;
    struct rule_node *opening[4] = {
        assign(writer, VARIABLE_CHOSEN, leaf(writer, NODE_INTEGER, first)),
        assign(writer, VARIABLE_AWARDED, leaf(writer, NODE_BOOLEAN, false)),
        assign(writer, VARIABLE_BEST, leaf(writer, NODE_INTEGER, 0)),
        bids[first],
    };
    struct rule_node *sequel = make(writer, NODE_STEPS, 0, opening);
    struct rule_node *effect = effects[first];
    for (int i = first + 1; i < model->rule_count; i++) {
        const struct rule *rule = &model->rules[i];
        node_append(sequel, pool,
                    make(writer, NODE_BODY, 0, (struct rule_node *[4]){rule->attempt, bids[i]}));
        if (!rule->awards->count)
            continue;
        struct rule_node *chosen =
            equal(writer, variable(writer, VARIABLE_CHOSEN), leaf(writer, NODE_INTEGER, i));
        effect = make(writer, NODE_IF, 0, (struct rule_node *[4]){chosen, effects[i], effect});
    }
    node_append(sequel, pool, effect);
    return sequel;
}

void reader_write_script(struct rule_reader *reader)
{
    struct model *model = reader->model;
    struct writer writer = {reader};
    struct rule_node *bids[MODEL_MAX_RULES];
    struct rule_node *effects[MODEL_MAX_RULES];
    int count = model->rule_count;
    for (int i = 0; i < count; i++) {
        struct rule *rule = &model->rules[i];
        writer.place = rule->place;
        write_tests(&writer, rule);
        bids[i] = write_bid(&writer, rule, i);
        effects[i] = write_effect(&writer, rule);
    }
    model->play = leaf(&writer, NODE_NO_RULE, 0);
    for (int i = count - 1; i >= 0; i--) {
        writer.place = model->rules[i].place;
        struct rule_node *branches[4] = {model->rules[i].attempt,
                                         write_sequel(&writer, i, bids, effects), model->play};
        model->play = make(&writer, NODE_IF, 0, branches);
    }
    model->verdict =
        make(&writer, NODE_STEPS, 0, (struct rule_node *[4]){model->scorings, model->endings});
}
