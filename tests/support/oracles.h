/* Holds a game to independent sources: OpenSpiel's figures, a naive implementation, and its own
 * portable path. Each call fails the test at the first difference. */
#ifndef MARATHON_TESTS_SUPPORT_ORACLES_H
#define MARATHON_TESTS_SUPPORT_ORACLES_H

#include "tests/support/testing.h"

/* These two take every row of the game with this name, and skip the test if the file is absent. */

/* oracles/perft.csv: the rows whose count is at most `max_count`. */
void oracle_check_perft(struct registry *registry, const char *game, int64_t max_count);

/* oracles/random-play.csv: the outcomes of `count` single playouts and of a batch of as many, and
 * the mean and spread of their lengths. */
void oracle_check_random_play(struct registry *registry, const char *game, int count);

/* A second implementation of a game without chance, which shares no code with the first. It speaks
 * in the texts of moves, and keeps its one position in `self`. */
struct naive_game {
    void *self;
    void (*start)(void *self);
    int (*player)(const void *self);                               /* 0, 1 or PLAYER_NONE */
    int (*legal)(const void *self, char (*texts)[MOVE_TEXT_SIZE]); /* in any order */
    void (*apply)(void *self, const char *text);
    int (*outcome)(const void *self);

    /* Optional. */
    void (*score)(const void *self, double points[2]);
    void (*pieces)(const void *self, struct piece *pieces); /* counts and owners are compared */
};

/* Plays `games` random games on both, and compares them at every move. */
void oracle_check_naive(struct variant *variant, const struct naive_game *naive, int games);

/* Opens `spec` for the portable path and for each level that this processor has, and holds their
 * moves, hashes, heuristics and playouts equal bit for bit. */
void oracle_check_cpu_levels(struct registry *registry, const char *spec);

#endif
