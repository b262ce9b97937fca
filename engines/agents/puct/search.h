/* The search of AlphaZero (Silver and others, 2018): a tree that priors guide, and whose leaves are
 * valued in batches. While a leaf waits for its batch, the way to it counts as a loss, so that the
 * next simulation goes elsewhere. */
#ifndef MARATHON_ENGINES_AGENTS_PUCT_SEARCH_H
#define MARATHON_ENGINES_AGENTS_PUCT_SEARCH_H

#include "engines/agents/search.h"
#include "engines/play/encoding.h"

/* Positions to evaluate. python/marathon/evaluator.py has the same layout. */
struct puct_batch {
    int32_t count, capacity;
    int32_t shape[3], move_numbers;
    float *observations; /* [capacity][planes][rows][columns], for the seat to move */
    bool *legal;         /* [capacity][move_numbers] */
    float *priors;       /* the answer: [capacity][move_numbers], in any scale */
    float *values;       /* and [capacity], for the seat to move, from -1 to 1 */
};

/* Answers the first `count` of the batch. With a zeroed one, priors are even, and each value comes
 * from a playout. */
struct puct_evaluator {
    bool (*evaluate)(void *context, struct puct_batch *batch, struct error *error);
    void *context;
};

struct puct_terms {
    int64_t playouts;
    double ms, c, noise, alpha;
    int batch;
};

struct puct_search {
    const struct variant *variant;
    struct puct_terms terms;
    struct puct_evaluator evaluator;
    struct arena arena; /* the caller's to reserve and close */
    struct puct_batch batch;
    struct encoding encoding;
    struct puct_node *root, **leaves;
    void *state;
    move_t *moves;
    int32_t *numbers;
    struct rng *rng;
    int64_t nodes;
    struct move_visits *visits;
    struct error error;
};

/* The most memory that one node takes. */
size_t puct_node_size(const struct variant *variant);

/* Readies a search whose `variant`, `terms`, `evaluator` and `arena` are set. */
void puct_prepare(struct puct_search *search, struct pool *pool);

/* Chooses the most visited move or, at a temperature above 0, draws one. Forfeits if the evaluator
 * fails. */
void puct_search(struct puct_search *search, const struct turn *turn, double temperature,
                 struct choice *choice);

#endif
