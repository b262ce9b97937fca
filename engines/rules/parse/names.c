/* Does all the work on strings ahead of play: tables of facts by symbol, the symbols that each
 * pattern matches, and the steps that lead from a template and its numbers to a symbol. */
#include "engines/rules/parse/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Past the number, or NULL if there is none that fits. */
static const char *read_number(const char *text, int32_t *out)
{
    if (!isdigit((unsigned char)text[*text == '-']))
        return NULL;
    char *end = NULL;
    long long number = strtoll(text, &end, 10);
    *out = (int32_t)number;
    return number == *out ? end : NULL;
}

int name_indices(const char *name, int32_t *indices)
{
    const char *at = strchr(name, '(');
    int count = 0;
    while (at && (*at == '(' || *at == ',') && count < MODEL_MAX_INDICES) {
        at = read_number(at + 1, &indices[count]);
        count += at != NULL;
    }
    return count;
}

/* Whether filling in the shape can give exactly `name`, and with which numbers. */
static bool fits_template(const char *shape, const char *name, int32_t *numbers)
{
    for (; *shape; shape++) {
        if (*shape != TEMPLATE_MARK) {
            if (*name++ != *shape)
                return false;
            continue;
        }
        const char *end = read_number(name, numbers++);
        if (!end || (name[*name == '-'] == '0' && end != name + 1))
            return false;
        name = end;
    }
    return !*name;
}

/* Whether the name has a run of digits at each placeholder, and no other digits. */
static bool fits_pattern(const char *shape, const char *name)
{
    for (int32_t unused = 0; name && *shape; shape++) {
        if (isdigit((unsigned char)*name))
            name = *shape == TEMPLATE_MARK ? read_number(name, &unused) : NULL;
        else
            name = *shape == *name ? name + 1 : NULL;
    }
    return name && !*name;
}

static int32_t *entry_of(struct model *model, int table, int symbol)
{
    return &model->tables[model_table_offset(model, table) + symbol];
}

static void describe_symbol(struct model *model, int symbol, const char *name)
{
    int32_t indices[MODEL_MAX_INDICES];
    int count = name_indices(name, indices);
    for (int i = 0; i < MODEL_MAX_INDICES; i++) {
        *entry_of(model, TABLE_INDICES + i, symbol) = i < count ? indices[i] : NO_INDEX;
        name += strcspn(name, "0123456789");
        read_number(name, entry_of(model, TABLE_RUNS + i, symbol));
        name += strspn(name, "0123456789");
    }
    bool is_element = symbol >= 1 && symbol <= model->element_count;
    const struct element *element = &model->elements[is_element ? symbol : 0];
    *entry_of(model, TABLE_ELEMENT, symbol) = is_element ? symbol : 0;
    *entry_of(model, TABLE_ELEMENT_TYPE, symbol) = element->type;
    *entry_of(model, TABLE_STATES, symbol) = element->states;
    for (int i = 0; i < ATTRIBUTE_COUNT; i++)
        *entry_of(model, TABLE_ATTRIBUTES + i, symbol) = is_element ? element->attributes[i] : -1;
}

static int base_of(struct rule_reader *reader, int symbol)
{
    const char *name = reader->model->symbols.texts[symbol];
    return reader_symbol(reader, pool_span(reader->pool, name, strcspn(name, "(")));
}

