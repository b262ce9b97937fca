#include "base/spec.h"
#include "base/lines.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#define SPACES " \t\r\n"

static char *trimmed(struct pool *pool, const char *text, size_t length)
{
    while (length > 0 && isspace((unsigned char)text[0])) {
        text++;
        length--;
    }
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return pool_span(pool, text, length);
}

static char *lowered(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return text;
}

/* A spec's name, or a key. */
static const char *word_of(struct pool *pool, const char *text, size_t length)
{
    const char *word = line_tidy(pool_span(pool, text, length));
    return lowered(trimmed(pool, word, strlen(word)));
}

/* Reads the value at `*text`, and leaves that at the comma or the end. NULL for a stray quote. */
static const char *take_value(struct pool *pool, const char **text)
{
    const char *at = *text + strspn(*text, SPACES);
    if (*at != '"') {
        *text = at + strcspn(at, ",");
        return trimmed(pool, at, (size_t)(*text - at));
    }
    char *value = pool_text(pool, at);
    size_t length = 0;
    for (at++; *at && *at != '"'; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        value[length++] = *at;
    }
    value[length] = '\0';
    if (*at != '"')
        return NULL;
    *text = at + 1 + strspn(at + 1, SPACES);
    return **text == ',' || **text == '\0' ? value : NULL;
}

static bool take_setting(struct spec *spec, const char **text, struct error *error)
{
    size_t length = strcspn(*text, "=,");
    const char *key = word_of(spec->pool, *text, length);
    if ((*text)[length] != '=' || !*key) {
        error_set(error, "expected key=value, found \"%s\"", key);
        if (isdigit((unsigned char)*key) && spec->count > 0)
            error_append(error, "; commas separate parameters, so write decimals with a point");
        return false;
    }
    *text += length + 1;
    const char *value = take_value(spec->pool, text);
    if (!value)
        return error_set(error, "the quotes around the value of %s do not match", key);
    if (spec_get(spec, key))
        return error_set(error, "%s is given twice", key);
    return spec_set(spec, key, value, error);
}

/* The built-in that takes a file of this name, or NULL. */
static const char *reader_of(const char *name)
{
    const char *extension = strrchr(name, '.');
    if (extension && strcmp(extension, ".py") == 0)
        return "python";
    return extension && strcmp(extension, ".rules") == 0 ? "rules" : NULL;
}

bool spec_parse(struct spec *spec, struct pool *pool, const char *text, struct error *error)
{
    if (text_valid_prefix(text, strlen(text)) != strlen(text))
        return error_set(error, "a spec is not valid UTF-8");
    size_t length = strcspn(text, ":");
    *spec = (struct spec){.pool = pool, .name = word_of(pool, text, length)};
    if (reader_of(spec->name) && !strchr(spec->name, '=')) {
        spec->name = reader_of(spec->name);
        spec_set(spec, "file", trimmed(pool, text, length), error);
    }
    if (!*spec->name || strpbrk(spec->name, "=,"))
        return error_set(error, "\"%s\" is not of the form name or name:key=value,key=value", text);
    for (const char *at = text + length; *at && at[1 + strspn(at + 1, SPACES)];) {
        at++;
        if (!take_setting(spec, &at, error))
            return error_prefix(error, "in \"%s\": ", text);
    }
    return true;
}

const char *spec_get(const struct spec *spec, const char *key)
{
    for (int i = 0; i < spec->count; i++)
        if (strcasecmp(spec->settings[i].key, key) == 0)
            return spec->settings[i].value;
    return NULL;
}

void spec_remove(struct spec *spec, const char *key)
{
    int kept = 0;
    for (int i = 0; i < spec->count; i++)
        if (strcasecmp(spec->settings[i].key, key) != 0)
            spec->settings[kept++] = spec->settings[i];
    spec->count = kept;
}

bool spec_set(struct spec *spec, const char *key, const char *value, struct error *error)
{
    spec_remove(spec, key);
    if (spec->count == SPEC_MAX_SETTINGS)
        return error_set(error, "a spec holds at most %d parameters", SPEC_MAX_SETTINGS);
    struct spec_setting setting = {lowered(pool_text(spec->pool, key)),
                                   pool_text(spec->pool, value)};
    int at = spec->count++;
    for (; at > 0 && strcmp(spec->settings[at - 1].key, setting.key) > 0; at--)
        spec->settings[at] = spec->settings[at - 1];
    spec->settings[at] = setting;
    return true;
}

/* Writes `text` between `quote`s, with `escape` before each quote or escape in it. */
static void put_quoted(struct bytes *out, const char *text, char quote, char escape)
{
    bytes_put(out, &quote, 1);
    for (; *text; text++) {
        if (*text == quote || *text == escape)
            bytes_put(out, &escape, 1);
        bytes_put(out, text, 1);
    }
    bytes_put(out, &quote, 1);
}

static const char *keep_text(struct bytes *text, struct pool *pool)
{
    const char *kept = pool_text(pool, bytes_text(text));
    bytes_free(text);
    return kept;
}

const char *spec_text(const struct spec *spec)
{
    struct bytes text = {0};
    bytes_printf(&text, "%s", spec->name);
    for (int i = 0; i < spec->count; i++) {
        const char *value = spec->settings[i].value;
        bytes_printf(&text, "%c%s=", i ? ',' : ':', spec->settings[i].key);
        if (!*value || strpbrk(value, ",\"") || isspace((unsigned char)value[0]) ||
            isspace((unsigned char)value[strlen(value) - 1]))
            put_quoted(&text, value, '"', '\\');
        else
            bytes_printf(&text, "%s", value);
    }
    return keep_text(&text, spec->pool);
}

bool text_list_parse(struct text_list *list, struct pool *pool, const char *value,
                     struct error *error)
{
    const char **items = pool_alloc(pool, strlen(value) / 2 + 2, sizeof *items);
    char *out = pool_alloc(pool, strlen(value) + 1, 1);
    *list = (struct text_list){.items = items};
    for (const char *at = value + strspn(value, SPACES); *at; at += strspn(at, SPACES)) {
        items[list->count++] = out;
        bool quoted = false;
        for (; *at && (quoted || !strchr(SPACES, *at)); at++) {
            if (*at != '\'')
                *out++ = *at;
            else if (quoted && at[1] == '\'')
                *out++ = *at++;
            else
                quoted = !quoted;
        }
        if (quoted)
            return error_set(error, "a quote is not closed in the list %s", value);
        *out++ = '\0';
    }
    return true;
}

const char *text_list_text(struct text_list list, struct pool *pool)
{
    struct bytes text = {0};
    for (int i = 0; i < list.count; i++) {
        bytes_put(&text, " ", i > 0);
        if (!*list.items[i] || strpbrk(list.items[i], SPACES "'"))
            put_quoted(&text, list.items[i], '\'', '\'');
        else
            bytes_printf(&text, "%s", list.items[i]);
    }
    return keep_text(&text, pool);
}
