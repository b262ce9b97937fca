/* Keeps the variants and agents of the latest tasks open, since the next often needs them again. */
#ifndef MARATHON_TOURNEY_ROSTER_H
#define MARATHON_TOURNEY_ROSTER_H

#include "tourney/concepts/trace.h"
#include "tourney/sprint.h"
#include "tourney/task.h"

/* Few, because an agent keeps the search memory that it has touched. */
enum { ROSTER_VARIANTS = 8, ROSTER_AGENTS = 6 };

/* An open variant, with room to play and measure its trials. */
struct open_variant {
    char *pinned;
    uint64_t used_at;
    struct variant *variant;
    struct trial trial;
    struct trace trace; /* this and the next are zeroed until they are needed */
    struct sprint sprint;
};

struct open_agent {
    char *pinned;
    uint64_t used_at;
    struct agent *agent;
};

/* Start with {.registry = registry}. */
struct roster {
    const struct registry *registry;
    struct open_variant variants[ROSTER_VARIANTS];
    struct open_agent agents[ROSTER_AGENTS];
    uint64_t clock;
};

/* What a task plays with; valid until the roster's next call. */
struct lineup {
    struct open_variant *open;
    struct agent *agents[2]; /* by side, and never the same instance; NULL where none is needed */
};

/* First closes the agents that hold a process and that the task does not need. A task with stored
 * rows needs no agent. */
bool roster_line_up(struct roster *roster, const struct task *task, struct lineup *lineup,
                    struct error *error);

/* Closes the agents that hold a process. */
void roster_rest(struct roster *roster);
void roster_close(struct roster *roster);

#endif
