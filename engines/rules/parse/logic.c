/* Reads the functions, scorings, end conditions and rules. */
#include "base/text.h"
#include "engines/rules/parse/reader.h"

#include <string.h>
#include <strings.h>

static struct rule_node *list_at(struct rule_reader *reader, enum rule_node_kind kind,
                                 struct place place)
{
    return node_new(reader->pool, (struct rule_node){kind, .place = place}, 0, NULL);
}

static struct rule_node *read_header(struct rule_reader *reader, const struct rule_entry *line)
{
    size_t length = strcspn(line->value, "(");
    const char *name = reader_slice(reader, line, line->value, line->value + length).value;
    struct function function = {.body = list_at(reader, NODE_BODY, line->place)};
    if (strpbrk(name, "=!<>+-*/%),\"$ \t") || !*name) {
        reader_fail(reader, line->place,
                    "expected a function's header, such as Name or Name($A,$B)");
        return NULL;
    }
    for (const char *at = line->value + length; *at == '(' || *at == ',';) {
        const char *end = at + 1 + strcspn(at + 1, ",)");
        struct rule_entry slice = reader_slice(reader, line, at + 1, end);
        const struct rule_node *variable = reader_parse(reader, &slice);
        if (!variable || variable->kind != NODE_VARIABLE || !*end) {
            reader_fail(reader, slice.place,
                        "a header lists variables that are not in [PARAMETERS], as in Name($A,$B)");
            return NULL;
        }
        function.parameters =
            pool_extend(reader->pool, function.parameters, function.parameter_count, sizeof(int));
        function.parameters[function.parameter_count++] = variable->number;
        at = end;
    }
    int number = reader_function(reader, name);
    if (reader->model->functions[number].body)
        reader_warn(reader, line->place, "this replaces the earlier function %s", name);
    reader->model->functions[number] = function;
    return function.body;
}

static bool read_functions(struct rule_reader *reader)
{
    struct entries lines = reader->sections[SECTION_EXPRESSIONS];
    struct rule_node *body = NULL;
    for (int i = 0; i < lines.count; i++) {
        const struct rule_entry *line = &lines.items[i];
        if (body && strcasecmp(line->value, "END") == 0) {
            body = NULL;
            continue;
        }
        struct rule_node *node = body ? reader_parse(reader, line) : read_header(reader, line);
        if (!node)
            return false;
        if (body)
            node_append(body, reader->pool, node);
        else
            body = node;
    }
    if (body)
        reader_warn(reader, body->place, "this starts a function that has no END");
    return true;
}

/* Pairs each entry `player` of a record with its entry `points`. */
static struct rule_node *read_awards(struct rule_reader *reader, struct entries record,
                                     const char *player, const char *points)
{
    struct rule_node *players = list_at(reader, NODE_STEPS, record.items->place);
    struct rule_node *amounts = list_at(reader, NODE_STEPS, record.items->place);
    for (const struct rule_entry *entry = record.items; entry < record.items + record.count;
         entry++) {
        if (!entry_is(entry, player) && !entry_is(entry, points))
            continue;
        struct rule_node *node = reader_parse(reader, entry);
        if (!node)
            return NULL;
        node_append(entry_is(entry, player) ? players : amounts, reader->pool, node);
    }
    if (players->count != amounts->count) {
        reader_fail(reader, record.items->key_place, "each \"%s=\" needs one \"%s=\"", player,
                    points);
        return NULL;
    }
    for (int i = 0; i < players->count; i++) {
        struct rule_node *pair[] = {players->children[i], amounts->children[i]};
        struct rule_node head = {NODE_AWARD, .word = "an award", .place = pair[0]->place};
        players->children[i] = node_new(reader->pool, head, 2, pair);
        reader->model->has_scores = true;
    }
    return players;
}

static struct rule_node *read_winner(struct rule_reader *reader, struct entries record)
{
    const struct rule_entry *entry = entries_find(record, "winner");
    if (!entry) {
        reader_fail(reader, record.items->key_place, "this situation needs a line \"winner=\"");
        return NULL;
    }
    struct rule_node *winner = reader_parse(reader, entry);
    struct rule_node head = {NODE_WIN, .word = "winner", .place = entry->place};
    return winner ? node_new(reader->pool, head, 1, &winner) : NULL;
}

/* Each record becomes IF(situation holds, its consequence, true). */
static bool read_situations(struct rule_reader *reader, enum section_kind section,
                            struct rule_node *list)
{
    struct pool *pool = reader->pool;
    for (struct entries record = {0}; reader_next_record(reader, section, &record);) {
        struct place place = record.items->place;
        struct rule_node *situation = reader_parse(reader, record.items);
        if (!situation)
            return false;
        struct rule_node *parts[] = {
            node_new(pool, (struct rule_node){NODE_HOLDS, .place = place}, 1, &situation),
            section == SECTION_ENDINGS ? read_winner(reader, record)
                                       : read_awards(reader, record, "player", "score"),
            list_at(reader, NODE_STEPS, place),
        };
        if (!parts[1])
            return false;
        node_append(list, pool,
                    node_new(pool, (struct rule_node){NODE_IF, .place = place}, 3, parts));
    }
    return true;
}

