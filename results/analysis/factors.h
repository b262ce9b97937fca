/* What varies among some matches: the swept parameters of their variants and agents. */
#ifndef MARATHON_RESULTS_ANALYSIS_FACTORS_H
#define MARATHON_RESULTS_ANALYSIS_FACTORS_H

#include "results/analysis/duels.h"

enum { LEVEL_NONE = -1 };

/* Parameters that are swept in step make one factor. */
struct factor {
    const char *name;    /* "komi", "width, height", "agent.playouts" or "opponent.depth" */
    const char **labels; /* of its levels, in the config's order */
    int level_count;
    int *levels; /* of each selected match, or LEVEL_NONE if it lacks the parameter */
};

struct factors {
    struct factor *items;
    int count;

    /* For each selected match, a hash of its entries' names and all its levels. */
    uint64_t *cells;
};

/* All lives in `pool`. */
struct factors factors_find(const struct selection *selection, struct pool *pool);

/* The cell of selected match `index`, were it at another level of one factor. */
uint64_t factors_cell_at(const struct factors *factors, int index, const struct factor *factor,
                         int level);

#endif
