/* Names the locations and puts them on a plane: by their points if all have one, or else by their
 * indices. */
#include "engines/rules/model/display.h"
#include "engines/rules/parse/reader.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_LABEL = 28, LETTERS = 26 };

static int32_t index_of(const struct model *model, int location, int position)
{
    return model_look_up(model, TABLE_INDICES + position, model->locations[location].name);
}

static int base_of(const struct model *model, int location)
{
    return model_look_up(model, TABLE_BASE, model->locations[location].name);
}

/* The base of the one family of relevant names with two indices, if chess could name them; or -1.
 */
static int find_grid(const struct model *model)
{
    int grid = -1;
    for (int i = 1; i <= model->location_count; i++) {
        if (!model->locations[i].relevant || index_of(model, i, 1) == NO_INDEX)
            continue;
        if ((grid >= 0 && grid != base_of(model, i)) || index_of(model, i, 2) != NO_INDEX ||
            index_of(model, i, 0) < 1 || index_of(model, i, 0) > LETTERS ||
            index_of(model, i, 1) < 0)
            return -1;
        grid = base_of(model, i);
    }
    return grid;
}

/* "b(3,4)" becomes "c4" on the grid, and "b3.4" elsewhere. */
static char *short_name(const struct model *model, int location, int grid, struct pool *pool)
{
    if (base_of(model, location) == grid && model->locations[location].relevant &&
        index_of(model, location, 1) != NO_INDEX)
        return pool_format(pool, "%c%d", 'a' + index_of(model, location, 0) - 1,
                           index_of(model, location, 1));
    char *label = pool_text(pool, model->symbols.texts[model->locations[location].name]);
    char *end = label;
    for (const char *at = label; *at; at++)
        if (*at == ',')
            *end++ = '.';
        else if (isalnum((unsigned char)*at) || *at == '_')
            *end++ = *at;
    *end = '\0';
    return label;
}

static const char **make_labels(const struct model *model, struct pool *pool)
{
    const char **labels = pool_alloc(pool, model->location_count + 1, sizeof *labels);
    struct dictionary taken = {0};
    int grid = find_grid(model);
    /* The relevant ones choose first. */
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 1; i <= model->location_count; i++) {
            if (model->locations[i].relevant != (pass == 0))
                continue;
            labels[i] = short_name(model, i, grid, pool);
            char *folded = pool_text(pool, labels[i]);
            for (char *at = folded; *at; at++)
                *at = (char)tolower((unsigned char)*at);
            if (!*folded || strlen(folded) > LONGEST_LABEL || dictionary_find(&taken, folded) >= 0)
                labels[i] = pool_format(pool, "#%d", i);
            dictionary_add(&taken, pool, folded);
        }
    }
    return labels;
}

/* False if the points are missing, or some coincide. */
static bool place_by_points(const struct display *display, struct site *sites)
{
    const struct model *model = display->model;
    double nearest_sum = 0;
    int count = display->board.site_count;
    for (int i = 1; i <= model->location_count; i++) {
        const struct location *a = &model->locations[i];
        double nearest = count > 1 ? INFINITY : 1;
        for (int j = 1; a->relevant && a->has_point && j <= model->location_count; j++) {
            const struct location *b = &model->locations[j];
            if (j != i && b->relevant)
                nearest = fmin(nearest, fmax(fabs((double)a->x - b->x), fabs((double)a->y - b->y)));
        }
        if (a->relevant && (!a->has_point || nearest == 0))
            return false;
        nearest_sum += a->relevant ? nearest : 0;
    }
    for (int i = 1; i <= model->location_count; i++) {
        if (display->sites[i] == SITE_NONE)
            continue;
        sites[display->sites[i]].x = (float)(model->locations[i].x / nearest_sum * count);
        sites[display->sites[i]].y = (float)(model->locations[i].y / nearest_sum * count);
    }
    return true;
}

/* Puts a family of names from row `top` down, and returns the row for the next one. */
static float place_family(const struct display *display, struct site *sites, int base, float top)
{
    const struct model *model = display->model;
    float low[2] = {INFINITY, INFINITY};
    float bottom = top;
    for (int pass = 0; pass < 2; pass++) {
        for (int i = 1; i <= model->location_count; i++) {
            if (display->sites[i] == SITE_NONE || base_of(model, i) != base)
                continue;
            struct site *site = &sites[display->sites[i]];
            float at[2];
            for (int axis = 0; axis < 2; axis++) {
                at[axis] =
                    index_of(model, i, axis) == NO_INDEX ? 1 : (float)index_of(model, i, axis);
                low[axis] = fminf(low[axis], at[axis]);
            }
            site->x = at[0] - low[0];
            site->y = top + at[1] - low[1];
            bottom = fmaxf(pass ? bottom : top, site->y);
        }
    }
    return bottom + 2;
}

