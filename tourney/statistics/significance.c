#include "tourney/statistics/significance.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_EXACT = 256 };

/* The pairs that were not level, by their margin in half points, and the size of their sum. */
struct margins {
    int64_t ones, twos, lead;
    double variance; /* of the sum, if each sign is a coin's */
};

static struct margins count_margins(const int64_t pairs[MAX_CELLS])
{
    struct margins margins = {.ones = pairs[1] + pairs[3],
                              .twos = pairs[0] + pairs[4],
                              .lead = llabs(pairs[3] - pairs[1] + 2 * (pairs[4] - pairs[0]))};
    margins.variance = (double)(margins.ones + 4 * margins.twos);
    return margins;
}

static void fill_binomial(double *chances, int coins)
{
    chances[0] = ldexp(1, -coins);
    for (int heads = 1; heads <= coins; heads++)
        chances[heads] = chances[heads - 1] * (coins - heads + 1) / heads;
}

static double exact_tail(struct margins margins)
{
    double ones[MOST_EXACT + 1];
    double twos[MOST_EXACT + 1];
    fill_binomial(ones, (int)margins.ones);
    fill_binomial(twos, (int)margins.twos);
    double tail = 0;
    double enough = 0; /* the chance that the ones make up what the twos lack */
    int64_t ones_won = margins.ones;
    for (int64_t twos_won = 0; twos_won <= margins.twos; twos_won++) {
        int64_t lacking = margins.lead - 2 * (2 * twos_won - margins.twos);
        for (; ones_won >= 0 && 2 * ones_won - margins.ones >= lacking; ones_won--)
            enough += ones[ones_won];
        tail += twos[twos_won] * enough;
    }
    return tail;
}

static double at_most_one(double p_value)
{
    return p_value < 1 ? p_value : 1;
}

double significance_fixed(const int64_t pairs[MAX_CELLS])
{
    struct margins margins = count_margins(pairs);
    if (margins.ones + margins.twos <= MOST_EXACT)
        return at_most_one(2 * exact_tail(margins));
    int64_t half_step = margins.ones ? 1 : 2;
    return at_most_one(2 * normal_cdf((double)(half_step - margins.lead) / sqrt(margins.variance)));
}

double significance_sequential(const int64_t pairs[MAX_CELLS])
{
    /* The inverse of Robbins' normal mixture martingale, which ever passes 1 / p with a chance of
     * at most p. The constant makes it keenest at some hundreds of pairs. */
    static const double precision_of_mixture = 50;
    struct margins margins = count_margins(pairs);
    double lead = (double)margins.lead;
    double spread = margins.variance + precision_of_mixture;
    return at_most_one(sqrt(spread / precision_of_mixture) *
                       maths_exp(-lead * lead / (2 * spread)));
}

static int compare_targets(const void *a, const void *b)
{
    double first = **(double *const *)a;
    double second = **(double *const *)b;
    return (first > second) - (first < second);
}

void significance_correct(double *p_values, size_t count)
{
    double **order = memory_alloc(count, sizeof *order);
    size_t tested = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p_values[i]))
            order[tested++] = &p_values[i];
    qsort(order, tested, sizeof *order, compare_targets);
    double largest = 0;
    for (size_t rank = 0; rank < tested; rank++) {
        double scaled = at_most_one(*order[rank] * (double)(tested - rank));
        largest = scaled > largest ? scaled : largest;
        *order[rank] = largest;
    }
    free(order);
}
