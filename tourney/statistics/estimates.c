#include "tourney/statistics/estimates.h"

#include <math.h>

void estimate_sum_add(struct estimate_sum *sum, struct estimate estimate)
{
    if (isnan(estimate.value))
        return;
    sum->count++;
    sum->values += estimate.value;
    sum->below += (estimate.value - estimate.low) * (estimate.value - estimate.low);
    sum->above += (estimate.high - estimate.value) * (estimate.high - estimate.value);
}

static struct estimate divided(struct estimate_sum sum, int divisor)
{
    return (struct estimate){sum.values / divisor, (sum.values - sqrt(sum.below)) / divisor,
                             (sum.values + sqrt(sum.above)) / divisor};
}

struct estimate estimate_sum_mean(struct estimate_sum sum)
{
    return sum.count > 0 ? divided(sum, sum.count) : (struct estimate){NAN, NAN, NAN};
}

struct estimate estimate_difference(struct estimate estimate, struct estimate subtracted)
{
    struct estimate_sum sum = {0};
    estimate_sum_add(&sum, estimate);
    estimate_sum_add(&sum, (struct estimate){-subtracted.value, -subtracted.high, -subtracted.low});
    return sum.count == 2 ? divided(sum, 1) : (struct estimate){NAN, NAN, NAN};
}
