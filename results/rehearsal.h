/* Plays a failed trial again in a child process, since it may crash or freeze whoever plays it. */
#ifndef MARATHON_RESULTS_REHEARSAL_H
#define MARATHON_RESULTS_REHEARSAL_H

#include "tourney/player.h"

/* Appends the moves of the task's trial to `moves`. False if the child did not come to the end, so
 * that the last move may be unsafe to make. */
bool rehearsal_play(struct player *player, const struct task *task, struct move_list *moves);

#endif
