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
    int64_t visits_at; /* where its visits begin in a text beside the notes, or 0 without any */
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
 * A tree search adds the visits of every legal move, in their order: "0.312/0/1000/40,0,960".
 * A reader passes over further fields of a search, so more may follow a further slash. */
struct note_texts {
    const char *searches, *times; /* NULL where none are kept */
};

/* Appends the visits of a choice among `moves` to `text`, and returns where they begin. */
int64_t move_visits_print(const struct choice *choice, const move_t *moves, int count,
                          struct bytes *text);

/* Reads the visits of `count` legal moves. False unless there are just so many. */
bool move_visits_parse(const char *text, int count, int32_t *visits);

void move_notes_print(const struct move_note *notes, int count, const char *visits,
                      struct bytes *searches, struct bytes *times);

/* Fills all `count`, and zeroes those for which the texts have no word. Visits stay in the text
 * of the searches. */
void move_notes_parse(struct move_note *notes, int count, struct note_texts texts);

#endif
