/* What an agent said of a move that it chose, and how long it took. */
#ifndef MARATHON_ENGINES_PLAY_MOVE_NOTE_H
#define MARATHON_ENGINES_PLAY_MOVE_NOTE_H

#include "base/bytes.h"
#include "engines/api/agent.h"

/* Flat. A zeroed one is that of an opening's move, or of chance's. */
struct move_note {
    bool is_chosen;
    int8_t seat;               /* set by the trial, and not stored */
    struct engine_score score; /* for the mover */
    int depth;                 /* 0 if it gave none */
    int64_t nodes;             /* or playouts, of an agent that counts those */
    int64_t microseconds;
};

struct move_note move_note_of(const struct choice *choice);

/* From -1 to 1, or NaN. Each 400 centipawns multiply the odds of winning by ten. */
double engine_score_value(struct engine_score score);

/* Notes are stored as two texts, each with a word for every move, which is "-" unless an agent
 * chose it. Times stand apart, since they alone differ from run to run.
 *
 *     searches   "- - 35cp/12/90210 M-3/9/512 0.312/0/1000 /0/0"   score, depth and nodes
 *     times      "- - 100.250 8.007 1.900 0.001"                   milliseconds
 *
 * A reader passes over further fields of a search, so more may follow a further slash. */
struct note_texts {
    const char *searches, *times; /* NULL where none are kept */
};

void move_notes_print(const struct move_note *notes, int count, struct bytes *searches,
                      struct bytes *times);

/* Fills all `count`, and zeroes those for which the texts have no word. */
void move_notes_parse(struct move_note *notes, int count, struct note_texts texts);

#endif
