/* Clusters around medoids: the members with the least total distance to the rest. It needs only
 * distances, so it suits every metric, and it draws no random number. */
#ifndef MARATHON_RESULTS_MAP_MEDOIDS_H
#define MARATHON_RESULTS_MAP_MEDOIDS_H

enum { MAX_MEDOIDS = 64, MAX_CHOSEN_MEDOIDS = 8 };

struct medoids {
    int count;
    int items[MAX_MEDOIDS];
    double silhouette; /* from -1 to 1: how well the clusters stand apart; 0 for one cluster */
};

/* Of a square matrix of at least one row. With `wanted` 0, the number up to MAX_CHOSEN_MEDOIDS with
 * the best silhouette. There are never more than there are distinct points. */
struct medoids medoids_find(const double *matrix, int size, int wanted);

#endif
