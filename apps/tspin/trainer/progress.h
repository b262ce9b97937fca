/* What the log says of one player, with 95% intervals. */
#ifndef MARATHON_APPS_TSPIN_TRAINER_PROGRESS_H
#define MARATHON_APPS_TSPIN_TRAINER_PROGRESS_H

#include <jansson.h>

/* The share solved and the time of solved problems, by mode and by set, and the wins and the
 * T-spins per minute, by level. An estimate is {"value", "low", "high"}, with null for what is
 * unknown. */
json_t *progress_to_json(const json_t *records, const char *player);

#endif
