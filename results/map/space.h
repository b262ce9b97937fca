/* Games as points, by the pipeline of "Measuring Board Game Distance" (Stephenson et al., 2023):
 * drop the concepts that do not vary, compress the rest, and scale each to 0..1. */
#ifndef MARATHON_RESULTS_MAP_SPACE_H
#define MARATHON_RESULTS_MAP_SPACE_H

#include "results/map/corpus.h"

/* In the order of the enumeration. */
#define METRIC_NAMES "cosine|euclidean|manhattan|jaccard|jensen-shannon"

enum metric {
    METRIC_COSINE,
    METRIC_EUCLIDEAN,
    METRIC_MANHATTAN,
    METRIC_JACCARD,
    METRIC_JENSEN_SHANNON,
};

/* Takes one of METRIC_NAMES. NULL or any other name gives the cosine. */
enum metric metric_named(const char *name);
const char *metric_name(enum metric metric);

/* A zeroed one is the paper's. */
struct space_options {
    enum metric metric;
    bool by_rarity;   /* a yes/no concept weighs ln(games / games that have it) */
    bool by_category; /* every category weighs the same in all */
};

struct space {
    const struct corpus *corpus;
    enum metric metric;
    int count;      /* games */
    int dimensions; /* concepts that vary */
    int stride;     /* of a vector, which is padded with zeros */
    struct concept_axis {
        int concept; /* its column in the corpus */
        double low, high;
        double weight;
        bool yes_no;
    } * axes;
    double *vectors;       /* weighted, and normalised as the metric needs */
    struct shares *shares; /* of those, for Jensen-Shannon alone */
    bool *is_zero;
    struct pool pool;
};

/* The corpus must outlive the space. */
void space_open(struct space *space, const struct corpus *corpus, struct space_options options);
void space_close(struct space *space);

/* A game's value in the corpus, with a gap as 0, and that value from 0 to 1 before any weight. */
double space_raw(const struct space *space, int game, int axis);
double space_scaled(const struct space *space, int game, int axis);

/* A game that is lowest on every concept has no direction. By the cosine, Jaccard and
 * Jensen-Shannon it is at 0 from its like, and at the metric's limit from all others. */
double space_distance(const struct space *space, int one, int other);

/* The square matrix of `count` games, or of the first so many if `games` is NULL. Release it with
 * free(). */
double *space_matrix(const struct space *space, const int *games, int count);

struct neighbour {
    int index;
    double distance;
};

/* Writes the indices of the `wanted` smallest distances, other than `skipped`, nearest first and
 * ties in order. Returns how many there are. */
int neighbours_pick(const double *distances, int count, int skipped, struct neighbour *out,
                    int wanted);

#endif
