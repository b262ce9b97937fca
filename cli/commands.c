#include "cli/commands.h"

/* Each line names a `const struct command NAME_command`, in cli/commands/NAME.c. */
#define COMMANDS(X) \
    X(run)          \
    X(match)        \
    X(init)         \
    X(check)        \
    X(submit)       \
    X(status)       \
    X(report)       \
    X(replay)       \
    X(export)       \
    X(merge)        \
    X(tune)         \
    X(distance)     \
    X(list)         \
    X(perft)        \
    X(bench)        \
    X(solve)        \
    X(engine)       \
    X(play)         \
    X(robot)        \
    X(tspin)        \
    X(rank)         \
    X(manual)

#define DECLARE(name) extern const struct command name##_command;
COMMANDS(DECLARE)

#define LIST(name) &name##_command,
static const struct command *const commands[] = {COMMANDS(LIST)};

const struct command *commands_at(int index)
{
    return index < COUNT_OF(commands) ? commands[index] : NULL;
}
