/* The measures that the core takes from trials. Concepts are in concepts/catalogue.h, and games and
 * algorithms declare their own. */
#ifndef MARATHON_TOURNEY_MODEL_MEASURES_H
#define MARATHON_TOURNEY_MODEL_MEASURES_H

#include "engines/api/about.h"

/* In a match's `played` tally. */
#define MEASURE_LENGTH "length"               /* with a histogram */
#define MEASURE_SOLVED_LENGTH "solved_length" /* of a one-player match */
#define MEASURE_POINTS "points"               /* per seat, like the next three */
#define MEASURE_CHOICES "choices"
#define MEASURE_NODES "nodes"
#define MEASURE_PLAYOUTS "playouts"
#define MEASURE_FINGERPRINT "fingerprint" /* bins only */

/* There too, in a match with a clock or with adjudication. */
#define MEASURE_CLOCK_USED "clock_used"     /* per seat */
#define MEASURE_LOST_ON_TIME "lost_on_time" /* per seat */
#define MEASURE_ADJUDICATED "adjudicated"

/* In its `measured` tally. */
#define MEASURE_SWINGS "swings" /* with a histogram */
#define MEASURE_MEASURED_LENGTH "measured_length"
#define MEASURE_BRANCHING "branching"
#define MEASURE_SWINGS_PLUS_LENGTH "swings_plus_length"
#define MEASURE_BRANCHING_PLUS_LENGTH "branching_plus_length"

/* A match's first so many trials are fingerprinted, to see whether they repeat each other. */
enum { FINGERPRINTED_TRIALS = 100 };

/* NULL past the last. */
const struct measure *core_measure_at(int index);

#endif
