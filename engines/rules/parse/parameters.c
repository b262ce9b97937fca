/* Reads [PARAMETERS], whose lines are NAME=DEFAULT, then perhaps a range, then perhaps help:
 *
 *     width=7, 4..12, columns of the board */
#include "base/text.h"
#include "engines/rules/parse/reader.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool read_integer(struct rule_reader *reader, struct rule_entry entry, int32_t *out)
{
    int64_t number = 0;
    if (!text_to_integer(entry.value, &number) || number < INT32_MIN || number > INT32_MAX)
        return reader_fail(reader, entry.place,
                           "\"%s\" is not a whole number; a parameter is written as in "
                           "width=7, 4..12, columns of the board",
                           entry.value);
    *out = (int32_t)number;
    return true;
}

static bool read_name(struct rule_reader *reader, const struct rule_entry *entry, const char **out)
{
    struct rule_entry key = {.value = entry->key};
    const char *name = reader_slice(reader, &key, key.value, strchr(key.value, '\0')).value;
    bool plain = isalpha((unsigned char)name[0]);
    for (const char *at = name; *at; at++)
        plain = plain && (isalnum((unsigned char)*at) || *at == '_');
    if (!plain)
        return reader_fail(reader, entry->key_place,
                           "a parameter's name is a letter, then letters, digits and _");
    /* A config's entry uses these for itself. */
    static const char *const reserved[] = {"file", "game", "name", "together"};
    bool taken = false;
    for (int i = 0; i < COUNT_OF(reserved); i++)
        taken = taken || strcasecmp(name, reserved[i]) == 0;
    for (int i = 0; i < reader->parameter_count; i++)
        taken = taken || strcasecmp(name, reader->parameters[i].name) == 0;
    *out = name;
    return !taken ||
           reader_fail(reader, entry->key_place, "the name \"%s\" is taken; choose another", name);
}

static bool read_parameter(struct rule_reader *reader, const struct rule_entry *entry,
                           struct rule_parameter *out)
{
    *out = (struct rule_parameter){.low = INT32_MIN, .high = INT32_MAX};
    const char *rest = strchrnul(entry->value, ',');
    if (!read_name(reader, entry, &out->name) ||
        !read_integer(reader, reader_slice(reader, entry, entry->value, rest), &out->value))
        return false;
    rest += *rest == ',';
    const char *end = strchrnul(rest, ',');
    const char *dots = strstr(rest, "..");
    if (dots && dots < end) {
        if (!read_integer(reader, reader_slice(reader, entry, rest, dots), &out->low) ||
            !read_integer(reader, reader_slice(reader, entry, dots + 2, end), &out->high))
            return false;
        rest = end + (*end == ',');
    }
    out->help = reader_slice(reader, entry, rest, strchr(rest, '\0')).value;
    return (out->value >= out->low && out->value <= out->high) ||
           reader_fail(reader, entry->place, "the default %d lies outside the range %d..%d",
                       out->value, out->low, out->high);
}

bool reader_read_parameters(struct rule_reader *reader)
{
    struct entries entries = reader->sections[SECTION_PARAMETERS];
    for (int i = 0; i < entries.count; i++) {
        if (i == MODEL_MAX_PARAMETERS)
            return reader_fail(reader, entries.items[i].key_place,
                               "a file may have at most %d parameters", MODEL_MAX_PARAMETERS);
        if (!read_parameter(reader, &entries.items[i], &reader->parameters[i]))
            return false;
        reader->parameter_count++;
    }
    return true;
}
