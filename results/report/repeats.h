/* What to say of trials that repeat each other, and what would help. The texts live in `pool`. */
#ifndef MARATHON_RESULTS_REPORT_REPEATS_H
#define MARATHON_RESULTS_REPORT_REPEATS_H

#include "tourney/model/experiment.h"

/* NULL if there is nothing to say of this match. */
const char *repeats_describe(const struct experiment *experiment, const struct match *match,
                             struct pool *pool);

/* Fits every active match, since they share their settings. */
const char *repeats_advice(const struct experiment *experiment, struct pool *pool);

#endif
