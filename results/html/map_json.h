/* The map of an experiment's variants, for the page. */
#ifndef MARATHON_RESULTS_HTML_MAP_JSON_H
#define MARATHON_RESULTS_HTML_MAP_JSON_H

#include "results/analysis/duels.h"
#include "results/html/board_json.h"

/* A new reference. It is laid out from the selected matches alone. */
json_t *map_to_json(const struct selection *selection);

#endif
