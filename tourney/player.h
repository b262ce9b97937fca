/* Plays tasks, and measures their trials. Keeps variants and agents open from one to the next. */
#ifndef MARATHON_TOURNEY_PLAYER_H
#define MARATHON_TOURNEY_PLAYER_H

#include "tourney/harvest.h"
#include "tourney/trial.h"

/* What ends a task early, and where its progress shows. */
struct shift {
    struct budget *budget; /* polled through long trials and between short ones */
    double deadline; /* by clock_now: no trial but the first begins much after it; 0 for none */
    volatile int64_t *current_trial; /* if not NULL, set as each trial begins */
    struct witness witness;
};

/* The settings are copied. The registry holds the inputs, and outlives the player. */
struct player *player_open(const struct registry *registry, const struct settings *settings);
void player_close(struct player *player);

/* Plays the task's trials in order, until the shift ends or one fails. A trial that a stop cuts
 * short leaves no trace. A variant or agent that cannot be opened is a failure of the first.
 * Overwrites `harvest`; release it with harvest_free. */
void player_play(struct player *player, const struct task *task, struct shift shift,
                 struct harvest *harvest);

/* Closes the agents that hold a process. player_play does that too, for those that its task does
 * not name, before it opens any. */
void player_rest(struct player *player);

#endif
