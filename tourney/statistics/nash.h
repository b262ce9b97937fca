/* Nash averaging (Balduzzi, Tuyls, Pérolat and Graepel, 2018): each agent's payoff against the
 * mixture of greatest entropy that none beats. Copies of an agent do not change it. */
#ifndef MARATHON_TOURNEY_STATISTICS_NASH_H
#define MARATHON_TOURNEY_STATISTICS_NASH_H

#include <stdbool.h>
#include <stddef.h>

enum { NASH_MOST_CONTENDERS = 256 };

struct nash {
    double *weights;  /* in the mixture */
    double *averages; /* zero for its members, and never above */
};

/* `payoffs` is antisymmetric, row against column. False, with `out` undefined, if more agents than
 * NASH_MOST_CONTENDERS contend for the mixture, or if the answer fails its check. */
bool nash_solve(const double *payoffs, size_t size, struct nash out);

#endif
