/* What a finished tuning found, for people. */
#ifndef MARATHON_RESULTS_REPORT_TUNING_H
#define MARATHON_RESULTS_REPORT_TUNING_H

#include "tourney/tuning/tuning.h"

/* The last line is the tuned agent's spec, and nothing else. */
void report_tuning(const struct tuning *tuning, FILE *out);

#endif
