/* How fast a game and an agent are, per CPU second of the calling thread. */
#ifndef MARATHON_ENGINES_PLAY_SPEED_H
#define MARATHON_ENGINES_PLAY_SPEED_H

#include "engines/api/agent.h"

enum { SPEED_BATCH = 256 };

/* Uniformly random playouts from the start, for `seconds` each way. */
struct playout_speed {
    double single, batch; /* playouts a second: one at a time, and SPEED_BATCH at a time */
    double light;         /* the game's light ones, in batches; 0 if it has none */
};

/* Fails if a step of the game does. */
bool speed_of_playouts(const struct variant *variant, double seconds, struct playout_speed *speed,
                       struct error *error);

/* Each per second, with the CPU time of outside engines counted. */
struct agent_speed {
    double simulations, nodes, moves;
};

/* Plays whole trials, with an instance of one agent in each seat, until `seconds` have passed.
 * Fails if one forfeits, or a step of the game fails. */
bool speed_of_agents(const struct variant *variant, struct agent *const agents[MAX_SEATS],
                     double seconds, struct agent_speed *speed, struct error *error);

#endif