static void place_by_indices(const struct display *display, struct site *sites, struct pool *pool)
{
    const struct model *model = display->model;
    bool *placed = pool_alloc(pool, model->loose, sizeof *placed);
    float top = 0;
    for (int i = 1; i <= model->location_count; i++) {
        if (display->sites[i] == SITE_NONE || placed[base_of(model, i)])
            continue;
        placed[base_of(model, i)] = true;
        top = place_family(display, sites, base_of(model, i), top);
    }
    /* What two indices cannot tell apart goes into rows below. */
    for (int i = 1, moved = 0; i < display->board.site_count; i++) {
        for (int j = 0; j < i; j++) {
            if (sites[i].x == sites[j].x && sites[i].y == sites[j].y) {
                div_t cell = div(moved++, 16);
                sites[i].x = (float)cell.rem;
                sites[i].y = top + (float)cell.quot;
                break;
            }
        }
    }
}

static struct site *make_board(struct display *display, struct pool *pool)
{
    const struct model *model = display->model;
    struct site *sites = pool_alloc(pool, model->location_count, sizeof *sites);
    display->sites = pool_alloc(pool, model->location_count + 1, sizeof(int));
    for (int i = 1; i <= model->location_count; i++) {
        display->sites[i] = model->locations[i].relevant ? display->board.site_count++ : SITE_NONE;
        if (display->sites[i] == SITE_NONE)
            continue;
        char *name = sites[display->sites[i]].name;
        if (snprintf(name, sizeof sites->name, "%s", display->labels[i]) >= (int)sizeof sites->name)
            snprintf(name, sizeof sites->name, "#%d", (uint16_t)i);
    }
    if (!place_by_points(display, sites))
        place_by_indices(display, sites, pool);
    float left = INFINITY;
    float top = INFINITY;
    for (int i = 0; i < display->board.site_count; i++) {
        left = fminf(left, sites[i].x);
        top = fminf(top, sites[i].y);
    }
    for (int i = 0; i < display->board.site_count; i++) {
        sites[i].x -= left;
        sites[i].y -= top;
    }
    display->board.sites = sites;
    return sites;
}

static int owner_by_rules(const struct model *model, int element)
{
    int movers = 0;
    for (const struct rule *rule = model->rules; rule < model->rules + model->rule_count; rule++)
        for (int player = 1; player <= model->players; player++)
            if (rule_admits(rule, player) && model_matches(model, rule, VARIABLE_ELEMENT, element))
                movers |= player;
    return movers == 3 ? 0 : movers;
}

/* Each type gets the first letter or digit of its name that no other has. */
static void make_glyphs(struct display *display, struct pool *pool)
{
    const struct model *model = display->model;
    char *by_type = pool_alloc(pool, model->loose, 1);
    bool taken[128] = {false};
    display->glyphs = pool_alloc(pool, model->element_count + 1, sizeof *display->glyphs);
    for (int element = 1; element <= model->element_count; element++) {
        int type = model->elements[element].type;
        const char *choices = by_type[type] ? ""
                                            : pool_format(pool, "%sABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                                          model->symbols.texts[type]);
        for (; *choices && !by_type[type]; choices++) {
            int letter = toupper((unsigned char)*choices);
            if (letter < COUNT_OF(taken) && isalnum(letter) && !taken[letter]) {
                taken[letter] = true;
                by_type[type] = (char)letter;
            }
        }
        display->glyphs[element][0] = (char)(by_type[type] ? by_type[type] : '?');
    }
}

static void find_shared_types(struct display *display, struct pool *pool)
{
    const struct model *model = display->model;
    int32_t *start = pool_alloc(pool, model->cell_count, sizeof *start);
    uint8_t *holders = pool_alloc(pool, model->loose, 1); /* by type: a bit for each player */
    model_start(model, start);
    for (int element = 1; element <= model->element_count; element++)
        holders[model->elements[element].type] |= display_owner(display, start, element);
    display->is_shared = pool_alloc(pool, model->element_count + 1, sizeof(bool));
    for (int element = 1; model->players == 2 && element <= model->element_count; element++)
        display->is_shared[element] =
            model->changes[ATTRIBUTE_OWNER] || holders[model->elements[element].type] == 3;
}

struct display display_open(const struct model *model, struct pool *pool)
{
    struct display display = {model, .labels = make_labels(model, pool)};
    display_align(&display, make_board(&display, pool), pool);
    make_glyphs(&display, pool);
    display.owners = pool_alloc(pool, model->element_count + 1, sizeof(int));
    for (int element = 1; element <= model->element_count; element++)
        display.owners[element] = owner_by_rules(model, element);
    find_shared_types(&display, pool);
    return display;
}
