/* The settings that judge trials: `adjudicate` and `referee`. */
#ifndef MARATHON_TOURNEY_CONFIG_JUDGING_H
#define MARATHON_TOURNEY_CONFIG_JUDGING_H

#include "tourney/config/config.h"

bool judging_read_adjudicate(struct config *config, const struct node *node, struct error *error);
bool judging_read_referee(struct config *config, const struct node *node, struct error *error);

#endif
