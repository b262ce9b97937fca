/* Reads the players, elements and locations. */
#include "base/text.h"
#include "engines/rules/parse/reader.h"

#include <string.h>
#include <strings.h>

/* What the last record of an element's name says, kept until the locations are known. */
struct placement {
    const struct rule_entry *type, *location;
    const char *location_name;
};

static bool read_players(struct rule_reader *reader)
{
    struct model *model = reader->model;
    struct entries entries = reader->sections[SECTION_PLAYERS];
    for (int i = 0; i < entries.count; i++) {
        const struct rule_entry *entry = &entries.items[i];
        if (entry_is(entry, "score")) {
            if (!reader_constant(reader, entry, &model->first_score))
                return false;
        } else if (model->players == 2 && entry_is(entry, "3")) {
            return reader_fail(reader, entry->key_place, "a game may have at most two players");
        } else if (model->players < 2 && entry_is(entry, model->players ? "2" : "1")) {
            model->player_names[model->players++] = entry->value;
        } else {
            return reader_fail(reader, entry->key_place,
                               "[PLAYER NAMES] takes 1=NAME, then 2=NAME, and score=NUMBER");
        }
    }
    return model->players > 0 ||
           reader_fail(reader, (struct place){1, 1},
                       "there are no players; add [PLAYER NAMES] with a line 1=NAME");
}

static const struct rule_entry *require_key(struct rule_reader *reader, struct entries record,
                                            const char *key)
{
    const struct rule_entry *entry = entries_find(record, key);
    if (!entry)
        reader_fail(reader, record.items->place, "%s needs a line \"%s=\"", record.items->value,
                    key);
    return entry;
}

static bool read_element_record(struct rule_reader *reader, struct entries record,
                                struct placement *placements)
{
    struct model *model = reader->model;
    struct element element = {.attributes = {[ATTRIBUTE_STATE] = 1}};
    int32_t *attributes = element.attributes;
    struct placement placement = {.type = require_key(reader, record, "type"),
                                  .location = require_key(reader, record, "location")};
    struct name_list names;
    struct name_list locations;
    if (!placement.type || !placement.location || !reader_expand(reader, record.items, &names) ||
        !reader_expand(reader, placement.location, &locations) ||
        !reader_constant(reader, entries_find(record, "state"), &attributes[ATTRIBUTE_STATE]) ||
        !reader_constant(reader, entries_find(record, "player"), &attributes[ATTRIBUTE_OWNER]) ||
        !reader_constant(reader, entries_find(record, "zindex"), &attributes[ATTRIBUTE_ZINDEX]))
        return false;
    if (names.count != locations.count)
        return reader_fail(reader, placement.location->place,
                           "%d elements need as many locations, not %d", names.count,
                           locations.count);
    for (int i = 0; i < names.count; i++) {
        int number = reader_symbol(reader, names.names[i]);
        if (number == 0 || number > MODEL_MAX_LOCATIONS)
            return reader_fail(reader, record.items->place,
                               "each element needs a name, and there may be at most %d",
                               MODEL_MAX_LOCATIONS);
        if (number > model->element_count)
            model->elements =
                pool_extend(reader->pool, model->elements, ++model->element_count, sizeof element);
        model->elements[number] = element;
        placement.location_name = locations.names[i];
        placements[number] = placement;
    }
    return true;
}

/* The last record that declares a type. Its count is 0 if there is none. */
static struct entries find_type(const struct rule_reader *reader, enum section_kind section,
                                const char *name)
{
    struct entries found = {0};
    for (struct entries record = {0}; reader_next_record(reader, section, &record);)
        if (strcmp(record.items->value, name) == 0)
            found = record;
    return found;
}

static bool read_point(struct rule_reader *reader, const struct rule_entry *entry,
                       struct location *location)
{
    const char *comma = strchrnul(entry->value, ',');
    const char *rest = comma + (*comma == ',');
    struct rule_entry x = reader_slice(reader, entry, entry->value, comma);
    struct rule_entry y = reader_slice(reader, entry, rest, strchrnul(rest, ','));
    location->has_point = true;
    return reader_constant(reader, &x, &location->x) && reader_constant(reader, &y, &location->y);
}

static bool read_location_record(struct rule_reader *reader, struct entries record,
                                 struct dictionary *known)
{
    struct model *model = reader->model;
    const struct rule_entry *type = require_key(reader, record, "type");
    struct name_list names;
    if (!type || !reader_expand(reader, record.items, &names))
        return false;
    struct entries declared = find_type(reader, SECTION_LOCATION_TYPES, type->value);
    if (!declared.count)
        return reader_fail(reader, type->place, "[LOCATION TYPES] has no type \"%s\"", type->value);
    const struct rule_entry *relevant = entries_find(declared, "relevant");
    const struct rule_entry *point = entries_find(record, "point");
    struct location location = {.type = reader_symbol(reader, type->value),
                                .relevant = !relevant || strcasecmp(relevant->value, "yes") == 0};
    if (point && !read_point(reader, point, &location))
        return false;
    for (int i = 0; i < names.count; i++) {
        int number = dictionary_add(known, reader->pool, names.names[i]);
        if (number == 0 || number > MODEL_MAX_LOCATIONS)
            return reader_fail(reader, record.items->place,
                               "each location needs a name, and there may be at most %d",
                               MODEL_MAX_LOCATIONS);
        if (number > model->location_count)
            model->locations = pool_extend(reader->pool, model->locations, ++model->location_count,
                                           sizeof location);
        location.name = reader_symbol(reader, names.names[i]);
        model->locations[number] = location;
    }
    return true;
}

