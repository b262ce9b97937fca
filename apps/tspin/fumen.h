/* Fumen v115, the text in which Tetris players exchange diagrams. */
#ifndef MARATHON_APPS_TSPIN_FUMEN_H
#define MARATHON_APPS_TSPIN_FUMEN_H

#include "apps/tspin/problem.h"
#include "base/bytes.h"

/* A field, and the pieces that its pages lock in it. */
struct fumen {
    struct field field;
    int count;
    struct placement placements[PROBLEM_MAX_STEPS + 1];
};

/* Appends a page for each placement and one for the result. No cell may lie above row 22. */
void fumen_encode(const struct fumen *fumen, struct bytes *out);

/* Reads a fumen, or an address that holds one. Colours, comments and the garbage row are dropped.
 * Refuses one that changes the field other than by locking pieces. */
bool fumen_decode(const char *text, struct fumen *out, struct error *error);

/* With the reference solution, if it has one. */
struct fumen fumen_of_problem(const struct problem *problem);

/* Locked pieces become the queue and its solution, and a last one that meets a goal sets the goal.
 * Otherwise `problem` keeps the queue and the goal that it comes with. */
bool fumen_to_problem(const struct fumen *fumen, struct problem *problem, struct error *error);

#endif
