/* A batch with all that a worker needs to play it, besides the settings and the inputs. */
#ifndef MARATHON_TOURNEY_MODEL_BATCH_H
#define MARATHON_TOURNEY_MODEL_BATCH_H

#include "tourney/model/experiment.h"

struct batch {
    uint64_t id;         /* of the match */
    uint64_t terms;      /* see match_terms */
    const char *variant; /* pinned specs */
    int seats;
    const char *agents[MAX_SEATS]; /* by side */

    uint64_t stream, chance_stream; /* seating.h derives the trials' own from these */

    int64_t first, count;
    bool redo;     /* these trials are counted already: only measures and rows are wanted */
    bool measured; /* all of them, or none */
    enum keep keep;

    /* To redo trials that cannot be played again: their `count` stored rows, with moves. */
    struct reader stored_rows;

    /* A game of people comes as such a row too, but is new. No worker is sent one. */
    bool has_people;
    uint32_t fixed_sides;
};

/* The batch for `count` trials from `first`, which do not cross the end of the measured ones. */
struct batch batch_for(const struct experiment *experiment, const struct match *match,
                       int64_t first, int64_t count);

/* A hash of all that decides a batch's results, so that a stale or foreign one is never counted. */
uint64_t match_terms(const struct experiment *experiment, const struct match *match);

/* A hash of all that decides measures, the revision of their definitions included. */
uint64_t referee_key(const struct referee *referee);

void batch_put(struct bytes *out, const struct batch *batch);

/* Its texts point into the bytes being read. */
bool batch_take(struct reader *in, struct batch *batch);

#endif
