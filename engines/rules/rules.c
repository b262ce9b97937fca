/* The game `rules`, whose rules come from a file. */
#include "engines/rules/parse/reader.h"
#include "engines/rules/steps.h"

#include <ctype.h>

struct rules_options {
    const struct input *file;
    int values[MODEL_MAX_PARAMETERS];
};

static const struct param rules_params[] = {
    PARAM_FILE(struct rules_options, file, "the rule file, which may declare more parameters"),
};

static bool declare(const void *options, struct param_table *table, struct pool *pool,
                    struct error *error)
{
    struct rule_reader reader = {((const struct rules_options *)options)->file, pool,
                                 .error = error};
    if (!reader.input)
        return error_set(error, "rules needs a file, as in rules:file=mine.rules");
    if (!reader_open(&reader))
        return false;
    for (int i = 0; i < reader.parameter_count; i++) {
        const struct rule_parameter *parameter = &reader.parameters[i];
        char *name = pool_text(pool, parameter->name);
        for (char *at = name; *at; at++)
            *at = (char)tolower((unsigned char)*at);
        table->items[table->count++] = (struct param){
            .name = name,
            .type = PARAM_TYPE_INT,
            .offset = offsetof(struct rules_options, values) + i * sizeof(int),
            .number = parameter->value,
            .min = parameter->low,
            .max = parameter->high,
            .help = *parameter->help ? parameter->help : "declared by the rule file",
        };
    }
    return true;
}

static bool open_rules(struct variant *variant, struct error *error)
{
    const struct rules_options *options = variant->options;
    struct rule_reader reader = {options->file, &variant->pool, .error = error};
    if (!reader_open(&reader))
        return false;
    for (int i = 0; i < reader.parameter_count; i++)
        reader.parameters[i].value = options->values[i];
    struct entries board = reader.sections[SECTION_BOARD];
    for (const struct rule_entry *entry = board.items; entry < board.items + board.count; entry++)
        if (entry_is(entry, "concepts"))
            variant->concepts = pool_format(
                &variant->pool, "%s %s", variant->concepts ? variant->concepts : "", entry->value);
    const struct model *model = reader_build(&reader);
    if (model && rule_game_open(variant, model, error))
        return true;
    return reader.parameter_count > 0 && error_append(error, " (in %s)", variant->spec);
}

const struct input *rules_file_of(const struct variant *variant)
{
    const struct rules_options *options = variant->options;
    return variant->game->open == open_rules ? options->file : NULL;
}

const struct game rules_game = {
    .about =
        {
            .name = "rules",
            .help = "your own game or puzzle, from a rule file in the S3Games language",
            .revision = 1,
            ABOUT_PARAMS(struct rules_options, rules_params),
            .declare = declare,
        },
    .open = open_rules,
};
