#include "engines/rules/model/display.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 100 };

/* A piece is its type's letter, then its state if the type has several. */
static void glyph_of(const struct display *display, const int32_t *cells, int element, char out[5])
{
    const struct model *model = display->model;
    unsigned state = (unsigned)model_attribute(model, cells, ATTRIBUTE_STATE, element);
    unsigned owner = (unsigned)model_attribute(model, cells, ATTRIBUTE_OWNER, element);
    if (model->elements[element].states > 1)
        snprintf(out, 5, "%c%u", display->glyphs[element][0], state % 1000);
    else if (model->changes[ATTRIBUTE_OWNER])
        snprintf(out, 5, "%c%u", display->glyphs[element][0], owner % 1000);
    else
        snprintf(out, 5, "%c", display->glyphs[element][0]);
}

/* Whether a colour alone tells the element from all others. */
static bool is_plain_stone(const struct display *display, int element)
{
    const struct model *model = display->model;
    return model->players == 2 && model->kind_count <= 3 && model->elements[element].states <= 1;
}

void display_pieces(const struct display *display, const int32_t *cells, struct piece *pieces)
{
    const struct model *model = display->model;
    for (int element = 1; element <= model->element_count; element++) {
        int site = display->sites[cells[model->where_cell + element]];
        if (site == SITE_NONE)
            continue;
        int owner = model_attribute(model, cells, ATTRIBUTE_OWNER, element);
        if (owner < 1 || owner > model->players)
            owner = display->owners[element];
        pieces[site] = (struct piece){1, (int8_t)(owner - 1)};
        if (!owner || !is_plain_stone(display, element))
            glyph_of(display, cells, element, pieces[site].glyph);
    }
}

struct coordinate {
    float value;
    int site;
};

static int compare_coordinates(const void *first, const void *second)
{
    const struct coordinate *a = first;
    const struct coordinate *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

static void align_axis(struct display *display, int axis, struct pool *pool)
{
    const struct site *sites = display->board.sites;
    int count = display->board.site_count;
    struct coordinate *sorted = pool_alloc(pool, count, sizeof *sorted);
    for (int i = 0; i < count; i++)
        sorted[i] = (struct coordinate){axis ? sites[i].y : sites[i].x, i};
    qsort(sorted, count, sizeof *sorted, compare_coordinates);
    display->lines[axis] = pool_alloc(pool, count, sizeof(int));
    for (int i = 0, line = 0; i < count; i++) {
        float gap = i ? sorted[i].value - sorted[i - 1].value : 0;
        line += (gap > 0.2F) + (gap > 1.9F);
        display->lines[axis][sorted[i].site] = line;
        display->line_counts[axis] = line + 1;
    }
}

void display_align(struct display *display, struct pool *pool)
{
    const struct model *model = display->model;
    align_axis(display, 0, pool);
    align_axis(display, 1, pool);
    display->has_axes = display->board.site_count > 0;
    for (int i = 0; i < display->board.site_count; i++) {
        const char *name = display->board.sites[i].name;
        display->has_axes &= name[0] == 'a' + display->lines[0][i] && display->line_counts[1] > 1 &&
                             strtol(name + 1, NULL, 10) == 1 + display->lines[1][i];
    }
    /* They would mislead where moves are written with numbers. */
    for (int i = 0; i < model->rule_count; i++)
        display->has_axes &= !model->rules[i].text || !strchr(model->rules[i].text, '$') ||
                             strchr(model->rules[i].text, '@');
}

static void print_row(const struct display *display, const int32_t *cells, int row, FILE *out)
{
    const struct model *model = display->model;
    char line[3 * MOST_COLUMNS + 2];
    size_t end = 0;
    memset(line, ' ', sizeof line);
    for (int location = 1; location <= model->location_count; location++) {
        int site = display->sites[location];
        if (site == SITE_NONE || display->lines[1][site] != row ||
            display->lines[0][site] >= MOST_COLUMNS)
            continue;
        char glyph[5] = ".";
        if (cells[CELL_CONTENTS + location])
            glyph_of(display, cells, cells[CELL_CONTENTS + location], glyph);
        size_t column = 3 * (size_t)display->lines[0][site];
        for (const char *at = glyph; *at; at++)
            line[column++] = *at;
        end = column > end ? column : end;
    }
    if (display->has_axes)
        fprintf(out, "%2d ", row + 1);
    fprintf(out, "%.*s\n", (int)end, line);
}

static void print_legend(const struct display *display, const int32_t *cells, FILE *out)
{
    const struct model *model = display->model;
    bool shown[128] = {false};
    const char *separator = "";
    for (int element = 1; element <= model->element_count; element++) {
        const char *glyph = display->glyphs[element];
        if (shown[(int)*glyph] || display->sites[cells[model->where_cell + element]] == SITE_NONE)
            continue;
        fprintf(out, "%s%s %s", separator, glyph,
                model->symbols.texts[model->elements[element].type]);
        shown[(int)*glyph] = true;
        separator = ", ";
    }
    if (*separator)
        fputc('\n', out);
}

void display_print(const struct display *display, const int32_t *cells, FILE *out)
{
    const struct model *model = display->model;
    for (int column = 0; display->has_axes && column < display->line_counts[0]; column++)
        fprintf(out, "%s%c%s", column ? "  " : "   ", 'a' + column,
                column + 1 < display->line_counts[0] ? "" : "\n");
    for (int row = 0; row < display->line_counts[1]; row++)
        print_row(display, cells, row, out);
    print_legend(display, cells, out);
    for (int player = 0; model->has_scores && player < model->players; player++)
        fprintf(out, "%s %d%s", model->player_names[player], cells[CELL_SCORES + player],
                player + 1 < model->players ? ", " : "\n");
}
