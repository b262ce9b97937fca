/* Checkpoints of trials that are under way. Workers send them, and the journal and the results file
 * store them, in one encoding. */
#ifndef MARATHON_TOURNEY_MODEL_CHECKPOINTS_H
#define MARATHON_TOURNEY_MODEL_CHECKPOINTS_H

#include "tourney/model/experiment.h"

struct checkpoint {
    uint64_t id, terms; /* as in its batch */
    int64_t trial;
    int64_t moves;
    struct reader state; /* as trial_save gives it */
};

void checkpoint_put(struct bytes *out, struct checkpoint checkpoint);

/* False at the end, or for one that is damaged. `state` points into the bytes being read. */
bool checkpoint_take(struct reader *in, struct checkpoint *checkpoint);

/* The last of each trial, by match id and trial. A zeroed one is empty. */
struct checkpoints {
    struct checkpoint **items;
    int count;
};

/* Copies it. True if its trial has come further than in the one that it replaces. */
bool checkpoints_add(struct checkpoints *checkpoints, struct checkpoint checkpoint);

/* Appends those of some trials of a match. */
void checkpoints_put(struct bytes *out, const struct checkpoints *checkpoints, uint64_t id,
                     struct trial_range trials);

void checkpoints_drop(struct checkpoints *checkpoints, uint64_t id, struct trial_range trials);

/* Drops those that the experiment has no use for. */
void checkpoints_prune(struct checkpoints *checkpoints, const struct experiment *experiment);

/* In all of them. */
int64_t checkpoints_moves(const struct checkpoints *checkpoints);

void checkpoints_free(struct checkpoints *checkpoints);

#endif
