#include "results/map/map.h"

#include "results/map/medoids.h"
#include "results/map/tsne.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LAID_OUT = 1500, LANDMARKS = 1000, ANCHORS = 4 };

/* The games that are laid out and clustered in full. */
struct sample {
    int *games;
    int count;
    double *matrix;
};

static int draw_games(int total, uint64_t seed, int *games)
{
    int wanted = total <= MAX_LAID_OUT ? total : LANDMARKS;
    struct rng rng = rng_seeded(hash_join(seed, 1));
    int count = 0;
    for (int game = 0; game < total; game++)
        if ((int)rng_below(&rng, (uint32_t)(total - game)) < wanted - count)
            games[count++] = game;
    return count;
}

static struct sample draw_sample(const struct space *space, uint64_t seed)
{
    struct sample sample = {memory_alloc(MAX_LAID_OUT, sizeof *sample.games)};
    sample.count = draw_games(space->count, seed, sample.games);
    sample.matrix = space_matrix(space, sample.games, sample.count);
    return sample;
}

/* Near the closest landmark, and drawn toward the next ones as far as those lie near it. */
static struct map_position place_among(const struct space *space, int game,
                                       const struct sample *sample,
                                       const struct map_position *landmarks)
{
    double distances[MAX_LAID_OUT];
    for (int i = 0; i < sample->count; i++)
        distances[i] = space_distance(space, game, sample->games[i]);
    struct neighbour near[ANCHORS];
    int count = neighbours_pick(distances, sample->count, -1, near, ANCHORS);
    struct map_position place = landmarks[near[0].index];
    struct map_position shift = {0, 0};
    double total = 1;
    for (int i = 1; i < count && near[0].distance > 0; i++) {
        double dx = landmarks[near[i].index].x - place.x;
        double dy = landmarks[near[i].index].y - place.y;
        double weight = near[0].distance / near[i].distance / (1 + (dx * dx + dy * dy) / 9);
        shift = (struct map_position){shift.x + weight * dx, shift.y + weight * dy};
        total += weight;
    }
    return (struct map_position){place.x + shift.x / total, place.y + shift.y / total};
}

static void fit_to_unit_square(struct game_map *map)
{
    struct map_position low = {INFINITY, INFINITY};
    struct map_position high = {-INFINITY, -INFINITY};
    struct map_point *end = map->points + map->point_count;
    for (const struct map_point *point = map->points; point < end; point++) {
        low = (struct map_position){fmin(low.x, point->x), fmin(low.y, point->y)};
        high = (struct map_position){fmax(high.x, point->x), fmax(high.y, point->y)};
    }
    double side = fmax(high.x - low.x, high.y - low.y);
    side = side > 0 ? side : 1;
    for (struct map_point *point = map->points; point < end; point++) {
        point->x = (point->x - low.x) / side + (1 - (high.x - low.x) / side) / 2;
        point->y = (point->y - low.y) / side + (1 - (high.y - low.y) / side) / 2;
    }
}

static void lay_out(struct game_map *map, const struct space *space, const struct sample *sample,
                    uint64_t seed)
{
    size_t count = (size_t)sample->count;
    struct map_position *landmarks = memory_alloc(count, sizeof *landmarks);
    if (space->dimensions > 0)
        tsne_embed(sample->matrix, sample->count, seed, landmarks);
    for (size_t i = 0; i < count; i++) /* games that are alike in everything share a place */
        for (size_t j = 0; j < i; j++)
            if (sample->matrix[i * count + j] == 0)
                landmarks[i] = landmarks[j];
    for (int game = 0, next = 0; game < space->count; game++) {
        struct map_position place = next < sample->count && sample->games[next] == game
                                        ? landmarks[next++]
                                        : place_among(space, game, sample, landmarks);
        map->points[game].x = place.x;
        map->points[game].y = place.y;
    }
    fit_to_unit_square(map);
    free(landmarks);
}

static void join_nearest_clusters(struct game_map *map, const struct space *space)
{
    for (int i = 0; i < map->cluster_count; i++)
        map->clusters[i].size = 0;
    for (int game = 0; game < space->count; game++) {
        double distances[MAX_MEDOIDS];
        for (int i = 0; i < map->cluster_count; i++)
            distances[i] = space_distance(space, game, map->clusters[i].typical);
        struct neighbour nearest = {0};
        neighbours_pick(distances, map->cluster_count, -1, &nearest, 1);
        map->points[game].cluster = nearest.index;
        map->clusters[nearest.index].size++;
    }
}

static int compare_clusters(const void *a, const void *b)
{
    const struct map_cluster *one = a;
    const struct map_cluster *other = b;
    return one->size != other->size ? other->size - one->size : one->typical - other->typical;
}

