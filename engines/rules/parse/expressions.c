/* Parses expressions. There is no precedence: everything groups to the right. */
#include "engines/rules/parse/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SEPARATORS "=!<>+-*/%(),\"$ \t"

enum { DEEPEST_NESTING = 400 };

struct word {
    const char *text;
    enum rule_node_kind kind;
    int arguments, number;
};

static const struct word prefixes[] = {
    {"NOT", NODE_NOT}, {"ABS", NODE_ABS}, {"-", NODE_NEGATE}, {NULL}};

static const struct word operators[] = {
    {"==", NODE_EQUAL},      {"!=", NODE_UNEQUAL},
    {"<", NODE_LESS},        {"<=", NODE_AT_MOST},
    {">", NODE_GREATER},     {">=", NODE_AT_LEAST},
    {"+", NODE_ADD},         {"-", NODE_SUBTRACT},
    {"*", NODE_MULTIPLY},    {"/", NODE_DIVIDE},
    {"%", NODE_REMAINDER},   {"=", NODE_ASSIGN},
    {"AND", NODE_AND},       {"OR", NODE_OR},
    {"IN", NODE_IN},         {"SETMINUS", NODE_SETMINUS},
    {"SUBSET", NODE_SUBSET}, {"INTERSECT", NODE_INTERSECT},
    {"UNION", NODE_UNION},   {NULL},
};

static const struct word built_ins[] = {
    {"IF", NODE_IF, 3},
    {"FORALL", NODE_FORALL, 4},
    {"FORSOME", NODE_FORSOME, 4},
    {"LOCTYPE", NODE_LOOK_UP, 1, TABLE_LOCATION_TYPE},
    {"ELTYPE", NODE_LOOK_UP, 1, TABLE_ELEMENT_TYPE},
    {"STATE", NODE_ATTRIBUTE, 1, ATTRIBUTE_STATE},
    {"OWNER", NODE_ATTRIBUTE, 1, ATTRIBUTE_OWNER},
    {"ZINDEX", NODE_ATTRIBUTE, 1, ATTRIBUTE_ZINDEX},
    {"SETSTATE", NODE_SET_ATTRIBUTE, 2, ATTRIBUTE_STATE},
    {"SETOWNER", NODE_SET_ATTRIBUTE, 2, ATTRIBUTE_OWNER},
    {"SETZINDEX", NODE_SET_ATTRIBUTE, 2, ATTRIBUTE_ZINDEX},
    {"LOCATION", NODE_LOCATION, 1},
    {"CONTENT", NODE_CONTENT, 1},
    {"EMPTY", NODE_EMPTY, 1},
    {"INDEX", NODE_INDEX, 1},
    {"INDEXA", NODE_INDEX, 2},
    {"UNINDEX", NODE_UNINDEX, 1},
    {"PLAYER", NODE_PLAYER},
    {"SCORE", NODE_SCORE, 1},
    {"MOVE", NODE_MOVE, 3},
    {"NEXTPLAYER", NODE_NEXT_PLAYER},
    {NULL},
};

struct parser {
    struct rule_reader *reader;
    const struct rule_entry *entry;
    const char *rest;
    const char *token; /* "" at the end */
    struct place place;
    int depth;
};

static const struct word *find_word(const struct word *words, const char *text)
{
    while (words->text && strcmp(words->text, text) != 0)
        words++;
    return words->text ? words : NULL;
}

static void advance(struct parser *parser)
{
    const char *start = parser->rest + strspn(parser->rest, " \t");
    size_t length = strcspn(start, SEPARATORS);
    length += length == 0 && *start;
    parser->rest = start + length;
    parser->token = pool_span(parser->reader->pool, start, length);
    parser->place = parser->entry->place;
    parser->place.column += (int)(start - parser->entry->value);
    const char *next = parser->rest + strspn(parser->rest, " \t");
    if (*start && strchr("<>=!", *start) && *next == '=') {
        parser->token = pool_format(parser->reader->pool, "%c=", *start);
        parser->rest = next + 1;
    }
}

static bool is_at(const struct parser *parser, const char *text)
{
    return strcmp(parser->token, text) == 0;
}

static bool accept(struct parser *parser, const char *text)
{
    bool found = is_at(parser, text);
    if (found)
        advance(parser);
    return found;
}

static struct rule_node *refuse(struct parser *parser, const char *wanted)
{
    if (!*parser->token)
        reader_fail(parser->reader, parser->place, "expected %s before the end of the line",
                    wanted);
    else
        reader_fail(parser->reader, parser->place, "expected %s, not \"%s\"%s", wanted,
                    parser->token,
                    strpbrk(parser->token, "{}") ? "; braces need spaces, as in { 1,2 }" : "");
    return NULL;
}

