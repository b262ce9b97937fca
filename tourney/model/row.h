/* One trial as /trials holds it, and its packed form: two bytes for the plainest. */
#ifndef MARATHON_TOURNEY_MODEL_ROW_H
#define MARATHON_TOURNEY_MODEL_ROW_H

#include "engines/play/move_note.h"

#include <math.h>

struct trial_row {
    int result; /* 1, 0 or -1 for side 0 */
    enum trial_end end;
    int length;
    int swings;               /* -1 if it was not measured */
    double points[MAX_SEATS]; /* by side; NaN in a game without a score */
    const char *moves;        /* with spaces between them, chance's included; NULL if not kept */
    const char *reason;       /* for a forfeit, adjudication or a loss on time; or NULL */
    struct note_texts notes;

    int seats;   /* 0, unless its match goes by payoffs; only then do the next two hold */
    int quitter; /* the side that resigned or forfeited, or -1 */
    double payoffs[MAX_SEATS]; /* by side */
};

/* Sets all to what an unmeasured draw without a score has. Faster than zeroing its arrays. */
static inline void trial_row_clear(struct trial_row *row)
{
    row->result = row->length = row->seats = 0;
    row->end = END_RULES;
    row->swings = row->quitter = -1;
    row->moves = row->reason = row->notes.searches = row->notes.times = NULL;
    for (int side = 0; side < MAX_SEATS; side++)
        row->points[side] = NAN;
}

/* 1 if the side won, 0 if nobody did, and otherwise -1. With payoffs, to win is to have the best
 * alone, which takes an opponent. */
int trial_row_result(const struct trial_row *row, int side);

void trial_row_put(struct bytes *rows, const struct trial_row *row);

/* The texts point into the bytes being read. */
void trial_row_take(struct reader *rows, struct trial_row *row);

/* "rules", "capped", "timeout", ... */
const char *trial_end_name(enum trial_end end);

#endif
