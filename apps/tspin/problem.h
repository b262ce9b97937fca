/* A field and a queue of pieces which, rightly placed, make room for one last piece to clear rows.
 */
#ifndef MARATHON_APPS_TSPIN_PROBLEM_H
#define MARATHON_APPS_TSPIN_PROBLEM_H

#include "base/error.h"
#include "engines/games/tetris/field.h"

#include <stddef.h>

enum { PROBLEM_MAX_STEPS = 4, PROBLEM_ID_SIZE = 17 };

/* Each value is the number of rows to clear. */
enum problem_goal { GOAL_DOUBLE = 2, GOAL_TRIPLE = 3, GOAL_TETRIS = 4 };

#define GOAL_NAMES "double|triple|tetris"

struct solution {
    struct placement steps[PROBLEM_MAX_STEPS];
    struct placement finish; /* of the last piece */
};

struct problem {
    struct field field;
    enum problem_goal goal;
    int steps;
    uint8_t queue[PROBLEM_MAX_STEPS]; /* without the last piece */
    bool is_solved;
    struct solution solution; /* the reference one, if it is solved */
};

static inline int goal_piece(enum problem_goal goal)
{
    return goal == GOAL_TETRIS ? MINO_I : MINO_T;
}

const char *goal_name(enum problem_goal goal);
bool goal_parse(const char *name, enum problem_goal *out, struct error *error);

/* From letters. The problem is then unsolved. */
bool problem_set_queue(struct problem *problem, const char *letters, struct error *error);

/* Refuses a field with a full row, or with a cell in the hidden rows. */
bool problem_check_field(const struct field *field, struct error *error);

/* Of the field, queue and goal. Mirror images have the same. Ratings logs rely on it. */
uint64_t problem_key(const struct problem *problem);

/* The key in hexadecimal. Returns `out`. */
const char *problem_id(const struct problem *problem, char out[PROBLEM_ID_SIZE]);

/* The keys of some problems. A zeroed one is empty. */
struct key_set {
    uint64_t *slots;
    size_t count, capacity;
};

/* False if it was there already. */
bool key_set_add(struct key_set *set, uint64_t key);
void key_set_free(struct key_set *set);

#endif
