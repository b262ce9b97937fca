/* What a batch gave. Workers send it, and the journal stores it, in the same encoding. */
#ifndef MARATHON_TOURNEY_MODEL_BATCH_RESULT_H
#define MARATHON_TOURNEY_MODEL_BATCH_RESULT_H

#include "tourney/model/batch.h"

struct batch_result {
    uint64_t id, terms;
    int64_t first;
    int64_t count; /* the trials that were finished: the batch's first so many, perhaps none */
    bool redo, is_measured;
    enum keep keep;

    int payoff_seats; /* see match_payoff_seats */

    struct outcomes outcomes; /* these three stay empty in a redo */
    struct tally played;
    struct bytes loose; /* see rotations.h */
    struct tally measured;
    struct bytes rows;     /* `count` packed rows, unless `keep` is KEEP_SUMMARY */
    double cpu[MAX_SEATS]; /* seconds that each side spent choosing */
    double cpu_seconds;    /* all that the batch cost, the referee and outside engines included */
    char *failure;         /* why trial first + count cannot be played, or NULL; owned */

    /* For whoever holds it; not encoded. */
    struct batch_result *next;
    struct batch_result *shortcut; /* in a list of waiting ones: a later one, or NULL */
    int64_t shortcut_limit;        /* where its trials end */
    struct rows_place {            /* where the rows are, when they are not in `rows` */
        int file;
        int64_t offset, size;
    } place;
};

/* An empty result for a batch. */
struct batch_result batch_result_for(const struct batch *batch);
void batch_result_free(struct batch_result *result);

/* Frees a list of allocated results, and empties it. */
void batch_result_free_list(struct batch_result **list);

/* The rows come last, so that they are the end of the encoding. */
void batch_result_put(struct bytes *out, const struct batch_result *result);

/* Leaves `result->rows` empty, and points `rows` at them in the bytes being read. */
bool batch_result_take(struct reader *in, struct batch_result *result, struct reader *rows);

#endif
