/* What `marathon play` shares with its companion. */
#ifndef MARATHON_CLI_COMMANDS_PLAY_H
#define MARATHON_CLI_COMMANDS_PLAY_H

#include "apps/play/session.h"
#include "cli/command.h"

extern const struct command play_command;

/* Opens the session that the call describes, and hands it to `front_end`. Returns the exit code. */
int play_through(struct call *call, bool (*front_end)(struct session *session, struct call *call));

#endif
