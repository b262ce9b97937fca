/* The command line of marathon.robot, the Python program that works an arm and a camera. */
#ifndef MARATHON_CLI_ROBOT_PROGRAM_H
#define MARATHON_CLI_ROBOT_PROGRAM_H

#include "base/process.h"
#include "cli/command.h"

/* For a command's table of flags. */
/* clang-format off */
#define ROBOT_FLAGS \
    {"--robot", "DEVICE", "the serial port of an arm's SSC-32 controller, such as /dev/ttyUSB0"}, \
    {"--camera", "DEVICE", "a camera, such as /dev/video0, or a picture file that is kept fresh"}, \
    {"--table", "FILE", "the colours, places and poses, where a rule file does not hold them"}
/* clang-format on */

/* Adds the interpreter, the program, the task, the game, and each of the call's flags. */
bool robot_program_words(struct call *call, const char *task, struct words *words);

#endif