static bool assign_keys(struct rule_reader *reader)
{
    struct model *model = reader->model;
    for (int i = 1; i <= model->location_count; i++) {
        struct location *location = &model->locations[i];
        location->key = location->relevant ? i : 1;
        while (model->locations[location->key].type != location->type)
            location->key++;
        if (!location->relevant && location->key == i) {
            location->first_group = model->group_count;
            model->group_count += model->kind_count;
        }
        location->first_group = model->locations[location->key].first_group;
    }
    return model->group_count <= MODEL_MAX_GROUPS ||
           reader_fail(reader, reader->sections[SECTION_LOCATION_TYPES].items->place,
                       "there are too many irrelevant types for so many types of element");
}

static bool refuse_location(struct rule_reader *reader, const struct placement *placement,
                            const struct dictionary *locations)
{
    struct suggestion suggestion = {.typed = placement->location_name};
    for (int i = 1; i < locations->count; i++)
        suggestion_offer(&suggestion, locations->texts[i]);
    reader_fail(reader, placement->location->place, "there is no location \"%s\"",
                placement->location_name);
    return suggestion_append(&suggestion, "declare it in [LOCATIONS]", reader->error);
}

static bool place_elements(struct rule_reader *reader, const struct placement *placements,
                           const struct dictionary *locations)
{
    struct model *model = reader->model;
    struct dictionary kinds = {0};
    int *holders = pool_alloc(reader->pool, locations->count, sizeof *holders);
    for (int i = 1; i <= model->element_count; i++) {
        const struct placement *placement = &placements[i];
        const char *type = placement->type->value;
        struct element *element = &model->elements[i];
        element->location = dictionary_find(locations, placement->location_name);
        if (element->location <= 0)
            return refuse_location(reader, placement, locations);
        if (holders[element->location])
            return reader_fail(reader, placement->location->place, "%s and %s both start on %s",
                               model->symbols.texts[holders[element->location]],
                               model->symbols.texts[i], placement->location_name);
        holders[element->location] = i;
        struct entries declared = find_type(reader, SECTION_ELEMENT_TYPES, type);
        if (!declared.count && placement->type != placements[i - 1].type)
            reader_warn(reader, placement->type->place, "[ELEMENT TYPES] has no type \"%s\"", type);
        if (!reader_constant(reader, entries_find(declared, "states"), &element->states))
            return false;
        const struct rule_entry *sized = entries_find(declared, "sized");
        element->is_sized = sized && strcasecmp(sized->value, "yes") == 0;
        element->type = reader_symbol(reader, type);
        element->kind = dictionary_add(
            &kinds, reader->pool,
            pool_format(reader->pool, "%d %s", element->attributes[ATTRIBUTE_STATE], type));
    }
    model->kind_count = kinds.count;
    return true;
}

static void check_yes_or_no(struct rule_reader *reader, enum section_kind section, const char *key)
{
    struct entries entries = reader->sections[section];
    for (int i = 0; i < entries.count; i++) {
        const struct rule_entry *entry = &entries.items[i];
        if (entry_is(entry, key) && strcasecmp(entry->value, "yes") != 0 &&
            strcasecmp(entry->value, "no") != 0)
            reader_warn(reader, entry->place, "\"%s\" counts as no; write yes or no", entry->value);
    }
}

bool reader_read_pieces(struct rule_reader *reader)
{
    struct model *model = reader->model;
    struct pool *pool = reader->pool;
    struct placement *placements = pool_alloc(pool, MODEL_MAX_LOCATIONS + 1, sizeof *placements);
    struct dictionary locations = {0};
    dictionary_add(&locations, pool, "");
    model->elements = pool_extend(pool, NULL, 0, sizeof *model->elements);
    model->locations = pool_extend(pool, NULL, 0, sizeof *model->locations);
    if (!read_players(reader))
        return false;
    check_yes_or_no(reader, SECTION_LOCATION_TYPES, "relevant");
    check_yes_or_no(reader, SECTION_ELEMENT_TYPES, "sized");
    /* The elements come first, since they are the first symbols. */
    for (struct entries record = {0}; reader_next_record(reader, SECTION_ELEMENTS, &record);)
        if (!read_element_record(reader, record, placements))
            return false;
    for (struct entries record = {0}; reader_next_record(reader, SECTION_LOCATIONS, &record);)
        if (!read_location_record(reader, record, &locations))
            return false;
    return place_elements(reader, placements, &locations) && assign_keys(reader);
}
