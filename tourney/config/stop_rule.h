/* A config's `stop` and `design`. */
#ifndef MARATHON_TOURNEY_CONFIG_STOP_RULE_H
#define MARATHON_TOURNEY_CONFIG_STOP_RULE_H

#include "tourney/config/node.h"
#include "tourney/model/settings.h"

bool stop_rule_read(struct stop_rule *rule, const struct node *stop, struct error *error);

/* Does not check that the bands name measures. */
bool stop_rule_read_design(struct stop_rule *rule, const struct node *design, struct error *error);

#endif
