#include "apps/distance/findings.h"
#include "base/text.h"
#include "results/report/printers.h"
#include "results/report/sheet.h"

#include <math.h>
#include <string.h>

enum { SIDE = 900, MARGIN = 50, TOP = 30, LEGEND_WIDTH = 440, LINE = 16, LEGEND_TRAITS = 3 };
enum { MOST_LABELS = 90, LABEL_HEIGHT = 13 };

struct box {
    double left, top, right, bottom;
};

struct picture {
    const struct findings *findings;
    struct bytes *out;
    double radius;
    bool marks_chosen; /* only some are chosen */
    struct box *taken;
    int taken_count, label_count;
    struct pool pool;
};

static const char *escaped(const char *text, struct pool *pool)
{
    struct bytes out = {0};
    for (const char *at = escape_for(FORMAT_TEXT, text, pool); *at; at++) {
        if (strchr("<>&\"", *at))
            bytes_printf(&out, "&#%d;", *at);
        else
            bytes_put(&out, at, 1);
    }
    const char *copy = pool_text(pool, bytes_text(&out));
    bytes_free(&out);
    return copy;
}

static struct box box_of_point(const struct picture *picture, int game)
{
    const struct map_point *point = &picture->findings->map->points[game];
    double x = MARGIN + point->x * (SIDE - 2 * MARGIN);
    double y = TOP + MARGIN + point->y * (SIDE - 2 * MARGIN);
    double radius = picture->marks_chosen && picture->findings->chosen[game] ? 7 : picture->radius;
    return (struct box){x - radius, y - radius, x + radius, y + radius};
}

/* Okabe and Ito's colours, which suit colour-blind readers, each with a shape besides. */
static void draw_mark(struct picture *picture, int cluster, struct box box, bool ringed,
                      const char *name)
{
    static const char *const colours[] = {"#0072b2", "#e69f00", "#009e73", "#cc79a7",
                                          "#56b4e9", "#d55e00", "#d8c800", "#777777"};
    static const char *const shapes[] = {"M-1 0A1 1 0 0 0 1 0A1 1 0 0 0-1 0", "M-.9-.9H.9V.9H-.9Z",
                                         "M0-1.2L1.2 .9H-1.2Z", "M0-1.3L1.2 0L0 1.3L-1.2 0Z",
                                         "M0 1.2L1.2-.9H-1.2Z"};
    bytes_printf(picture->out,
                 "<path transform=\"translate(%.1f %.1f) scale(%.1f)\" d=\"%s\" fill=\"%s\" "
                 "stroke=\"%s\" stroke-width=\"%s\"><title>%s</title></path>\n",
                 (box.left + box.right) / 2, (box.top + box.bottom) / 2, (box.right - box.left) / 2,
                 shapes[cluster % COUNT_OF(shapes)], colours[cluster % COUNT_OF(colours)],
                 ringed ? "#000" : "#fff", ringed ? ".3" : ".15", escaped(name, &picture->pool));
}

static void draw_points(struct picture *picture, bool ringed)
{
    const struct game_map *map = picture->findings->map;
    for (int game = 0; game < map->point_count; game++) {
        if ((picture->marks_chosen && picture->findings->chosen[game]) != ringed)
            continue;
        struct box box = box_of_point(picture, game);
        draw_mark(picture, map->points[game].cluster, box, ringed, map->points[game].name);
        if (ringed || map->point_count <= MOST_LABELS)
            picture->taken[picture->taken_count++] = box;
    }
}

static bool is_free(const struct picture *picture, struct box box, double clearance)
{
    for (const struct box *other = picture->taken; other < picture->taken + picture->taken_count;
         other++)
        if (box.left - clearance < other->right && other->left < box.right + clearance &&
            box.top - clearance < other->bottom && other->top < box.bottom + clearance)
            return false;
    return box.left >= 0 && box.right <= SIDE;
}