/* Makes a node of the token, and moves past it. */
static struct rule_node *take(struct parser *parser, enum rule_node_kind kind, int32_t number)
{
    struct rule_node head = {kind, number, .word = parser->token, .place = parser->place};
    advance(parser);
    return node_new(parser->reader->pool, head, 0, NULL);
}

/* A mistake that counts only if play reaches it. */
static struct rule_node *fail_later(struct parser *parser, struct place place, const char *cause)
{
    reader_warn(parser->reader, place, "%s", cause);
    return node_new(parser->reader->pool,
                    (struct rule_node){NODE_ERROR, .word = cause, .place = place}, 0, NULL);
}

/* A parameter becomes its value. */
static struct rule_node *parse_variable(struct parser *parser)
{
    struct rule_reader *reader = parser->reader;
    struct place place = parser->place;
    advance(parser);
    if (strchr(SEPARATORS, *parser->token))
        return refuse(parser, "the name of a variable");
    struct rule_node *node = take(parser, NODE_INTEGER, 0);
    node->place = place;
    for (int i = 0; i < reader->parameter_count; i++) {
        node->number = reader->parameters[i].value;
        if (strcmp(node->word, reader->parameters[i].name) == 0)
            return node;
    }
    node->kind = NODE_VARIABLE;
    node->number = dictionary_add(&reader->model->variables, reader->pool, node->word);
    node_append(reader->variable_uses, reader->pool, node);
    if (node->number < MODEL_MAX_VARIABLES)
        return node;
    reader_fail(reader, place, "a file may use at most %d variables",
                MODEL_MAX_VARIABLES - HIDDEN_VARIABLES);
    return NULL;
}

/* Reads up to `closer`, and leaves that. */
static struct rule_node *parse_text(struct parser *parser, const char *closer)
{
    struct rule_reader *reader = parser->reader;
    struct rule_node head = {NODE_TEXT, .word = "a placeholder", .place = parser->place};
    struct rule_node *node = node_new(reader->pool, head, 0, NULL);
    char *shape =
        pool_alloc(reader->pool, strlen(parser->token) + strcspn(parser->rest, "\"") + 2, 1);
    char *end = shape;
    while (!is_at(parser, closer)) {
        if (!*parser->token || is_at(parser, "\""))
            return refuse(parser, *closer ? "a closing quote" : "a pattern without quotes");
        if (!is_at(parser, "$")) {
            end = stpcpy(end, parser->token);
            advance(parser);
            continue;
        }
        if (node->count == MODEL_MAX_INDICES)
            return refuse(parser, "at most six placeholders in a string");
        struct rule_node *placeholder = parse_variable(parser);
        if (!placeholder)
            return NULL;
        if (is_at(parser, "$")) {
            reader_warn(reader, placeholder->place,
                        "of two adjacent placeholders the first is lost");
            continue;
        }
        *end++ = TEMPLATE_MARK;
        node_append(node, reader->pool, placeholder);
    }
    node->kind = node->count ? NODE_TEXT : NODE_NAME;
    node->number = node->count ? dictionary_add(&reader->model->shapes, reader->pool, shape)
                               : reader_symbol(reader, shape);
    return node;
}

static struct rule_node *parse_integer(struct parser *parser)
{
    char *end = NULL;
    long long number = strtoll(parser->token, &end, 10);
    if (*end || number > INT32_MAX)
        return refuse(parser, "a whole number up to 2147483647");
    return take(parser, NODE_INTEGER, (int32_t)number);
}

static struct rule_node *parse_expression(struct parser *parser);

static struct rule_node *parse_list(struct parser *parser, struct rule_node *node,
                                    const char *closer)
{
    do {
        struct rule_node *item = parse_expression(parser);
        if (!item)
            return NULL;
        node_append(node, parser->reader->pool, item);
    } while (accept(parser, ","));
    if (accept(parser, closer))
        return node;
    return refuse(parser, *closer == ')' ? "a comma or \")\"" : "a comma or \"}\"");
}

/* Moves the first child, which must be a variable, into the node's number. */
static struct rule_node *bind_variable(struct parser *parser, struct rule_node *node)
{
    const struct rule_node *variable = node->children[0];
    struct pool *pool = parser->reader->pool;
    if (variable->kind != NODE_VARIABLE)
        return fail_later(
            parser, variable->place,
            pool_format(pool, "%s can set a variable only, not a value or parameter", node->word));
    node->number = variable->number;
    return node_new(pool, *node, node->count - 1, node->children + 1);
}

