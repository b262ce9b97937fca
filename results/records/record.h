/* A finished trial, as the writers of game records take it. */
#ifndef MARATHON_RESULTS_RECORDS_RECORD_H
#define MARATHON_RESULTS_RECORDS_RECORD_H

#include "engines/play/move_list.h"
#include "engines/play/move_note.h"

struct game_record {
    const struct variant *variant;
    const char *event;
    const char *date;  /* as in 2026-12-25, or NULL */
    const char *match; /* its id */
    struct {
        const char *name;
        const char *clock; /* NULL without one */
    } seats[2];
    int64_t trial, rotation;

    const struct move_list *moves;
    const struct move_note *notes; /* one for each move, or NULL */
    int outcome;                   /* for seat 0 */
    enum trial_end end;
    const char *reason; /* or NULL */

    void *state; /* room for one */
};

/* Each appends a whole game. */
void record_write_pgn(const struct game_record *record, struct bytes *out);
void record_write_sgf(const struct game_record *record, struct bytes *out);

/* As fastchess words it, for the mover: "+0.35/12 0.100s, n=90210". Or "book". */
void record_describe_note(const struct move_note *note, struct bytes *out);

/* Why a trial ended before the rules did, as in "Black resigns". `colours` are by seat. */
void record_describe_end(const struct game_record *record, const char *const colours[2],
                         struct bytes *out);

#endif