static void fill_tables(struct rule_reader *reader)
{
    struct model *model = reader->model;
    for (int symbol = 0; symbol < model->symbols.count; symbol++)
        base_of(reader, symbol);
    model->loose = model->symbols.count;
    model->tables =
        pool_alloc(reader->pool, model_table_offset(model, TABLE_COUNT), sizeof(int32_t));
    for (int symbol = 0; symbol < model->loose; symbol++) {
        describe_symbol(model, symbol, model->symbols.texts[symbol]);
        *entry_of(model, TABLE_BASE, symbol) = base_of(reader, symbol);
    }
    describe_symbol(model, model->loose, "");
    for (int i = 1; i <= model->location_count; i++) {
        const struct location *location = &model->locations[i];
        *entry_of(model, TABLE_LOCATION, location->name) = i;
        *entry_of(model, TABLE_LOCATION_NAME, i) = location->name;
        *entry_of(model, TABLE_LOCATION_TYPE, location->name) = location->type;
    }
    for (int table = 0; table < TABLE_COUNT; table++) {
        int32_t *low = &model->table_low[table];
        int32_t *high = &model->table_high[table];
        *low = *high = model_look_up(model, table, 0);
        for (int symbol = 1; symbol <= model->loose; symbol++) {
            int32_t value = model_look_up(model, table, symbol);
            *low = value < *low ? value : *low;
            *high = value > *high ? value : *high;
        }
    }
}

/* Enters the steps of a template, or only counts them if `next_node` is NULL. */
static size_t walk_template(struct model *model, struct template *template, int *next_node)
{
    int count = 0;
    for (const char *at = template->shape; (at = strchr(at, TEMPLATE_MARK)); count++)
        template->irregular |= isdigit((unsigned char)*++at) != 0;
    size_t steps = 0;
    for (int symbol = 0; symbol < model->loose; symbol++) {
        int32_t numbers[MODEL_MAX_INDICES] = {0};
        if (!fits_template(template->shape, model->symbols.texts[symbol], numbers))
            continue;
        steps += count;
        for (int i = 0, from = template->root; next_node && i < count; i++) {
            struct name_step *step = model_step_entry(model, from, numbers[i]);
            if (!step->from)
                *step = (struct name_step){from, numbers[i], i + 1 < count ? ++*next_node : symbol};
            from = step->to;
        }
    }
    return steps;
}

static void link_templates(struct rule_reader *reader)
{
    struct model *model = reader->model;
    model->templates = pool_alloc(reader->pool, model->shapes.count, sizeof *model->templates);
    int next_node = model->loose;
    size_t steps = 0;
    for (int i = 0; i < model->shapes.count; i++) {
        model->templates[i] = (struct template){model->shapes.texts[i], ++next_node};
        steps += walk_template(model, &model->templates[i], NULL);
    }
    while (model->name_step_mask <= 2 * steps)
        model->name_step_mask = 2 * model->name_step_mask + 1;
    model->name_steps =
        pool_alloc(reader->pool, (size_t)model->name_step_mask + 1, sizeof *model->name_steps);
    for (int i = 0; i < model->shapes.count; i++)
        walk_template(model, &model->templates[i], &next_node);
}

static void link_pattern(struct rule_reader *reader, struct pattern *pattern, int role)
{
    const struct model *model = reader->model;
    const struct rule_node *text = pattern->text;
    int table = role == VARIABLE_ELEMENT ? TABLE_ELEMENT : TABLE_LOCATION;
    bool any = false;
    pattern->matches = pool_alloc(reader->pool, model->loose + 1, sizeof(bool));
    for (int symbol = 0; symbol < model->loose; symbol++) {
        pattern->matches[symbol] = model_look_up(model, table, symbol) &&
                                   (text->count ? fits_pattern(model->shapes.texts[text->number],
                                                               model->symbols.texts[symbol])
                                                : symbol == text->number);
        any = any || pattern->matches[symbol];
    }
    if (!any)
        reader_warn(reader, text->place,
                    "this pattern matches no %s; a pattern is a whole name, or has a variable for "
                    "every number",
                    role == VARIABLE_ELEMENT ? "element" : "location");
}

void reader_link_names(struct rule_reader *reader)
{
    struct model *model = reader->model;
    fill_tables(reader);
    link_templates(reader);
    for (int i = 0; i < model->rule_count; i++)
        for (int role = VARIABLE_ELEMENT; role <= VARIABLE_TO; role++)
            link_pattern(reader, &model->patterns[model->rules[i].patterns[role]], role);
}
