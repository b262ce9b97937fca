/* Plays tasks for the tests of trials, with the registry of scripted.h. */
#ifndef MARATHON_TESTS_SUPPORT_PLAYING_H
#define MARATHON_TESTS_SUPPORT_PLAYING_H

#include "tests/support/testing.h"
#include "tourney/player.h"

struct playing {
    struct registry registry;
    struct settings settings; /* may be changed until the first task is played */
    struct player *player;
    struct shift shift;
    struct harvest *harvests;
};

/* The referee is cut down to 8 playouts. */
void playing_open(struct playing *playing);
void playing_close(struct playing *playing);

/* The first `count` trials, measured and with their moves. `second` is NULL for one player. */
struct task playing_task(struct playing *playing, const char *game, const char *first,
                         const char *second, int64_t count);

/* The harvest lasts until playing_close. */
struct harvest *playing_play(struct playing *playing, struct task task);

struct trial_row playing_row(const struct harvest *harvest, int index);

#endif
