/* Reads a rule file into a model. The files that share this header each do one stage:
 * sections.c, parameters.c, pieces.c and logic.c, helped by expressions.c and ranges.c, then
 * names.c, script.c and flow.c. */
#ifndef MARATHON_ENGINES_RULES_PARSE_READER_H
#define MARATHON_ENGINES_RULES_PARSE_READER_H

#include "base/input.h"
#include "engines/rules/model/model.h"

#include <stdio.h>

enum section_kind {
    SECTION_BOARD,
    SECTION_CAMERA,
    SECTION_ELEMENT_TYPES,
    SECTION_LOCATION_TYPES,
    SECTION_LOCATIONS,
    SECTION_PLAYERS,
    SECTION_ELEMENTS,
    SECTION_EXPRESSIONS,
    SECTION_SCORINGS,
    SECTION_ENDINGS,
    SECTION_RULES,
    SECTION_PARAMETERS,
    SECTION_COUNT,
};

/* A line. Those of [EXPRESSIONS] have only a value. */
struct rule_entry {
    const char *key, *value;
    struct place key_place, place;
};

/* Consecutive entries: a whole section, or one record of it. */
struct entries {
    struct rule_entry *items;
    int count;
};

struct rule_parameter {
    const char *name, *help;
    int32_t value, low, high;
};

struct rule_reader {
    /* Set by the caller. */
    const struct input *input;
    struct pool *pool;
    FILE *warnings; /* or NULL */
    struct error *error;

    struct entries sections[SECTION_COUNT];
    struct rule_parameter parameters[MODEL_MAX_PARAMETERS];
    int parameter_count;
    struct model *model;
    struct rule_node *calls, *variable_uses; /* every one, as children */
};

/* Splits the file, and reads its parameters with their default values. */
bool reader_open(struct rule_reader *reader);

/* Builds the model in the pool, with the values that the parameters now have. NULL on failure. */
const struct model *reader_build(struct rule_reader *reader);

/* The section that a line such as "[Locations]" opens, or -1. */
int reader_section_of(const char *line, size_t length);

/* All below is for the stages. */

/* Both start the message with FILE:LINE:COLUMN. Failing returns false. */
bool reader_fail(struct rule_reader *reader, struct place place, const char *format, ...)
    PRINTF_LIKE(3);
void reader_warn(struct rule_reader *reader, struct place place, const char *format, ...)
    PRINTF_LIKE(3);

bool reader_split(struct rule_reader *reader);
bool reader_read_parameters(struct rule_reader *reader);
bool reader_read_pieces(struct rule_reader *reader);
bool reader_read_logic(struct rule_reader *reader);
void reader_link_names(struct rule_reader *reader);
void reader_write_script(struct rule_reader *reader);
void reader_trace_variables(struct rule_reader *reader);

/* Moves `record`, which starts zeroed, to the section's next one. False after the last. */
bool reader_next_record(const struct rule_reader *reader, enum section_kind section,
                        struct entries *record);

bool entry_is(const struct rule_entry *entry, const char *key);

/* The last entry with this key, or NULL. */
const struct rule_entry *entries_find(struct entries entries, const char *key);

/* Part of an entry's value, as an entry. */
struct rule_entry reader_slice(struct rule_reader *reader, const struct rule_entry *entry,
                               const char *start, const char *end);

/* These give NULL on failure. A pattern is a string without its quotes. */
struct rule_node *reader_parse(struct rule_reader *reader, const struct rule_entry *entry);
struct rule_node *reader_parse_pattern(struct rule_reader *reader, const struct rule_entry *entry);

/* Warns if a new operator node groups otherwise than it would in C or arithmetic. */
void reader_check_grouping(struct rule_reader *reader, const struct rule_node *node);

/* `inherits` has, for each function, the variables that it may read before it sets them. */
void reader_check_recursion(struct rule_reader *reader, const struct variable_set *inherits);

/* A whole number, or arithmetic on parameters. Leaves `out` alone if `entry` is NULL. */
bool reader_constant(struct rule_reader *reader, const struct rule_entry *entry, int32_t *out);

struct name_list {
    const char **names;
    int count;
};

/* The names that an entry stands for: one, unless it holds ranges. */
bool reader_expand(struct rule_reader *reader, const struct rule_entry *entry,
                   struct name_list *out);

int reader_symbol(struct rule_reader *reader, const char *text);

/* The number of a function, defined or not. */
int reader_function(struct rule_reader *reader, const char *name);

/* Reads up to MODEL_MAX_INDICES indices of a name such as "b(2,-1)", and returns their count. */
int name_indices(const char *name, int32_t *indices);

#endif
