/* An agent as the referee: it is asked for a move in each position of a finished trial, and its
 * scores stand in for those of random playouts. */
#ifndef MARATHON_TOURNEY_CONCEPTS_REFEREE_AGENT_H
#define MARATHON_TOURNEY_CONCEPTS_REFEREE_AGENT_H

#include "engines/catalog/recipe.h"
#include "engines/play/trial.h"
#include "tourney/concepts/trace.h"

/* A zeroed one is closed. */
struct referee_agent {
    struct agent *agent;
    struct trial trial;
};

bool referee_agent_open(struct referee_agent *referee, const struct registry *registry,
                        const char *pinned, const struct variant *variant, struct error *error);
void referee_agent_close(struct referee_agent *referee);

/* In chess, random playouts nearly all draw, so without a referee the players' own scores serve. */
bool referee_hears_players(const struct variant *variant);

/* Gives `traced` the notes by which a finished trial is judged: the referee's, unless that is NULL;
 * or else the players', where those serve; or else none. */
enum trial_status referee_gather_notes(struct referee_agent *referee, const struct trial *trial,
                                       struct traced_trial *traced, struct budget *budget,
                                       struct error *error);

#endif
