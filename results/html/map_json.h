/* The map of an experiment's variants, for the page. */
#ifndef MARATHON_RESULTS_HTML_MAP_JSON_H
#define MARATHON_RESULTS_HTML_MAP_JSON_H

#include "results/analysis/duels.h"
#include "results/html/board_json.h"

/* A new reference. A choice of matches hides points, and moves none. */
json_t *map_to_json(const struct selection *selection);

#endif
