#include "apps/distance/findings.h"

#include "results/report/csv.h"
#include "results/report/sheet.h"

#include <stdlib.h>

const char *findings_title(const struct findings *findings, struct pool *pool)
{
    const struct space *space = findings->space;
    return pool_format(pool, "%s on %s, by the %s distance",
                       counted(space->count, "game", "games", pool),
                       counted(space->dimensions, "varying concept", "varying concepts", pool),
                       metric_name(space->metric));
}

static const char *trait_value(const struct map_trait *trait, double mean, struct pool *pool)
{
    return trait->yes_no ? pool_format(pool, "%.0f%%", 100 * mean) : page_number(mean, pool);
}

const char *findings_trait(const struct map_trait *trait, struct pool *pool)
{
    return pool_format(pool, "%s %s%s against %s", trait->concept, trait->yes_no ? "in " : "",
                       trait_value(trait, trait->inside, pool),
                       trait_value(trait, trait->outside, pool));
}

/* The distances from one game after another. A whole matrix halves the work, where it fits. */
struct rows {
    const struct space *space;
    bool whole;
    double *distances;
};

static struct rows rows_open(const struct space *space, size_t wanted)
{
    enum { LARGEST_MATRIX = 4000 };
    bool whole = space->count <= LARGEST_MATRIX && 2 * wanted > (size_t)space->count;
    return (struct rows){space, whole,
                         whole ? space_matrix(space, NULL, space->count)
                               : memory_alloc(space->count, sizeof(double))};
}

static const double *rows_at(struct rows *rows, int game)
{
    if (rows->whole)
        return rows->distances + (size_t)game * (size_t)rows->space->count;
    for (int other = 0; other < rows->space->count; other++)
        rows->distances[other] = space_distance(rows->space, game, other);
    return rows->distances;
}

/* A matrix has millions of cells, and printf would take most of the time. */
static void put_distance(struct bytes *line, double distance)
{
    enum { DECIMALS = 12 };
    char text[32];
    char *end = text + sizeof text;
    char *start = end;
    uint64_t units = (uint64_t)(distance * 1e12 + 0.5);
    for (int place = 0; place <= DECIMALS || units > 0; place++, units /= 10) {
        if (place == DECIMALS)
            *--start = '.';
        *--start = (char)('0' + units % 10);
    }
    *--start = ',';
    while (end[-1] == '0')
        end--;
    bytes_put(line, start, (size_t)(end - start) - (end[-1] == '.'));
}

void findings_print_matrix(const struct space *space, FILE *out)
{
    const struct corpus_game *games = space->corpus->games;
    fputs("game", out);
    for (int game = 0; game < space->count; game++) {
        putc(',', out);
        csv_put_text(out, games[game].name);
    }
    putc('\n', out);
    struct rows rows = rows_open(space, (size_t)space->count);
    struct bytes line = {0};
    for (int game = 0; game < space->count; game++) {
        const double *distances = rows_at(&rows, game);
        line.size = 0;
        for (int other = 0; other < space->count; other++)
            put_distance(&line, distances[other]);
        csv_put_text(out, games[game].name);
        fprintf(out, "%s\n", bytes_text(&line));
    }
    bytes_free(&line);
    free(rows.distances);
}

/* The chosen games, each with `width` neighbours. */
struct neighbour_list {
    size_t count;
    int width;
    int *games;
    struct neighbour *neighbours;
};

static struct neighbour_list list_neighbours(const struct findings *findings, struct pool *pool)
{
    int total = findings->space->count;
    struct neighbour_list listing = {
        .width = findings->neighbour_count < total ? findings->neighbour_count : total - 1,
        .games = pool_alloc(pool, total, sizeof *listing.games)};
    for (int game = 0; game < total; game++)
        if (findings->chosen[game])
            listing.games[listing.count++] = game;
    listing.neighbours = pool_alloc(pool, listing.count * listing.width, sizeof(struct neighbour));
    struct rows rows = rows_open(findings->space, listing.count);
    for (size_t row = 0; row < listing.count; row++)
        neighbours_pick(rows_at(&rows, listing.games[row]), total, listing.games[row],
                        listing.neighbours + row * listing.width, listing.width);
    free(rows.distances);
    return listing;
}

