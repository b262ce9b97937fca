#include "engines/check/rule_check.h"

#include "base/lines.h"
#include "engines/check/conformance.h"
#include "engines/rules/parse/reader.h"
#include "engines/rules/steps.h"

#include <stdlib.h>
#include <string.h>

extern const struct game rules_game;

bool rules_recognise(const char *text, size_t size)
{
    struct lines lines;
    struct error unused;
    bool found = false;
    lines_from_bytes(&lines, "", text, size, (struct text_kind){.unchecked = true}, &unused);
    for (const char *start; !found && (start = lines_next(&lines));) {
        const char *stop = start + strlen(start);
        while (start < stop && (unsigned char)*start <= ' ')
            start++;
        while (start < stop && (unsigned char)stop[-1] <= ' ')
            stop--;
        found = reader_section_of(start, stop - start) >= 0;
    }
    lines_free(&lines);
    return found;
}

static bool check_input(const struct input *input, FILE *warnings, struct error *error)
{
    struct variant variant = {
        .game = &rules_game, .spec = input->name, .more = &(struct more_steps){MORE_STEPS}};
    struct rule_reader reader = {input, &variant.pool, warnings, error};
    const struct model *model = reader_open(&reader) ? reader_build(&reader) : NULL;
    bool fine = model && rule_game_open(&variant, model, error);
    if (fine && variant.steps.player(variant.rules, variant_new_state(&variant, &variant.pool)) < 0)
        fine = reader_fail(&reader, model->rules[0].place, "no rule allows a first move");
    if (fine && !model->orderless)
        reader_warn(
            &reader, model->rules[0].place,
            "a condition overwrites a variable of `element` or `from`, or may read one that "
            "another condition set, so moves are listed slowly and depend on their order");
    fine = fine && conformance_check_variant(&variant, 1, error);
    pool_free(&variant.pool);
    return fine;
}

bool rules_check(const char *path, FILE *warnings, struct error *error)
{
    struct inputs inputs = {0};
    const struct input *input = inputs_load(&inputs, NULL, path, error);
    bool fine = input && check_input(input, warnings, error);
    inputs_free(&inputs);
    return fine;
}

static void notice_input(const struct input *input, FILE *notices)
{
    char *text = NULL;
    size_t size = 0;
    struct pool pool = {0};
    struct error unused;
    struct rule_reader reader = {input, &pool, open_memstream(&text, &size), &unused};
    if (!reader.warnings)
        return;
    if (reader_open(&reader))
        reader_build(&reader);
    fclose(reader.warnings);
    size_t first = strcspn(text, "\n");
    if (size > 0)
        fprintf(notices, "%.*s\n", (int)first, text);
    if (size > first + 1)
        fprintf(notices, "%s: for its other warnings, run marathon check on this file\n",
                input->name);
    free(text);
    pool_free(&pool);
}

void rules_notice(const struct inputs *inputs, FILE *notices)
{
    for (int i = 0; notices && i < inputs->count; i++)
        if (rules_recognise(inputs->items[i]->content, inputs->items[i]->size))
            notice_input(inputs->items[i], notices);
}
