/* Saves a long trial as it goes, and carries it on from its last checkpoint. */
#ifndef MARATHON_TOURNEY_PLAY_LONG_TRIAL_H
#define MARATHON_TOURNEY_PLAY_LONG_TRIAL_H

#include "engines/play/trial.h"
#include "tourney/model/batch.h"

/* Takes checkpoints, as checkpoint_put encodes them. A zeroed one takes none. */
struct saver {
    bool (*save)(void *context, const struct bytes *checkpoint); /* false stops the trial there */
    void *context;
    double interval; /* the least seconds between two */
};

/* If the next of `checkpoints` is that of the trial, which has just started, takes it, and brings
 * the trial there. */
bool long_trial_resume(struct trial *trial, struct reader *checkpoints);

/* As trial_play. A trial that is stopped is saved too, unless it has hardly begun. */
enum trial_status long_trial_play(struct trial *trial, const struct batch *batch,
                                  struct saver saver, struct budget *budget, struct error *error);

#endif