static struct rule_node *complete_built_in(struct parser *parser, struct rule_node *node,
                                           int arguments)
{
    struct pool *pool = parser->reader->pool;
    if (node->count != arguments) {
        const char *cause = pool_format(pool, "%s takes %d argument%s, not %d", node->word,
                                        arguments, arguments == 1 ? "" : "s", node->count);
        struct rule_node *missing = fail_later(parser, node->place, cause);
        while (node->count < arguments)
            node_append(node, pool, missing);
        node->count = arguments;
    }
    if (node->kind == NODE_SET_ATTRIBUTE)
        parser->reader->model->changes[node->number] = true;
    if (node->kind == NODE_INDEX && arguments == 1) {
        struct rule_node *first = node_new(pool, (struct rule_node){NODE_INTEGER, 1}, 0, NULL);
        return node_new(pool, *node, 2, (struct rule_node *[]){first, node->children[0]});
    }
    bool loops = node->kind == NODE_FORALL || node->kind == NODE_FORSOME;
    return loops ? bind_variable(parser, node) : node;
}

static bool ends_expression(const struct parser *parser)
{
    return !*parser->token || is_at(parser, ")") || is_at(parser, ",") || is_at(parser, "}");
}

static void drop_leftovers(struct parser *parser)
{
    bool stray = parser->depth == 1 && *parser->token;
    if ((ends_expression(parser) && !stray) || find_word(operators, parser->token))
        return;
    reader_warn(parser->reader, parser->place,
                "what follows the call is ignored; is an operator missing?");
    for (int open = 0; *parser->token && (stray || open > 0 || !ends_expression(parser));
         advance(parser))
        open += is_at(parser, "(") - is_at(parser, ")");
}

static struct rule_node *parse_call(struct parser *parser)
{
    struct rule_reader *reader = parser->reader;
    const struct word *built_in = find_word(built_ins, parser->token);
    struct rule_node *node = built_in
                                 ? take(parser, built_in->kind, built_in->number)
                                 : take(parser, NODE_CALL, reader_function(reader, parser->token));
    if (accept(parser, "(")) {
        if (is_at(parser, ")"))
            return refuse(parser, "an argument (a call without any has no brackets)");
        if (!parse_list(parser, node, ")"))
            return NULL;
        drop_leftovers(parser);
    }
    if (built_in)
        return complete_built_in(parser, node, built_in->arguments);
    node_append(reader->calls, reader->pool, node);
    return node;
}

static struct rule_node *parse_operand(struct parser *parser)
{
    const char *token = parser->token;
    if (is_at(parser, "$"))
        return parse_variable(parser);
    if (isdigit((unsigned char)*token))
        return parse_integer(parser);
    if (strcasecmp(token, "true") == 0 || strcasecmp(token, "false") == 0)
        return take(parser, NODE_BOOLEAN, strcasecmp(token, "true") == 0);
    if (accept(parser, "\"")) {
        struct rule_node *text = parse_text(parser, "\"");
        advance(parser);
        return text;
    }
    if (accept(parser, "(")) {
        struct rule_node *inner = parse_expression(parser);
        if (!inner)
            return NULL;
        inner->bracketed = true;
        return accept(parser, ")") ? inner : refuse(parser, "an operator or \")\"");
    }
    if (is_at(parser, "{") || is_at(parser, "{}")) {
        parser->reader->model->has_sets = true;
        struct rule_node *set = take(parser, NODE_SET, 0);
        bool is_empty = strcmp(set->word, "{}") == 0 || accept(parser, "}");
        return is_empty ? set : parse_list(parser, set, "}");
    }
    if (strchr(SEPARATORS "{}", *token) || find_word(operators, token))
        return refuse(parser, "a value");
    return parse_call(parser);
}

static struct rule_node *parse_chain(struct parser *parser)
{
    struct rule_node *left = NULL;
    const struct word *word = find_word(prefixes, parser->token);
    if (!word) {
        left = parse_operand(parser);
        word = find_word(operators, parser->token);
        if (!left || !word)
            return left;
    }
    struct rule_node *node = take(parser, word->kind, 0);
    struct rule_node *right = parse_expression(parser);
    if (!right)
        return NULL;
    if (left)
        node_append(node, parser->reader->pool, left);
    node_append(node, parser->reader->pool, right);
    reader_check_grouping(parser->reader, node);
    return node->kind == NODE_ASSIGN ? bind_variable(parser, node) : node;
}

static struct rule_node *parse_expression(struct parser *parser)
{
    if (parser->depth == DEEPEST_NESTING) {
        reader_fail(parser->reader, parser->place,
                    "this expression is too long; split it over the lines of a function");
        return NULL;
    }
    parser->depth++;
    struct rule_node *node = parse_chain(parser);
    parser->depth--;
    return node;
}

struct rule_node *reader_parse(struct rule_reader *reader, const struct rule_entry *entry)
{
    struct parser parser = {reader, entry, entry->value};
    advance(&parser);
    struct rule_node *node = parse_expression(&parser);
    return node && *parser.token ? refuse(&parser, "an operator") : node;
}

struct rule_node *reader_parse_pattern(struct rule_reader *reader, const struct rule_entry *entry)
{
    struct parser parser = {reader, entry, entry->value};
    advance(&parser);
    return parse_text(&parser, "");
}
