/* A trial as one of a match: played after its rotation's opening, or followed from its row. */
#ifndef MARATHON_TOURNEY_PLAY_MATCH_TRIAL_H
#define MARATHON_TOURNEY_PLAY_MATCH_TRIAL_H

#include "engines/play/trial.h"
#include "tourney/model/row.h"
#include "tourney/play/openings.h"

/* Makes the opening of a trial that has just started. */
bool trial_play_opening(struct trial *trial, const struct openings *openings, struct error *error);

/* Of a finished trial, without its swings and moves. */
void trial_to_row(const struct trial *trial, struct trial_row *row);

/* Starts the trial without agents, and takes its moves and its end from a stored row. */
bool trial_follow(struct trial *trial, int64_t number, uint32_t fixed_sides,
                  const struct trial_row *row, struct error *error);

#endif