static void print_records(const struct game_map *map, const struct neighbour_list *listing,
                          const struct page *page)
{
    struct table table = {.row_count = listing->count};
    const char **names = table_add_texts(&table, "game", "");
    int64_t *clusters = table_add_integers(&table, "cluster", "");
    double *xs = table_add_reals(&table, "x", "");
    double *ys = table_add_reals(&table, "y", "");
    for (size_t row = 0; row < listing->count; row++) {
        const struct map_point *point = &map->points[listing->games[row]];
        names[row] = point->name;
        clusters[row] = point->cluster + 1;
        xs[row] = point->x;
        ys[row] = point->y;
    }
    for (int i = 0; i < listing->width; i++) {
        names = table_add_texts(&table, pool_format(&table.pool, "neighbour_%d", i + 1), "");
        double *distances =
            table_add_reals(&table, pool_format(&table.pool, "distance_%d", i + 1), "");
        for (size_t row = 0; row < listing->count; row++) {
            struct neighbour neighbour = listing->neighbours[row * listing->width + i];
            names[row] = map->points[neighbour.index].name;
            distances[row] = neighbour.distance;
        }
    }
    page_table(page, &table);
    table_free(&table);
}

static void print_neighbours(const struct game_map *map, const struct neighbour_list *listing,
                             const struct page *page)
{
    struct table table = {.row_count = listing->count * listing->width};
    const char **names = table_add_texts(&table, "game", "");
    const char **clusters = table_add_texts(&table, "cluster", "");
    const char **neighbours = table_add_texts(&table, "neighbour", "");
    const char **distances = table_add_texts(&table, "distance", "");
    for (size_t row = 0; row < table.row_count; row++) {
        const struct map_point *point = &map->points[listing->games[row / listing->width]];
        names[row] = point->name;
        clusters[row] = pool_format(&table.pool, "%d", point->cluster + 1);
        neighbours[row] = map->points[listing->neighbours[row].index].name;
        distances[row] = pool_format(&table.pool, "%.4f", listing->neighbours[row].distance);
    }
    page_gap(page);
    page_heading(page, "Nearest neighbours");
    page_table(page, &table);
    table_free(&table);
}

static void print_cluster(const struct game_map *map, int index, const struct page *page)
{
    const struct map_cluster *cluster = &map->clusters[index];
    struct table table = {.row_count = (size_t)cluster->trait_count};
    const char **concepts = table_add_texts(&table, "set apart by", "");
    const char **inside = table_add_texts(&table, "here", "");
    const char **outside = table_add_texts(&table, "elsewhere", "");
    for (int i = 0; i < cluster->trait_count; i++) {
        const struct map_trait *trait = &cluster->traits[i];
        concepts[i] = trait->concept;
        inside[i] = trait_value(trait, trait->inside, &table.pool);
        outside[i] = trait_value(trait, trait->outside, &table.pool);
    }
    page_gap(page);
    page_heading(page, pool_format(&table.pool, "Cluster %d: %s around %s", index + 1,
                                   counted(cluster->size, "game", "games", &table.pool),
                                   map->points[cluster->typical].name));
    page_table(page, &table);
    table_free(&table);
}

static const char *describe_clustering(const struct game_map *map, struct pool *pool)
{
    if (map->point_count == 1)
        return "One game has no neighbours. Add variants, or a table of other games.";
    if (map->concept_count == 0)
        return "The games are alike in every concept.";
    if (map->point_count == 2)
        return "Each concept is scaled over the games at hand, so the distance between only two "
               "says little. Add variants, or a table of other games.";
    if (map->cluster_count == 1)
        return "They form one cluster.";
    return pool_format(pool, "They form %d clusters, %s (silhouette %.2f).", map->cluster_count,
                       map->silhouette > 0.5    ? "which stand well apart"
                       : map->silhouette > 0.25 ? "which are loose"
                                                : "which overlap much",
                       map->silhouette);
}

void findings_print(const struct findings *findings, const struct page *page)
{
    const struct game_map *map = findings->map;
    struct pool pool = {0};
    struct neighbour_list listing = list_neighbours(findings, &pool);
    if (page_is_for_people(page)) {
        page_paragraph(page, pool_format(&pool, "%s. %s", findings_title(findings, &pool),
                                         describe_clustering(map, &pool)));
        if (listing.width > 0)
            print_neighbours(map, &listing, page);
        for (int i = 0; map->cluster_count > 1 && i < map->cluster_count; i++)
            print_cluster(map, i, page);
    } else {
        print_records(map, &listing, page);
    }
    pool_free(&pool);
}
