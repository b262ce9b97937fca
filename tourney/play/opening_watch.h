/* Counts which trials have an opening that their match has had before, for model/repeats.h. A
 * match's openings follow from its streams, so a worker can draw the earlier ones for itself. */
#ifndef MARATHON_TOURNEY_PLAY_OPENING_WATCH_H
#define MARATHON_TOURNEY_PLAY_OPENING_WATCH_H

#include "base/map.h"
#include "engines/play/trial.h"
#include "tourney/model/repeats.h"
#include "tourney/play/openings.h"

/* What is known of the first `count` pairs of the matches that have one stream of chance. */
struct known_openings {
    uint64_t chance_stream;
    int count;
    struct opening_use {
        int first_pair; /* that had the same opening */
        int earlier;    /* pairs that had it */
    } * uses;
    struct map latest; /* by an opening's hash: 1 + the last pair that had it */
};

/* So many are kept, since a worker goes back and forth between variants. */
enum { KNOWN_STREAMS = 16 };

/* A zeroed one is empty. */
struct opening_watch {
    struct known_openings known[KNOWN_STREAMS];
    int oldest;
    struct move_list moves;

    /* Of the batch so far. */
    int64_t counts[REPEAT_BINS];
    int even_result; /* as an index of struct outcomes */
    struct bytes games;
};

/* Takes each trial of a batch in turn, with side 0's result. Uses the trial's `scratch`. */
void opening_watch_add(struct opening_watch *watch, const struct openings *openings,
                       struct trial *trial, int result);

/* Moves the batch's counts to its tally. */
void opening_watch_settle(struct opening_watch *watch, struct tally *played);

void opening_watch_free(struct opening_watch *watch);

#endif
