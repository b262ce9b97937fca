/* What a config's `tune` asks for. */
#ifndef MARATHON_TOURNEY_CONFIG_GOAL_H
#define MARATHON_TOURNEY_CONFIG_GOAL_H

#include "base/text.h"
#include "tourney/statistics/surface.h"

#include <stdbool.h>
#include <string.h>

/* The streams of the search's matches start with this. */
#define TUNING_STREAM "tune "

static inline bool stream_is_of_tuning(const char *stream)
{
    return strncmp(stream, TUNING_STREAM, strlen(TUNING_STREAM)) == 0;
}

enum { USUAL_ROUNDS = 12, MOST_ROUNDS = 100, FEWEST_CANDIDATES = 8 };

/* A parameter to tune. Its position goes from 0 to 1 over its range. */
struct knob {
    const char *key;
    double low, high;
    bool is_whole, is_logarithmic;
    double least, most; /* that the parameter takes at all */
};

/* The value at a position: whole, or with no more digits than a thousandth of the range needs. */
double knob_value(const struct knob *knob, double position);

/* The position of the nearest value within the range. */
double knob_position(const struct knob *knob, double value);

struct goal {
    struct knob knobs[MAX_DIMENSIONS];
    int knob_count;
    int64_t trials; /* of all the rounds together */
    int rounds;
    const char *measure; /* NULL for the usual one: score_a, or with stakes payoff_a */
    bool minimizes;
};

/* How the trials are spent. */
struct pace {
    int candidates; /* in a round; even */
    int64_t trials; /* in a match; whole rotations, and 0 if the goal has too few */
};

/* Each candidate plays `fixtures` matches, each of a multiple of `rotation` trials. The goal's
 * trials are never exceeded. */
struct pace goal_pace(const struct goal *goal, int fixtures, int rotation);

#endif
