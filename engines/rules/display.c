#include "engines/rules/display.h"

#include <math.h>
#include <string.h>

enum { WIDEST_ROW = 200, MOST_ROWS = 200 };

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

static void print_row(const struct display *display, const int32_t *cells, long row, FILE *out)
{
    const struct model *model = display->model;
    char line[WIDEST_ROW + 8];
    size_t end = 0;
    memset(line, ' ', sizeof line);
    for (int location = 1; location <= model->location_count; location++) {
        if (display->sites[location] == SITE_NONE)
            continue;
        const struct site *site = &display->board.sites[display->sites[location]];
        if (lroundf(site->y) != row || 3 * site->x >= WIDEST_ROW)
            continue;
        char glyph[5] = ".";
        if (cells[CELL_CONTENTS + location])
            glyph_of(display, cells, cells[CELL_CONTENTS + location], glyph);
        size_t column = (size_t)lroundf(3 * site->x);
        memcpy(line + column, glyph, strlen(glyph));
        end = column + strlen(glyph) > end ? column + strlen(glyph) : end;
    }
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
    float bottom = -1;
    for (int i = 0; i < display->board.site_count; i++)
        bottom = fmaxf(bottom, display->board.sites[i].y);
    for (long row = 0; row <= lroundf(fminf(bottom, MOST_ROWS)); row++)
        print_row(display, cells, row, out);
    print_legend(display, cells, out);
    for (int player = 0; model->has_scores && player < model->players; player++)
        fprintf(out, "%s %d%s", model->player_names[player], cells[CELL_SCORES + player],
                player + 1 < model->players ? ", " : "\n");
}
