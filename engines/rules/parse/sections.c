/* Splits a rule file into sections, entries and records. */
#include "base/lines.h"
#include "base/text.h"
#include "engines/rules/parse/reader.h"

#include <string.h>
#include <strings.h>

enum { MOST_KEYS = 12 };

/* The first key starts a record. A section without keys takes any. */
static const struct {
    const char *name;
    const char *keys[MOST_KEYS];
} layouts[SECTION_COUNT] = {
    [SECTION_BOARD] = {"BOARD", {"image", "concepts"}},
    [SECTION_CAMERA] = {"REALBOARD ELEMENT TYPES",
                        {"name", "state", "hueMin", "hueMax", "saturationMin", "saturationMax",
                         "valueMin", "valueMax", "sizeMin", "sizeMax"}},
    [SECTION_ELEMENT_TYPES] = {"ELEMENT TYPES", {"name", "states", "sized", "image", "point"}},
    [SECTION_LOCATION_TYPES] = {"LOCATION TYPES", {"name", "relevant", "image", "shape", "point"}},
    [SECTION_LOCATIONS] = {"LOCATIONS", {"name", "type", "point", "camera", "robot"}},
    [SECTION_PLAYERS] = {"PLAYER NAMES"},
    [SECTION_ELEMENTS] = {"MOVABLE ELEMENTS",
                          {"name", "type", "location", "player", "state", "zindex"}},
    [SECTION_EXPRESSIONS] = {"EXPRESSIONS"},
    [SECTION_SCORINGS] = {"SCORINGS", {"situation", "player", "score"}},
    [SECTION_ENDINGS] = {"END OF GAME", {"situation", "winner"}},
    [SECTION_RULES] = {"GAME RULES",
                       {"name", "element", "from", "to", "state", "player", "condition", "followup",
                        "awardPlayer", "withScore", "text"}},
    [SECTION_PARAMETERS] = {"PARAMETERS"},
};

bool entry_is(const struct rule_entry *entry, const char *key)
{
    return strcasecmp(entry->key, key) == 0;
}

const struct rule_entry *entries_find(struct entries entries, const char *key)
{
    for (int i = entries.count - 1; i >= 0; i--)
        if (entry_is(&entries.items[i], key))
            return &entries.items[i];
    return NULL;
}

bool reader_next_record(const struct rule_reader *reader, enum section_kind section,
                        struct entries *record)
{
    struct entries all = reader->sections[section];
    int first = record->items ? (int)(record->items - all.items) + record->count : 0;
    if (first == all.count)
        return false;
    *record = (struct entries){all.items + first, 1};
    while (first + record->count < all.count &&
           !entry_is(&record->items[record->count], layouts[section].keys[0]))
        record->count++;
    return true;
}

struct rule_entry reader_slice(struct rule_reader *reader, const struct rule_entry *entry,
                               const char *start, const char *end)
{
    while (start < end && (unsigned char)*start <= ' ')
        start++;
    while (start < end && (unsigned char)end[-1] <= ' ')
        end--;
    struct rule_entry slice = *entry;
    slice.value = pool_span(reader->pool, start, end - start);
    slice.place.column += (int)(start - entry->value);
    return slice;
}

int reader_section_of(const char *line, size_t length)
{
    for (int i = 0; i < SECTION_COUNT; i++)
        if (length == strlen(layouts[i].name) + 2 && line[0] == '[' &&
            strncasecmp(line + 1, layouts[i].name, length - 2) == 0)
            return i;
    return -1;
}

static bool refuse_section(struct rule_reader *reader, const struct rule_entry *line)
{
    struct suggestion suggestion = {.typed = line->value};
    for (int i = 0; i < SECTION_COUNT; i++)
        suggestion_offer(&suggestion, pool_format(reader->pool, "[%s]", layouts[i].name));
    reader_fail(reader, line->place, "there is no section %s", line->value);
    return suggestion_append(&suggestion, "a section's name stands alone on its line",
                             reader->error);
}

