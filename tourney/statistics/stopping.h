/* When a match may end before its last trial. */
#ifndef MARATHON_TOURNEY_STATISTICS_STOPPING_H
#define MARATHON_TOURNEY_STATISTICS_STOPPING_H

#include <stdbool.h>

enum stop_kind { STOP_NEVER, STOP_PRECISION, STOP_SPRT, STOP_DESIGN };
enum { MAX_BANDS = 16, BAND_NAME_SIZE = 64 };

struct stop_rule {
    enum stop_kind kind;
    double precision;               /* STOP_PRECISION: half the width of the score's interval */
    double elo0, elo1, alpha, beta; /* STOP_SPRT */
    bool normalized;
    int band_count; /* STOP_DESIGN */
    struct band {
        char measure[BAND_NAME_SIZE];
        double low, high;
    } bands[MAX_BANDS];
};

#endif
