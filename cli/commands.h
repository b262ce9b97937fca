/* Every command of `marathon`, in the order of its help. */
#ifndef MARATHON_CLI_COMMANDS_H
#define MARATHON_CLI_COMMANDS_H

#include "cli/command.h"

/* NULL past the last. */
const struct command *commands_at(int index);

#endif
