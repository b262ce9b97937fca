#include "engines/rules/real_board.h"

#include "engines/rules/parse/reader.h"
#include "engines/rules/steps.h"

#include <stdlib.h>
#include <string.h>

/* The element's type, then its state if the type has several. */
static void put_kind(const struct model *model, const struct element *element, int state,
                     struct bytes *out)
{
    for (const char *at = model->symbols.texts[element->type]; *at; at++)
        bytes_printf(out, "%c", strchr(" \t,", *at) ? '_' : *at);
    if (element->states > 1)
        bytes_printf(out, "(%d)", state);
}

void real_board_pieces(const struct variant *variant, const void *state, struct bytes *out)
{
    const struct rule_game *game = variant->rules;
    const struct model *model = game->model;
    const int32_t *cells = state;
    for (int location = 1; location <= model->location_count; location++) {
        int element = cells[CELL_CONTENTS + location];
        if (game->display.sites[location] == SITE_NONE)
            continue;
        if (element)
            put_kind(model, &model->elements[element],
                     model_attribute(model, cells, ATTRIBUTE_STATE, element), out);
        bytes_printf(out, "\n");
    }
}

static void begin_line(const struct model *model, const struct rule_entry *entry, const char *word,
                       struct bytes *out)
{
    bytes_printf(out, "%s:%d\t%s ", model->file, entry->place.line, word);
}

static void put_colour(const struct model *model, struct entries record, struct bytes *out)
{
    static const char *const bounds[][2] = {
        {"hueMin", "0"},   {"hueMax", "360"}, {"saturationMin", "0"}, {"saturationMax", "1"},
        {"valueMin", "0"}, {"valueMax", "1"}, {"sizeMin", "1"},       {"sizeMax", "1000000"}};
    const struct rule_entry *state = entries_find(record, "state");
    for (int i = 1; i <= model->element_count; i++) {
        if (strcmp(model->symbols.texts[model->elements[i].type], record.items->value) != 0)
            continue;
        begin_line(model, record.items, "colour", out);
        put_kind(model, &model->elements[i], state ? (int)strtol(state->value, NULL, 10) : 1, out);
        for (int k = 0; k < COUNT_OF(bounds); k++) {
            const struct rule_entry *bound = entries_find(record, bounds[k][0]);
            bytes_printf(out, " %s", bound ? bound->value : bounds[k][1]);
        }
        bytes_printf(out, "\n");
        return;
    }
}

/* A location off the board is a stock if a piece starts there, and else a tray. */
static void put_location(const struct rule_game *game, int location, struct entries record,
                         struct bytes *out)
{
    const struct model *model = game->model;
    const struct rule_entry *camera = entries_find(record, "camera");
    const struct rule_entry *robot = entries_find(record, "robot");
    int site = game->display.sites[location];
    int element = game->start[CELL_CONTENTS + location];
    if (camera && site != SITE_NONE) {
        begin_line(model, camera, "camera", out);
        bytes_printf(out, "%s %s\n", game->display.board.sites[site].name, camera->value);
    }
    if (!robot)
        return;
    begin_line(model, robot, site != SITE_NONE ? "pose" : element ? "stock" : "tray", out);
    if (site != SITE_NONE)
        bytes_printf(out, "%s", game->display.board.sites[site].name);
    else if (element)
        put_kind(model, &model->elements[element],
                 model->elements[element].attributes[ATTRIBUTE_STATE], out);
    bytes_printf(out, " %s\n", robot->value);
}

bool real_board_describe(const struct variant *variant, struct bytes *out, struct error *error)
{
    const struct rule_game *game = variant->rules;
    const struct model *model = game->model;
    struct pool pool = {0};
    struct rule_reader reader = {rules_file_of(variant), &pool, .error = error};
    bool done = reader_open(&reader);
    for (struct entries record = {0}; done && reader_next_record(&reader, SECTION_CAMERA, &record);)
        put_colour(model, record, out);
    for (struct entries record = {0};
         done && reader_next_record(&reader, SECTION_LOCATIONS, &record);)
        for (int i = 1; i <= model->location_count; i++)
            if (strcmp(model->symbols.texts[model->locations[i].name], record.items->value) == 0)
                put_location(game, i, record, out);
    pool_free(&pool);
    return done;
}
