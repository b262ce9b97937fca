#include "results/map/divergence.h"

#include "base/maths.h"

#include <math.h>

static double entropy(double share)
{
    return share > 0 ? -share * maths_log(share) : 0;
}

struct shares shares_prepare(const double *values, int count, struct pool *pool)
{
    struct shares shares = {values, .word_count = (count + 63) / 64};
    shares.entropies = pool_alloc(pool, count, sizeof *shares.entropies);
    shares.positive = pool_alloc(pool, shares.word_count, sizeof *shares.positive);
    shares.at_top = pool_alloc(pool, shares.word_count, sizeof *shares.at_top);
    for (int i = 0; i < count; i++) {
        shares.entropies[i] = entropy(values[i]);
        shares.sum += values[i];
        shares.top = fmax(shares.top, values[i]);
    }
    for (int i = 0; i < count; i++) {
        shares.positive[i / 64] |= (uint64_t)(values[i] > 0) << i % 64;
        shares.at_top[i / 64] |= (uint64_t)(values[i] == shares.top) << i % 64;
    }
    return shares;
}

enum { BATCH = 256 };

/* Places at which both vectors have a share, waiting for their logarithms. */
struct batch {
    int count;
    int places[BATCH];
};

static void add_batch(const struct shares *a, const struct shares *b, struct batch *batch,
                      double *shared_sum, double *term_sum)
{
    double logs[BATCH], shared = *shared_sum, terms = *term_sum;
    for (int k = 0; k < batch->count; k++)
        logs[k] = (a->values[batch->places[k]] + b->values[batch->places[k]]) / 2;
    maths_logs(logs, batch->count);
    for (int k = 0; k < batch->count; k++) {
        int i = batch->places[k];
        double both = a->values[i] + b->values[i];
        shared += both;
        terms += 2 * (-(both / 2) * logs[k]) - (a->entropies[i] + b->entropies[i]);
    }
    *shared_sum = shared;
    *term_sum = terms;
    batch->count = 0;
}

double shares_divergence(const struct shares *a, const struct shares *b)
{
    int tops = 0;
    double shared = 0;
    double terms = 0;
    struct batch batch;
    batch.count = 0;
    for (int word = 0; word < a->word_count; word++) {
        uint64_t at_top = a->at_top[word] & b->at_top[word];
        tops += __builtin_popcountll(at_top);
        for (uint64_t bits = a->positive[word] & b->positive[word] & ~at_top; bits;
             bits &= bits - 1)
            batch.places[batch.count++] = 64 * word + __builtin_ctzll(bits);
        if (batch.count > BATCH - 64 || word + 1 == a->word_count)
            add_batch(a, b, &batch, &shared, &terms);
    }
    shared += tops * (a->top + b->top);
    terms += tops * (2 * entropy((a->top + b->top) / 2) - (entropy(a->top) + entropy(b->top)));
    /* A share that only one of the two has adds half of itself. */
    double divergence = (terms / MATHS_LN2 + (a->sum + b->sum - shared)) / 2;
    return divergence > 1e-13 ? divergence : 0; /* what rounding leaves of equal vectors */
}
