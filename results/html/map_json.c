#include "results/html/map_json.h"

#include "results/map/map.h"
#include "results/report/measure_names.h"

static json_t *cluster_to_json(const struct map_cluster *cluster, const struct game_map *map)
{
    struct pool pool = {0};
    json_t *traits = json_array();
    for (const struct map_trait *trait = cluster->traits;
         trait < cluster->traits + cluster->trait_count; trait++)
        json_array_append_new(
            traits, json_pack("{so sb sb}", "concept",
                              text_to_json(measure_plain_name(trait->concept, &pool)), "yesNo",
                              trait->yes_no, "more", trait->inside > trait->outside));
    pool_free(&pool);
    return json_pack("{si so}", "typical", map->points[cluster->typical].variant, "traits", traits);
}

json_t *map_to_json(const struct selection *selection)
{
    struct game_map map;
    game_map_of_experiment(&map, selection->experiment, selection->rows, selection->count);
    json_t *points = json_array();
    for (int i = 0; i < map.point_count && map.concept_count > 0; i++) {
        const struct map_point *point = &map.points[i];
        json_array_append_new(
            points, json_pack("[iffi]", point->variant, point->x, point->y, point->cluster));
    }
    json_t *clusters = json_array();
    for (int i = 0; i < map.cluster_count; i++)
        json_array_append_new(clusters, cluster_to_json(&map.clusters[i], &map));
    game_map_free(&map);
    return json_pack("{so so}", "points", points, "clusters", clusters);
}
