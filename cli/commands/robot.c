/* marathon robot: teaches, checks or simulates a real table. The work is done in Python. */
#include "base/text.h"
#include "cli/robot_program.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const struct flag robot_flags[] = {
    ROBOT_FLAGS,
    {"--output", "PATH", "the table file to write; check's picture; simulate's folder", "-o"},
    {"--speed", "N", "simulate: the arm is so many times faster than a real one (default 1)"},
    {"--seed", "N", "simulate: of the camera's angle, its noise and the light (default 1)"},
};

static bool is_task(const char *word, struct error *error)
{
    static const char *const tasks[] = {"calibrate", "check", "simulate"};
    struct suggestion suggestion = {.typed = word};
    for (int i = 0; i < COUNT_OF(tasks); i++) {
        if (strcmp(word, tasks[i]) == 0)
            return true;
        suggestion_offer(&suggestion, tasks[i]);
    }
    error_set(error, "robot has no command \"%s\"", word);
    return suggestion_append(&suggestion, "see marathon robot --help", error);
}

static int run(struct call *call)
{
    struct words words = {0};
    int64_t seed = 0;
    double speed = 0;
    if (is_task(call->operands[0], &call->error) &&
        call_integer(call, "--seed", 0, INT64_MAX, &seed) &&
        call_real(call, "--speed", 0.1, 1e6, &speed) &&
        robot_program_words(call, call->operands[0], &words)) {
        execv(words.items[0], (char *const *)words.items);
        error_fail(&call->error, "cannot start %s: %s", words.items[0], strerror(errno));
    }
    words_free(&words);
    return call_fail(call);
}

const struct command robot_command = {
    .name = "robot",
    .operands = "calibrate|check|simulate GAME",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "teach, check or simulate a real board with a camera and an arm",
    .details = "  calibrate  teach a table from its corners and a few pieces (writes table.txt)\n"
               "  check      show what the camera sees (writes check.png), and greet the arm\n"
               "  simulate   be a table without hardware (in the folder simulated)\n\n"
               "Then marathon play takes the same --robot, --camera and --table. All this needs\n"
               "Python with OpenCV and pySerial. No real arm has been tried.",
    .example = "marathon robot calibrate mill --camera /dev/video0 --robot /dev/ttyUSB0\n"
               "marathon robot check mill --camera /dev/video0 --table table.txt\n"
               "marathon robot simulate mill --speed 10",
    COMMAND_FLAGS(robot_flags),
    .uses_engines = true,
    .run = run,
};
