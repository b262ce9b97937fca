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

double shares_divergence(const struct shares *a, const struct shares *b)
{
    int tops = 0;
    double shared = 0;
    double terms = 0;
    for (int word = 0; word < a->word_count; word++) {
        uint64_t at_top = a->at_top[word] & b->at_top[word];
        tops += __builtin_popcountll(at_top);
        for (uint64_t bits = a->positive[word] & b->positive[word] & ~at_top; bits;
             bits &= bits - 1) {
            int i = 64 * word + __builtin_ctzll(bits);
            double both = a->values[i] + b->values[i];
            shared += both;
            terms += 2 * entropy(both / 2) - (a->entropies[i] + b->entropies[i]);
        }
    }
    shared += tops * (a->top + b->top);
    terms += tops * (2 * entropy((a->top + b->top) / 2) - (entropy(a->top) + entropy(b->top)));
    /* A share that only one of the two has adds half of itself. */
    double divergence = (terms / MATHS_LN2 + (a->sum + b->sum - shared)) / 2;
    return divergence > 1e-13 ? divergence : 0; /* what rounding leaves of equal vectors */
}
