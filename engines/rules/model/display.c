#include "engines/rules/model/display.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 100 };

int display_owner(const struct display *display, const int32_t *cells, int element)
{
    int owner = model_attribute(display->model, cells, ATTRIBUTE_OWNER, element);
    return owner >= 1 && owner <= display->model->players ? owner : display->owners[element];
}

/* The size or state that is shown with a piece, or -1. */
static int number_of(const struct model *model, const int32_t *cells, int element)
{
    if (model->elements[element].is_sized)
        return (int)((unsigned)model_look_up(model, TABLE_INDICES, element) % 1000);
    if (model->elements[element].states > 1)
        return (int)((unsigned)model_attribute(model, cells, ATTRIBUTE_STATE, element) % 1000);
    return -1;
}

/* A piece is its type's letter, then its size or state. Where both players have the type, the
 * owner's number follows instead; or, if that place is taken, the second player's is in lower case.
 */
static void glyph_of(const struct display *display, const int32_t *cells, int element, char out[5])
{
    int letter = (unsigned char)display->glyphs[element][0];
    int number = number_of(display->model, cells, element);
    int owner = display_owner(display, cells, element);
    if (display->is_shared[element] && number < 0)
        number = owner;
    else if (display->is_shared[element] && owner == 2)
        letter = tolower(letter);
    if (number < 0)
        snprintf(out, 5, "%c", letter);
    else
        snprintf(out, 5, "%c%u", letter, number % 1000U);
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
        int owner = display_owner(display, cells, element);
        pieces[site] = (struct piece){1, (int8_t)(owner - 1)};
        if (model->elements[element].is_sized)
            snprintf(pieces[site].glyph, sizeof pieces[site].glyph, "=%u",
                     number_of(model, cells, element) % 1000U);
        else if (!owner || !is_plain_stone(display, element))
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

void display_align(struct display *display, struct site *sites, struct pool *pool)
{
    const struct model *model = display->model;
    align_axis(display, 0, pool);
    align_axis(display, 1, pool);
    display->has_axes = display->board.site_count > 0;
    for (int i = 0; i < display->board.site_count; i++) {
        const char *name = sites[i].name;
        display->has_axes &= name[0] == 'a' + display->lines[0][i] && display->line_counts[1] > 1 &&
                             strtol(name + 1, NULL, 10) == 1 + display->lines[1][i];
    }
    for (const struct rule *rule = model->rules; rule < model->rules + model->rule_count; rule++)
        if (rule->text && strchr(rule->text, '$') && !strchr(rule->text, '@'))
            display->is_numbered = display->has_axes;
    for (int i = 0; display->is_numbered && i < display->board.site_count; i++)
        snprintf(sites[i].name, sizeof sites[i].name, "%u.%u", (display->lines[0][i] + 1U) % 100,
                 (display->lines[1][i] + 1U) % 10000);
}

static void print_columns(const struct display *display, FILE *out)
{
    for (int column = 0, gap = 3; column < display->line_counts[0]; column++) {
        fprintf(out, "%*s", gap, "");
        gap = 3 - (display->is_numbered ? fprintf(out, "%d", column + 1)
                                        : fprintf(out, "%c", 'a' + column));
    }
    fputc('\n', out);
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
        if (display->is_shared[element] && number_of(model, cells, element) >= 0)
            fprintf(out, " (%c for %s)", tolower(*glyph), model->player_names[1]);
        else if (display->is_shared[element])
            fprintf(out, " (%s1 %s, %s2 %s)", glyph, model->player_names[0], glyph,
                    model->player_names[1]);
        shown[(int)*glyph] = true;
        separator = ", ";
    }
    if (*separator)
        fputc('\n', out);
}

void display_print(const struct display *display, const int32_t *cells, FILE *out)
{
    const struct model *model = display->model;
    if (display->has_axes)
        print_columns(display, out);
    for (int row = 0; row < display->line_counts[1]; row++)
        print_row(display, cells, row, out);
    print_legend(display, cells, out);
    for (int player = 0; model->has_scores && player < model->players; player++)
        fprintf(out, "%s %d%s", model->player_names[player], cells[CELL_SCORES + player],
                player + 1 < model->players ? ", " : "\n");
}
