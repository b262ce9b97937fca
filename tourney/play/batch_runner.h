/* Plays batches, and measures their trials. Keeps variants and agents open from one to the next. */
#ifndef MARATHON_TOURNEY_PLAY_BATCH_RUNNER_H
#define MARATHON_TOURNEY_PLAY_BATCH_RUNNER_H

#include "tourney/model/batch_result.h"
#include "tourney/play/long_trial.h"
#include "tourney/play/match_trial.h"

/* What ends a batch early, and where its progress shows. */
struct shift {
    struct budget *budget; /* polled through long trials and between short ones */
    double deadline; /* by clock_now: no trial but the first begins much after it; 0 for none */
    volatile int64_t *current_trial; /* if not NULL, set as each trial begins */
    struct witness witness;
    struct saver saver;
    struct reader checkpoints; /* of trials in the batch, in their order */
};

/* The settings are copied. The registry holds the inputs, and outlives the player. */
struct batch_runner *batch_runner_open(const struct registry *registry,
                                       const struct settings *settings);
void batch_runner_close(struct batch_runner *runner);

/* Plays the batch's trials in order, until the shift ends or one fails. A trial that a stop cuts
 * short leaves no trace but its checkpoint. A variant or agent that cannot be opened is a failure
 * of the first. Overwrites `result`; release it with batch_result_free. */
void batch_runner_play(struct batch_runner *runner, const struct batch *batch, struct shift shift,
                       struct batch_result *result);

/* Opens the batch's agents and starts their engines, so that playing it can be timed without that.
 * What fails here fails again when it is played. */
void batch_runner_warm_up(struct batch_runner *runner, const struct batch *batch);

/* Closes the agents that hold a process. batch_runner_play does that too, for those that its batch
 * does not name, before it opens any. */
void batch_runner_rest(struct batch_runner *runner);

#endif
