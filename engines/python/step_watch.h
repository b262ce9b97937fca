/* Calls a step of a game in Python in this process, and ends it if it loops for ever. */
#ifndef MARATHON_ENGINES_PYTHON_STEP_WATCH_H
#define MARATHON_ENGINES_PYTHON_STEP_WATCH_H

#include "engines/python/game_contract.h"

#include <stdbool.h>

enum {
    STEP_ENDLESS = STEP_FAILED - 1, /* it was ended, after so many seconds of CPU time: */
    STEP_SECONDS = 2,
    STEP_INTERRUPTED = STEP_FAILED - 2, /* Python met Ctrl-C in it */
};

/* Addresses in a process that runs under Python. */
struct step_code {
    python_step function;
    const void *rules;
    enum python_step_name step;
    bool is_plain; /* the interpreter runs it */
};

/* Returns what the step does, or one of the above. */
int64_t step_watch_call(const struct step_code *code, void *state, int64_t argument, void *out);

#endif
