/* Plays batches for the tests of trials, with the registry of scripted.h. */
#ifndef MARATHON_TESTS_SUPPORT_PLAYING_H
#define MARATHON_TESTS_SUPPORT_PLAYING_H

#include "tests/support/testing.h"
#include "tourney/play/batch_runner.h"

struct playing {
    struct registry registry;
    struct settings settings; /* may be changed until the first batch is played */
    struct batch_runner *runner;
    struct shift shift;
    struct batch_result *results;
};

/* The referee is cut down to 8 playouts. */
void playing_open(struct playing *playing);
void playing_close(struct playing *playing);

/* The first `count` trials, measured and with their moves. `second` is NULL for one player. */
struct batch playing_batch(struct playing *playing, const char *game, const char *first,
                           const char *second, int64_t count);

/* The result lasts until playing_close. */
struct batch_result *playing_play(struct playing *playing, struct batch batch);

struct trial_row playing_row(const struct batch_result *result, int index);

#endif
