/* Rated problems, gathered from the trainer's logs or from problems with ratings added to them. */
#ifndef MARATHON_APPS_TSPIN_RATINGS_H
#define MARATHON_APPS_TSPIN_RATINGS_H

#include "apps/tspin/json.h"

enum rating_target { TARGET_INTEREST, TARGET_DIFFICULTY, TARGET_COUNT };
enum { RATING_LOWEST = 1, RATING_HIGHEST = 5 };

struct rated_problem {
    uint64_t key;
    struct features features; /* worked out anew, never read from the file */
    double sums[TARGET_COUNT];
    int counts[TARGET_COUNT];
};

/* A zeroed one is empty. */
struct problem_ratings {
    struct rated_problem *problems;
    int count;
};

const char *target_name(enum rating_target target);

/* Adds the ratings of a record, if it has any. Its problem is the member "problem", or itself.
 * Those of its member "replaces" are taken away. */
bool ratings_add(struct problem_ratings *ratings, const json_t *record, struct error *error);

/* Adds those of a file: all, or those of `player` unless that is NULL. */
bool ratings_read(struct problem_ratings *ratings, const char *path, const char *player,
                  struct error *error);

/* How many problems have a rating for this target. */
int ratings_count(const struct problem_ratings *ratings, enum rating_target target);

void ratings_free(struct problem_ratings *ratings);

#endif
