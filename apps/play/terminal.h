/* Play through lines of text: typed by a person, or piped in by a script. */
#ifndef MARATHON_APPS_PLAY_TERMINAL_H
#define MARATHON_APPS_PLAY_TERMINAL_H

#include "apps/play/table.h"

/* Plays on standard input and output, until "quit" or the end of the input. A bad move is reported
 * on standard error and play goes on, so an error is a failure of the game. `table` may
 * be NULL. With one, an empty line has its camera look for the move, or goes on after a hitch. */
bool terminal_play(struct session *session, struct real_table *table, struct error *error);

#endif
