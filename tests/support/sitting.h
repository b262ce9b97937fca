/* An agent in a trial, for tests that ask it for moves. */
#ifndef MARATHON_TESTS_SUPPORT_SITTING_H
#define MARATHON_TESTS_SUPPORT_SITTING_H

#include "engines/play/trial.h"
#include "tests/support/testing.h"

struct sitting {
    struct registry registry; /* with the game `thicket` */
    struct variant *variant;
    struct trial trial;
    struct rng rng;
    struct budget budget;
};

/* The game is at its start, with empty seats. */
void sitting_open(struct sitting *sitting, const char *format, ...) PRINTF_LIKE(2);
void sitting_close(struct sitting *sitting);

/* Plays moves with spaces between them. */
void sitting_play(struct sitting *sitting, const char *moves);

/* Opens an agent, asks it for a move in the trial's position, and closes it. */
struct choice sitting_ask(struct sitting *sitting, const char *format, ...) PRINTF_LIKE(2);

/* The same of an agent that is open, which is reset first. */
struct choice sitting_ask_agent(struct sitting *sitting, struct agent *agent);

#endif