static bool is_known_key(struct rule_reader *reader, int section, const struct rule_entry *entry)
{
    const char *const *keys = layouts[section].keys;
    struct suggestion suggestion = {.typed = entry->key};
    for (int i = 0; keys[i]; i++)
        if (entry_is(entry, keys[i]))
            return true;
    for (int i = 0; keys[i] && reader->warnings; i++)
        suggestion_offer(&suggestion, keys[i]);
    if (suggestion.best)
        reader_warn(reader, entry->key_place, "[%s] ignores the key \"%s\"; did you mean \"%s\"?",
                    layouts[section].name, entry->key, suggestion.best);
    else if (keys[0])
        reader_warn(reader, entry->key_place, "[%s] ignores the key \"%s\"", layouts[section].name,
                    entry->key);
    return !keys[0];
}

static bool add_entry(struct rule_reader *reader, int section, struct rule_entry entry)
{
    struct entries *entries = &reader->sections[section];
    if (section != SECTION_EXPRESSIONS) {
        size_t length = strcspn(entry.value, "=");
        if (!entry.value[length])
            return reader_fail(reader, entry.place,
                               "a line of [%s] is KEY=VALUE, or a comment that starts with //",
                               layouts[section].name);
        entry.key = pool_span(reader->pool, entry.value, length);
        entry.key_place = entry.place;
        entry.value += length + 1;
        entry.place.column += (int)length + 1;
        if (!is_known_key(reader, section, &entry))
            return true;
        const char *first = layouts[section].keys[0];
        if (first && section != SECTION_BOARD && !entries->count && !entry_is(&entry, first))
            return reader_fail(reader, entry.key_place,
                               "a record of [%s] starts with \"%s=\", without spaces around the =",
                               layouts[section].name, first);
    }
    entries->items = pool_extend(reader->pool, entries->items, entries->count, sizeof entry);
    entries->items[entries->count++] = entry;
    return true;
}

static bool add_line(struct rule_reader *reader, int *section, struct rule_entry line)
{
    size_t length = strlen(line.value);
    if (length == 1)
        reader_warn(reader, line.place, "a line of one character is dropped; write (%s) to keep it",
                    line.value);
    if (length < 2 || strncmp(line.value, "//", 2) == 0)
        return true;
    size_t valid = text_valid_prefix(line.value, length);
    if (valid < length)
        return reader_fail(reader, (struct place){line.place.line, line.place.column + (int)valid},
                           "this is not valid UTF-8; save the file in that encoding");
    const char *comment = strstr(line.value, " //");
    if (comment)
        reader_warn(
            reader,
            (struct place){line.place.line, line.place.column + (int)(comment - line.value) + 1},
            "this is read as part of the line; a comment needs a line of its own");
    if (line.value[0] != '[')
        return add_entry(reader, *section, line);
    *section = reader_section_of(line.value, length);
    return *section >= 0 || refuse_section(reader, &line);
}

/* Patterns drop spaces, so a name of two words can only be joined by a no-break one. That is on
 * purpose unless the one header that every file needs has lost its plain space too. */
static bool joins_a_name(const char *text)
{
    for (const char *name = text; (name = strcasestr(name, "name="));) {
        name += strlen("name=");
        size_t length = strcspn(name, "(\r\n");
        if (length > 2 && memmem(name + 1, length - 2, "\u00a0", 2))
            return strcasestr(text, "[PLAYER NAMES]") != NULL;
    }
    return false;
}

bool reader_split(struct rule_reader *reader)
{
    const struct input *input = reader->input;
    struct lines lines;
    bool done = lines_from_bytes(&lines, input->name, input->content, input->size,
                                 (struct text_kind){.unchecked = true}, reader->error);
    int section = SECTION_BOARD;
    bool exact = joins_a_name(bytes_text(&lines.text));
    for (const char *text;
         done && (text = exact ? lines_next_exact(&lines) : lines_next(&lines));) {
        struct rule_entry line = {.key = "", .value = text, .place = {lines.number, 1}};
        done = add_line(reader, &section, reader_slice(reader, &line, text, text + strlen(text)));
    }
    lines_free(&lines);
    return done;
}
