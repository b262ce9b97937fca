/* Prints the steps per CPU second of one dependent chain of xoshiro256++. The ratio to its rate on
 * another machine carries a speed that was measured there to this one. */
#include "base/clock.h"
#include "base/rng.h"

#include <stdio.h>

enum { STEPS = 60000000 };

int main(void)
{
    struct rng rng = rng_seeded(1);
    double start = clock_cpu();
    uint64_t sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += rng_next(&rng);
    __asm__ volatile("" : : "r"(sum) : "memory");
    printf("%.0f\n", STEPS / (clock_cpu() - start));
    return 0;
}
