/* Plays a failed trial again in a child process, since it may crash or freeze whoever plays it. */
#ifndef MARATHON_RESULTS_REPLAY_CRASH_REPLAY_H
#define MARATHON_RESULTS_REPLAY_CRASH_REPLAY_H

#include "tourney/play/batch_runner.h"

/* Appends the moves of the batch's trial to `moves`. False if the child did not come to the end, so
 * that the last move may be unsafe to make. */
bool crash_replay_play(struct batch_runner *runner, const struct batch *batch,
                       struct move_list *moves);

#endif