static bool read_optional(struct rule_reader *reader, struct entries record, const char *key,
                          struct rule_node **out)
{
    const struct rule_entry *entry = entries_find(record, key);
    *out = entry ? reader_parse(reader, entry) : NULL;
    return !entry || *out;
}

static bool read_pattern(struct rule_reader *reader, struct entries record, const char *key,
                         int *out)
{
    struct model *model = reader->model;
    const struct rule_entry *entry = entries_find(record, key);
    if (!entry)
        return reader_fail(reader, record.items->place, "the rule %s needs a line \"%s=\"",
                           record.items->value, key);
    const struct rule_node *text = reader_parse_pattern(reader, entry);
    if (!text)
        return false;
    for (int i = 0; i < text->count; i++)
        if (text->children[i]->kind != NODE_VARIABLE)
            return reader_fail(reader, text->children[i]->place,
                               "a pattern would set this parameter; use a variable, and compare "
                               "the two in the condition");
    model->patterns =
        pool_extend(reader->pool, model->patterns, model->pattern_count, sizeof *model->patterns);
    model->patterns[model->pattern_count].text = text;
    *out = model->pattern_count++;
    return true;
}

static bool read_rule(struct rule_reader *reader, struct entries record, struct rule *rule)
{
    const struct rule_entry *text = entries_find(record, "text");
    *rule =
        (struct rule){record.items->value, record.items->place, .text = text ? text->value : NULL};
    if (!read_pattern(reader, record, "element", &rule->patterns[VARIABLE_ELEMENT]) ||
        !read_pattern(reader, record, "from", &rule->patterns[VARIABLE_FROM]) ||
        !read_pattern(reader, record, "to", &rule->patterns[VARIABLE_TO]) ||
        !read_optional(reader, record, "state", &rule->state) ||
        !read_optional(reader, record, "player", &rule->player) ||
        !read_optional(reader, record, "condition", &rule->condition) ||
        !read_optional(reader, record, "followup", &rule->followup))
        return false;
    rule->awards = read_awards(reader, record, "awardPlayer", "withScore");
    return rule->awards;
}

static bool read_rules(struct rule_reader *reader)
{
    struct model *model = reader->model;
    struct dictionary names = {0};
    for (struct entries record = {0}; reader_next_record(reader, SECTION_RULES, &record);) {
        const struct rule_entry *name = record.items;
        int number = dictionary_add(&names, reader->pool, name->value);
        if (number == MODEL_MAX_RULES)
            return reader_fail(reader, name->place, "a file may have at most %d rules",
                               MODEL_MAX_RULES);
        if (number < model->rule_count)
            reader_warn(reader, name->place, "this replaces the earlier rule %s", name->value);
        else
            model->rules =
                pool_extend(reader->pool, model->rules, model->rule_count++, sizeof *model->rules);
        if (!read_rule(reader, record, &model->rules[number]))
            return false;
    }
    return model->rule_count > 0 ||
           reader_fail(reader, (struct place){1, 1}, "there are no rules; add [GAME RULES]");
}

/* Why a call must fail, or NULL. */
static const char *fault_of_call(struct rule_reader *reader, const struct rule_node *call)
{
    const struct model *model = reader->model;
    const struct function *function = &model->functions[call->number];
    if (function->body && function->parameter_count != call->count)
        return pool_format(reader->pool, "%s takes %d argument%s, not %d", call->word,
                           function->parameter_count, function->parameter_count == 1 ? "" : "s",
                           call->count);
    if (function->body)
        return function->body->count ? NULL : pool_format(reader->pool, "%s is empty", call->word);
    struct suggestion suggestion = {.typed = call->word};
    for (int i = 0; i < model->function_names.count; i++)
        if (model->functions[i].body)
            suggestion_offer(&suggestion, model->function_names.texts[i]);
    struct error cause;
    error_set(&cause, "there is no function \"%s\"", call->word);
    suggestion_append(&suggestion, "define it in [EXPRESSIONS]; built-in names are in upper case",
                      &cause);
    return pool_text(reader->pool, cause.message);
}

bool reader_read_logic(struct rule_reader *reader)
{
    struct model *model = reader->model;
    model->scorings = list_at(reader, NODE_STEPS, (struct place){1, 1});
    model->endings = list_at(reader, NODE_BODY, (struct place){1, 1});
    if (!read_functions(reader) || !read_situations(reader, SECTION_SCORINGS, model->scorings) ||
        !read_situations(reader, SECTION_ENDINGS, model->endings) || !read_rules(reader))
        return false;
    for (int i = 0; i < reader->calls->count; i++) {
        struct rule_node *call = reader->calls->children[i];
        const char *fault = fault_of_call(reader, call);
        if (fault) {
            reader_warn(reader, call->place, "%s", fault);
            *call = (struct rule_node){NODE_ERROR, .word = fault, .place = call->place};
        }
    }
    return true;
}
