/* Refuses a config whose sweeps explode, before they are expanded. */
#ifndef MARATHON_TOURNEY_PLAN_SIZE_H
#define MARATHON_TOURNEY_PLAN_SIZE_H

#include "tourney/config/config.h"

/* With `same`, only the expansion tells how many pairs are left, so this lets more through. */
bool plan_check_size(const struct config *config, struct error *error);

/* Likewise for one game with so many seats. */
bool plan_check_tables(const struct config *config, int seats, struct error *error);

/* Says that the config asks for so many matches, which is past MAX_MATCHES. Returns false. */
bool plan_refuse_size(const struct config *config, double matches, struct error *error);

#endif
