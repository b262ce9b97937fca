/* Stored trials as data to train a network on: a row for each move that an agent chose. */
#ifndef MARATHON_RESULTS_RECORDS_TRAINING_H
#define MARATHON_RESULTS_RECORDS_TRAINING_H

#include "results/records/npz.h"
#include "results/replay/replay.h"

enum { TRAINING_ARRAYS = 9 };

/* Set the first three, and zero the rest. */
struct training {
    const char *path;
    bool is_fresh;      /* it may replace files of another kind */
    int64_t piece_rows; /* 0 for one file; else STEM-0.npz and so on get so many rows each */

    int pieces; /* written so far */
    int64_t rows, total_rows;
    struct npz_array arrays[TRAINING_ARRAYS];
};

/* Adds the trials of the request's match, from its trial up to `limit`. Those that ended in a
 * forfeit are left out. Every match must have the same tensor and move numbers. */
bool training_add(struct training *training, struct replay_request request, int64_t limit,
                  struct error *error);

/* Writes what is left. Fails if there was no row at all. */
bool training_finish(struct training *training, struct error *error);
void training_close(struct training *training);

#endif
