/* For each made-up landscape: the Elo that its start gives away, the mean and the worst of what the
 * search's answers do, and its name. Usage: tuning TRIALS RUNS */
#include "tests/support/landscapes.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    int trials = (int)strtol(words[1], NULL, 10);
    int runs = (int)strtol(words[2], NULL, 10);
    for (int i = 0; landscape_at(i); i++) {
        const struct landscape *landscape = landscape_at(i);
        struct point start;
        for (int dimension = 0; dimension < MAX_DIMENSIONS; dimension++)
            start.at[dimension] = landscape->start;
        double sum = 0;
        double worst = 0;
        for (int run = 0; run < runs; run++) {
            double shortfall = landscape_shortfall(landscape, trials, (uint64_t)run);
            sum += shortfall;
            worst = fmax(worst, shortfall);
        }
        printf("%.0f %.1f %.1f %s\n", landscape->loss(start.at), sum / runs, worst,
               landscape->name);
    }
    return 0;
}
