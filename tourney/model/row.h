/* One trial as /trials holds it, and its packed form: two bytes for the plainest. */
#ifndef MARATHON_TOURNEY_MODEL_ROW_H
#define MARATHON_TOURNEY_MODEL_ROW_H

#include "base/bytes.h"
#include "engines/api/agent.h"

struct trial_row {
    int result; /* 1, 0 or -1 for side 0 */
    enum trial_end end;
    int length;
    int swings;         /* -1 if it was not measured */
    double points[2];   /* by side; NaN in a game without a score */
    const char *moves;  /* with spaces between them, chance's included; NULL if not kept */
    const char *reason; /* for a forfeit, or NULL */
};

void trial_row_put(struct bytes *rows, const struct trial_row *row);

/* The texts point into the bytes being read. */
void trial_row_take(struct reader *rows, struct trial_row *row);

/* "rules", "capped", "timeout", ... */
const char *trial_end_name(enum trial_end end);

#endif