/* To the right, left, top or bottom, wherever there is room. */
static void draw_label(struct picture *picture, int game, bool bold, double clearance)
{
    const char *name = picture->findings->map->points[game].name;
    struct box point = box_of_point(picture, game);
    double width = text_width(name) * (bold ? 7.4 : 6.4);
    double middle = (point.top + point.bottom - LABEL_HEIGHT) / 2;
    double centre = (point.left + point.right) / 2;
    const struct {
        double left, top, along;
        const char *anchor;
    } places[] = {{point.right + 3, middle, 0, "start"},
                  {point.left - 3 - width, middle, 1, "end"},
                  {centre - width / 2, point.top - 2 - LABEL_HEIGHT, 0.5, "middle"},
                  {centre - width / 2, point.bottom + 2, 0.5, "middle"}};
    for (int i = 0; i < COUNT_OF(places) && picture->label_count < MOST_LABELS; i++) {
        struct box box = {places[i].left, places[i].top, places[i].left + width,
                          places[i].top + LABEL_HEIGHT};
        if (!is_free(picture, box, clearance))
            continue;
        picture->taken[picture->taken_count++] = box;
        picture->label_count++;
        bytes_printf(picture->out, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\"%s>%s</text>\n",
                     box.left + places[i].along * width, box.bottom - 3, places[i].anchor,
                     bold ? " font-weight=\"bold\"" : "", escaped(name, &picture->pool));
        return;
    }
}

/* The chosen games first, then the centres of the clusters, then whatever fits. */
static void draw_labels(struct picture *picture)
{
    const struct game_map *map = picture->findings->map;
    bytes_printf(picture->out, "<g font-size=\"11\" stroke=\"#fff\" stroke-width=\"3\" "
                               "stroke-linejoin=\"round\" paint-order=\"stroke\">\n");
    for (int rank = 0; rank < 3; rank++) {
        for (int game = 0; game < map->point_count; game++) {
            bool chosen = picture->marks_chosen && picture->findings->chosen[game];
            bool typical = map->clusters[map->points[game].cluster].typical == game;
            bool crowded = rank == 2 && map->point_count > MOST_LABELS;
            if (rank == (chosen ? 0 : typical ? 1 : 2))
                draw_label(picture, game, chosen, crowded ? 18 : 0);
        }
    }
    bytes_printf(picture->out, "</g>\n");
}

static int legend_height(const struct game_map *map)
{
    return map->cluster_count * (LEGEND_TRAITS + 2) * LINE;
}

static void draw_legend(struct picture *picture)
{
    const struct game_map *map = picture->findings->map;
    struct pool *pool = &picture->pool;
    for (int i = 0; i < map->cluster_count; i++) {
        const struct map_cluster *cluster = &map->clusters[i];
        int y = TOP + MARGIN + i * (LEGEND_TRAITS + 2) * LINE;
        draw_mark(picture, i, (struct box){SIDE + 8, y - 10, SIDE + 20, y + 2}, false,
                  pool_format(pool, "cluster %d", i + 1));
        bytes_printf(picture->out,
                     "<text x=\"%d\" y=\"%d\" font-weight=\"bold\">%s around %s</text>\n",
                     SIDE + 28, y, counted(cluster->size, "game", "games", pool),
                     escaped(map->points[cluster->typical].name, pool));
        for (int line = 0; line < cluster->trait_count && line < LEGEND_TRAITS; line++)
            bytes_printf(picture->out, "<text x=\"%d\" y=\"%d\" font-size=\"11\">%s</text>\n",
                         SIDE + 28, y + (line + 1) * LINE,
                         escaped(findings_trait(&cluster->traits[line], pool), pool));
    }
}

void findings_draw(const struct findings *findings, struct bytes *out)
{
    const struct game_map *map = findings->map;
    struct picture picture = {findings, out, fmax(2, fmin(6, 120 / sqrt(map->point_count)))};
    for (int game = 0; game < map->point_count; game++)
        picture.marks_chosen |= !findings->chosen[game];
    picture.taken = pool_alloc(&picture.pool, map->point_count + MOST_LABELS, sizeof(struct box));
    int width = SIDE + LEGEND_WIDTH;
    int height = TOP + (int)fmax(SIDE, MARGIN + legend_height(map));
    const char *title = findings_title(findings, &picture.pool);
    bytes_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
        "viewBox=\"0 0 %d %d\" font-family=\"sans-serif\" font-size=\"13\" fill=\"#222\">\n"
        "<title>%s</title>\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
        "<text x=\"20\" y=\"26\" font-size=\"16\" font-weight=\"bold\">%s</text>\n"
        "<text x=\"20\" y=\"45\">A t-SNE map: near games are alike, but the axes and the "
        "size of the gaps mean nothing.</text>\n",
        width, height, width, height, title, title);
    draw_points(&picture, false);
    draw_points(&picture, true);
    draw_labels(&picture);
    draw_legend(&picture);
    bytes_printf(out, "</svg>\n");
    pool_free(&picture.pool);
}
