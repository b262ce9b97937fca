/* Saves a trial that is under way, and takes it up again in any process. */
#ifndef MARATHON_ENGINES_PLAY_TRIAL_SAVE_H
#define MARATHON_ENGINES_PLAY_TRIAL_SAVE_H

#include "base/bytes.h"
#include "engines/play/trial.h"

/* Whether the trials of these agents may be taken up: either all keep nothing between moves, so
 * that the trial ends as it would have, or one could not repeat itself anyway. */
bool trial_can_be_saved(const struct trial_terms *terms, int seats);

/* Appends the moves with their notes, the random streams, and the efforts with the clocks. */
void trial_save(const struct trial *trial, struct bytes *out);

/* Brings a trial that has just started to where it was saved, and tells the agents the moves.
 * False, with nothing changed, if a version with other efforts or notes saved it. */
bool trial_restore(struct trial *trial, struct reader saved);

#endif
