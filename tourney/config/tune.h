/* A config's `tune`. */
#ifndef MARATHON_TOURNEY_CONFIG_TUNE_H
#define MARATHON_TOURNEY_CONFIG_TUNE_H

#include "tourney/config/config.h"

/* Reads the goal, once the games and agents are read. Moves the tuned entry to the front, and makes
 * the config describe that agent, untuned, against its opponents. */
bool tune_read(struct config *config, const struct node *tune, struct error *error);

#endif
