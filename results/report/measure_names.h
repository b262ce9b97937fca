/* What a sentence or a chart calls a measure. */
#ifndef MARATHON_RESULTS_REPORT_MEASURE_NAMES_H
#define MARATHON_RESULTS_REPORT_MEASURE_NAMES_H

#include "tourney/design/gauge.h"

/* "first player's score" for score_first, "duration moves" for DurationMoves, "lines of A" for
 * lines_a. */
const char *measure_plain_name(const char *name, struct pool *pool);

/* It goes from 0 to 1, and reads best as a percentage. */
static inline bool measure_is_share(const struct gauge *gauge)
{
    return gauge->sign == SIGN_SHARE && gauge->scale == SCALE_PLAIN;
}

#endif