static void sort_clusters(struct game_map *map)
{
    int new_places[MAX_MEDOIDS];
    qsort(map->clusters, (size_t)map->cluster_count, sizeof *map->clusters, compare_clusters);
    for (int i = 0; i < map->cluster_count; i++)
        new_places[map->points[map->clusters[i].typical].cluster] = i;
    for (int game = 0; game < map->point_count; game++)
        map->points[game].cluster = new_places[map->points[game].cluster];
}

static void find_clusters(struct game_map *map, const struct space *space,
                          const struct sample *sample, int wanted)
{
    struct medoids medoids = medoids_find(sample->matrix, sample->count, wanted);
    map->silhouette = medoids.silhouette;
    map->cluster_count = medoids.count;
    map->clusters = pool_alloc(&map->pool, medoids.count, sizeof *map->clusters);
    for (int i = 0; i < medoids.count; i++)
        map->clusters[i].typical = sample->games[medoids.items[i]];
    join_nearest_clusters(map, space);
    sort_clusters(map);
}

struct axis_sums {
    double raw, scaled;
};

/* The concepts whose scaled means differ most between a cluster and the rest. `sums` holds those
 * of the cluster, and `totals` those of all games. */
static void describe_cluster(struct game_map *map, struct map_cluster *cluster,
                             const struct space *space, const struct axis_sums *sums,
                             const struct axis_sums *totals)
{
    int others = map->point_count - cluster->size;
    double *ranks = memory_alloc(space->dimensions, sizeof *ranks);
    for (int i = 0; i < space->dimensions; i++) {
        double gap = sums[i].scaled / cluster->size - (totals[i].scaled - sums[i].scaled) / others;
        ranks[i] = -fabs(gap) * (gap > 0 ? 1 : 0.99); /* what it has, before what it lacks */
    }
    struct neighbour best[MAP_MAX_TRAITS];
    int count = neighbours_pick(ranks, space->dimensions, -1, best, MAP_MAX_TRAITS);
    for (int i = 0; i < count && best[i].distance < 0; i++) {
        int axis = best[i].index;
        const char *name = space->corpus->concepts[space->axes[axis].concept].name;
        cluster->traits[cluster->trait_count++] = (struct map_trait){
            pool_text(&map->pool, name), space->axes[axis].yes_no, sums[axis].raw / cluster->size,
            (totals[axis].raw - sums[axis].raw) / others};
    }
    free(ranks);
}

static void describe_clusters(struct game_map *map, const struct space *space)
{
    size_t width = (size_t)space->dimensions;
    struct axis_sums *sums = memory_alloc((map->cluster_count + 1) * width, sizeof *sums);
    struct axis_sums *totals = sums + map->cluster_count * width;
    for (int game = 0; game < space->count; game++) {
        struct axis_sums *own = sums + map->points[game].cluster * width;
        for (int i = 0; i < space->dimensions; i++) {
            own[i].raw += space_raw(space, game, i);
            own[i].scaled += space_scaled(space, game, i);
        }
    }
    for (size_t i = 0; i < map->cluster_count * width; i++) {
        totals[i % width].raw += sums[i].raw;
        totals[i % width].scaled += sums[i].scaled;
    }
    for (int i = 0; i < map->cluster_count; i++)
        describe_cluster(map, &map->clusters[i], space, sums + i * width, totals);
    free(sums);
}

void game_map_of_space(struct game_map *map, const struct space *space, struct map_options options)
{
    *map = (struct game_map){.point_count = space->count, .concept_count = space->dimensions};
    if (space->count == 0)
        return;
    map->points = pool_alloc(&map->pool, space->count, sizeof *map->points);
    for (int i = 0; i < space->count; i++) {
        const struct corpus_game *game = &space->corpus->games[i];
        map->points[i] = (struct map_point){pool_text(&map->pool, game->name), game->variant};
    }
    struct sample sample = draw_sample(space, options.seed);
    find_clusters(map, space, &sample, options.clusters);
    if (map->cluster_count > 1)
        describe_clusters(map, space);
    if (!options.clusters_only)
        lay_out(map, space, &sample, options.seed);
    free(sample.games);
    free(sample.matrix);
}

void game_map_of_experiment(struct game_map *map, const struct experiment *experiment,
                            const int *matches, int match_count)
{
    struct corpus corpus;
    struct space space;
    corpus_of_experiment(&corpus, experiment, matches, match_count);
    space_open(&space, &corpus, (struct space_options){0});
    game_map_of_space(map, &space,
                      (struct map_options){.seed = (uint64_t)experiment->settings.seed});
    space_close(&space);
    corpus_close(&corpus);
}

void game_map_free(struct game_map *map)
{
    pool_free(&map->pool);
    *map = (struct game_map){0};
}
