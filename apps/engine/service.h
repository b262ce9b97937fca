/* The engine's end of a protocol: one agent, which plays a position that a runner sets up. */
#ifndef MARATHON_APPS_ENGINE_SERVICE_H
#define MARATHON_APPS_ENGINE_SERVICE_H

#include "engines/catalog/recipe.h"
#include "engines/external/lines.h"
#include "engines/external/notation.h"
#include "engines/play/trial.h"

/* A runner's limits on a move, each 0 for none. They replace the budgets in the agent's spec. */
struct move_limits {
    int64_t nodes, depth;
    int64_t ms;       /* by the wall clock */
    bool is_infinite; /* no move is given until the runner says stop */
};

struct service {
    struct registry *registry;
    struct variant *variant;
    const char *agent_text;
    struct rng rng;

    int input;
    struct line_reader requests;
    FILE *out;

    struct trial position; /* its seats are empty */
    struct notation notation;
    int moves_before_swap;
    enum swap swap_word; /* for the agent's own swap */
    bool can_be_stopped; /* the protocol lets the runner speak during a search */

    struct agent *agent;
    struct move_limits limits; /* that it was opened with */
    struct trial play;         /* where it sits, some moves behind the position */
    bool keeps_own_time;       /* it is another program, which is passed the limit */
    bool must_replay;          /* it has heard moves that were taken back */
};

struct service_terms {
    const char *game, *agent; /* specs */
    uint64_t seed;
    int input;
    FILE *out;
    enum swap swap_word;
};

/* Close it even if this fails. */
bool service_open(struct service *service, struct registry *registry, struct service_terms terms,
                  struct error *error);
void service_close(struct service *service);

/* These answer requests until "quit" or the end of the input. */
void service_speak_ugi(struct service *service);
void service_speak_uci(struct service *service);
void service_speak_gtp(struct service *service);

/* The next line, or NULL at the end. What has been written is sent before any wait. */
char *service_next_request(struct service *service);

/* Begins a game from a position such as a FEN or, if that is NULL, from the variant's start. */
bool service_start(struct service *service, const char *position, struct error *error);

/* Goes back to the position after the first `count` moves. */
void service_rewind(struct service *service, int count);

/* Makes the move that the runner names. */
bool service_play(struct service *service, const char *word, struct error *error);

/* The agent's choice in the position, which stays as it is. "stop" and "quit" end the search.
 * The line of the current request is no longer valid afterwards. */
bool service_choose(struct service *service, struct move_limits limits, struct choice *choice,
                    struct error *error);

/* The milliseconds to spend on one move. */
int64_t service_share_of_clock(struct seat_clock clock);

#endif
