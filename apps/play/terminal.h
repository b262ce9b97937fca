/* Play through lines of text: typed by a person, or piped in by a script. */
#ifndef MARATHON_APPS_PLAY_TERMINAL_H
#define MARATHON_APPS_PLAY_TERMINAL_H

#include "apps/play/session.h"

/* Plays on standard input and output, until "quit" or the end of the input. A bad move is reported
 * on standard error and play goes on, so an error is a failure of the game. */
bool terminal_play(struct session *session, struct error *error);

#endif
