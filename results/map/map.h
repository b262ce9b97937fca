/* A map of games: a point for each, their clusters, and what sets each cluster apart. The same
 * input gives the same map on any machine. */
#ifndef MARATHON_RESULTS_MAP_MAP_H
#define MARATHON_RESULTS_MAP_MAP_H

#include "results/map/space.h"

enum { MAP_MAX_TRAITS = 5 };

struct map_point {
    const char *name;
    int variant; /* its row in the experiment, or -1 for a game from a CSV table */
    double x, y; /* from 0 to 1, on one scale. Only nearness means anything */
    int cluster;
};

/* A concept on which a cluster differs from the other games. */
struct map_trait {
    const char *concept;
    bool yes_no;            /* so the means are shares of games */
    double inside, outside; /* its mean in the cluster, and in the rest */
};

struct map_cluster {
    int size;
    int typical;     /* the point at its centre */
    int trait_count; /* 0 for the only cluster */
    struct map_trait traits[MAP_MAX_TRAITS];
};

struct game_map {
    struct map_point *points;
    int point_count;
    struct map_cluster *clusters; /* the largest first */
    int cluster_count;
    double silhouette; /* from -1 to 1: how well the clusters stand apart */
    int concept_count; /* that differ between the games. With none, all points coincide */
    struct pool pool;  /* holds all of this, the names too */
};

/* The variants of some matches, given as for corpus_of_experiment, by the cosine distance and the
 * experiment's seed, in at most 8 clusters. */
void game_map_of_experiment(struct game_map *map, const struct experiment *experiment,
                            const int *matches, int match_count);

struct map_options {
    uint64_t seed;
    int clusters;       /* 0: the number that fits best */
    bool clusters_only; /* leaves out the positions, which take most of the time */
};

/* A point for each game of the space, in its order. Of very many games, a seeded sample is laid out
 * and clustered, and each of the others joins its nearest. */
void game_map_of_space(struct game_map *map, const struct space *space, struct map_options options);

void game_map_free(struct game_map *map);

#endif
