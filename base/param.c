#include "base/param.h"

#include "base/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

const struct param *param_table_find(const struct param_table *table, const char *name)
{
    for (int i = 0; i < table->count; i++)
        if (strcasecmp(table->items[i].name, name) == 0)
            return &table->items[i];
    return NULL;
}

const char *param_describe(const struct param *param, struct pool *pool)
{
    char low[NUMBER_TEXT_SIZE];
    char high[NUMBER_TEXT_SIZE];
    switch (param->type) {
    case PARAM_TYPE_BOOL:
        return "true or false";
    case PARAM_TYPE_CHOICE:
        return pool_format(pool, "one of: %s", param->choices);
    case PARAM_TYPE_TEXT:
        return "text";
    case PARAM_TYPE_LIST:
        return "a list";
    case PARAM_TYPE_FILE:
        return "a file";
    default:
        return pool_format(pool, "a %snumber from %s to %s",
                           param->type == PARAM_TYPE_REAL ? "" : "whole ",
                           text_from_real(param->min, low), text_from_real(param->max, high));
    }
}

/* The position of `text` among words with spaces between them, or -1. */
static int find_word(const char *words, const char *text, const char **found)
{
    for (int position = 0; *words; position++) {
        size_t length = strcspn(words, " ");
        *found = words;
        if (length == strlen(text) && strncasecmp(words, text, length) == 0)
            return position;
        words += length + (words[length] == ' ');
    }
    return -1;
}

static bool read_number(const struct param *param, const char *text, double *out)
{
    const char *word = NULL;
    if (param->type == PARAM_TYPE_BOOL) {
        int position = find_word("false true 0 1 no yes off on", text, &word);
        *out = position % 2;
        return position >= 0;
    }
    return text_to_real(text, out) && *out >= param->min && *out <= param->max &&
           (param->type == PARAM_TYPE_REAL || *out == floor(*out));
}

static bool refuse(const struct param *param, const char *text, struct pool *pool,
                   struct error *error)
{
    return error_set(error, "%s must be %s, not \"%s\"", param->name, param_describe(param, pool),
                     text);
}

bool param_read(const struct param *param, const char *text, struct pool *pool,
                struct param_value *out, struct error *error)
{
    *out = (struct param_value){param->name, text ? text : param->text, NAN};
    const char *word = NULL;
    struct text_list list;
    char digits[NUMBER_TEXT_SIZE];
    switch (param->type) {
    case PARAM_TYPE_TEXT:
    case PARAM_TYPE_FILE:
        if (!(param->flags & PARAM_NUMERAL) || !text_to_real(out->text, &out->number))
            out->number = NAN;
        return true;
    case PARAM_TYPE_CHOICE:
        if (find_word(param->choices, out->text, &word) < 0)
            return refuse(param, out->text, pool, error);
        out->text = pool_span(pool, word, strlen(out->text));
        return true;
    case PARAM_TYPE_LIST:
        if (!text_list_parse(&list, pool, out->text, error))
            return false;
        out->text = text_list_text(list, pool);
        return true;
    default:
        out->number = param->number;
        if (text && !read_number(param, text, &out->number))
            return refuse(param, text, pool, error);
        out->number += 0.0; /* no negative zero */
        if (param->type == PARAM_TYPE_BOOL)
            out->text = out->number != 0 ? "true" : "false";
        else
            out->text = pool_text(pool, text_from_real(out->number, digits));
        return true;
    }
}

static bool find_input(const char *pin, const struct inputs *inputs, const struct input **out,
                       struct error *error)
{
    size_t prefix = strlen(PARAM_PIN_PREFIX);
    *out = strncmp(pin, PARAM_PIN_PREFIX, prefix) == 0 ? inputs_find(inputs, pin + prefix) : NULL;
    return *out || !*pin || error_fail(error, "the content of the file %s is not at hand", pin);
}

bool param_store(const struct param *param, struct param_value value, const struct inputs *inputs,
                 struct pool *pool, void *options, struct error *error)
{
    void *field = (char *)options + param->offset;
    const char *word = NULL;
    switch (param->type) {
    case PARAM_TYPE_INT:
        *(int *)field = (int)value.number;
        break;
    case PARAM_TYPE_COUNT:
        *(int64_t *)field = (int64_t)value.number;
        break;
    case PARAM_TYPE_REAL:
        *(double *)field = value.number;
        break;
    case PARAM_TYPE_BOOL:
        *(bool *)field = value.number != 0;
        break;
    case PARAM_TYPE_CHOICE:
        *(int *)field = find_word(param->choices, value.text, &word);
        break;
    case PARAM_TYPE_TEXT:
        *(const char **)field = value.text;
        break;
    case PARAM_TYPE_LIST:
        return text_list_parse(field, pool, value.text, error);
    case PARAM_TYPE_FILE:
        return find_input(value.text, inputs, field, error);
    }
    return true;
}
